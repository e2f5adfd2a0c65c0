"""Made-up disfluent speech, and a reader of events that checks every promise about them."""

from random import Random

SENTENCES = [
    "I'd like a ticket to Hamburg, no, to Bremen for Tuesday morning.",
    "um we were we were thinking of painting the the garage",
    "My brother, uh, sent the parcel to his neighbour on Friday.",
    "well I don't I don't really know when the last bus leaves",
    "Set a timer for ten, sorry, for twenty minutes.",
    "she cut the rope with a knife and then · she sh- she ran home",
    "Can you tell me where the, um, the nearest pharmacy is?",
    "yeah that's that's what they told us last year you know",
    "We stayed in Lisbon from March until June because it was cheap.",
    "the number is three three eight one",
]
WORDS = " ".join(SENTENCES).split()


def monologue(length, seed=0):
    random = Random(seed)
    words = []
    while len(words) < length:
        words += random.choice(SENTENCES).split()
    return words[:length]


def script(length, seed):
    """A recognizer's calls, as (method, arguments): words, drafts that get revised, finals and ends of turns."""
    random = Random(seed)
    words = monologue(length, seed)
    calls = []
    while words:
        count = random.choice([1, 1, 1, 3, 6])
        said, words = words[:count], words[count:]
        if count == 1:
            calls.append(("push", (said[0],)))
        else:
            calls.append(("update", (" ".join([*said[:-1], random.choice(WORDS)]),)))
            calls.append(("update", (" ".join(said), True)))
        if random.random() < 0.01:
            calls.append(("end", ()))
    return [*calls, ("end", ())]


class Follower:
    """Rebuilds one stream from its events, as a client would."""

    def __init__(self):
        self.open = []
        self.committed = []
        self.frames = {}
        self.utterances = []
        self._ids = set()
        self._in_utterances = 0

    def take(self, events):
        for event in events:
            getattr(self, f"_{event.type}")(event)

    def _add(self, event):
        assert event.word.id not in self._ids
        self._ids.add(event.word.id)
        self.open.append(event.word)

    def _revoke(self, event):
        assert self.open.pop() == event.word

    def _revise(self, event):
        (index,) = (index for index, word in enumerate(self.open) if word.id == event.word.id)
        assert self.open[index].text == event.word.text
        assert self.open[index] != event.word
        self.open[index] = event.word

    def _commit(self, event):
        assert self.open.pop(0) == event.word
        self.committed.append(event.word)

    def _frame(self, event):
        self.frames[event.index] = event.frame

    def _utterance(self, event):
        words = event.utterance.words
        assert words == self.committed[self._in_utterances : self._in_utterances + len(words)]
        self._in_utterances += len(words)
        shown = [index for index in sorted(self.frames) if self.frames[index].slots][: len(event.utterance.frames)]
        assert event.utterance.frames == [self.frames.pop(index) for index in shown]
        self.utterances.append(event.utterance)


def without_ids(utterances):
    """Utterances as plain data, with words numbered in order, because revoked drafts use up ids."""
    records = [utterance.to_dict() for utterance in utterances]
    numbers = {word["id"]: number for number, word in enumerate(word for one in records for word in one["words"])}
    for record in records:
        for word in record["words"]:
            word["id"] = numbers[word["id"]]
        for slot in (slot for frame in record["frames"] for slot in frame["slots"]):
            slot["words"] = [numbers[word] for word in slot["words"]]
    return records
