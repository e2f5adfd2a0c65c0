"""Labels turns with where the speaker could be finished, and with what the words do.

AMI marks both. Everywhere else a sentence is finished at its end, and its act is derived from its first words. To those
come short answers, and requests that are cut short, as a recognizer gives them when a caller stops to think.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from screen.corpora.sentences import Sentence, keys, unlabelled
from screen.training.templates import ANSWERS
from screen_modules.categories import Act

_ANSWERS_FOR_EACH_TURN = 0.08
_CUT_SHORT = 0.2
_WITHOUT_FILLERS = 0.5
"""As many recognizers give them."""
_ADDING = frozenset("at on in for from to with by near after before and or but please today tomorrow".split())
_YES = r"yes|yep|yup|sure|correct|absolutely|exactly|definitely|of course|yeah (sure|please|that's)"
_COMMANDS = (
    "add book bring buy call cancel change check close create delete find get give go help let list look make move "
    "open order pay play please put rate read remind remove reserve schedule search send set show start stop switch "
    "take tell transfer try turn"
)
_OPENINGS: list[tuple[Act, re.Pattern[str]]] = [
    ("acknowledgement", re.compile(r"((yeah|okay|ok|right|alright|oh|uh[ -]huh|mm[ -]hmm|mhm|i see) ?)+$")),
    ("wait", re.compile(r"(wait|hold on|hang on|(just |one |a |give me a )+(moment|second|sec|minute))\b.{0,15}$")),
    ("yes", re.compile(rf"({_YES})\b")),
    ("no", re.compile(r"(no|nope|nah|not really)\b(?! (one|more|problem|idea|matter))")),
    ("request", re.compile(rf"({_COMMANDS.replace(' ', '|')}|(can|could|would|will) you|(can|could|may) (i|we))\b")),
    (
        "request",
        re.compile(r"(i|we)('d| would| will| also| just| really)* (want|wanna|need|like to|like a|am looking)\b"),
    ),
    ("request", re.compile(r"(i|we)('d| would) (like|love|prefer)|(i'm|we're) looking\b")),
    ("question", re.compile(r"(what|when|where|which|who|why|how|is|are|was|were|do|does|did|can|will|should)\b")),
]
_LEAD_IN = re.compile(r"((and|so|but|well|oh|okay|ok|hi|hello|hey|also|now|then) )+")


def with_turn_labels(turns: list[Sentence], random: Random) -> list[Sentence]:
    labelled = [[token for sentence in _sentences(turn) for token in _labelled(sentence)] for turn in turns]
    written = [turn for turn in labelled if len(turn) > 2 and not turn[0].spontaneous]
    cut = [_cut_short(turn, random) for turn in random.sample(written, int(_CUT_SHORT * len(written)))]
    answers = [_answer(written, random) for _ in range(int(_ANSWERS_FOR_EACH_TURN * len(turns)) if written else 0)]
    return [_without_fillers(turn) if random.random() < _WITHOUT_FILLERS else turn for turn in labelled] + cut + answers


def _sentences(turn: Sentence) -> Iterator[Sentence]:
    start = 0
    for end in range(1, len(turn) + 1):
        stops = turn[end - 1].text[-1] in ".?!" and turn[end - 1].edit == "kept" and not turn[end - 1].value
        if end == len(turn) or stops or turn[end].boundary == "utterance":
            yield turn[start:end]
            start = end


def _labelled(sentence: Sentence) -> Sentence:
    last = sentence[-1]
    words = " ".join(keys(token for token in sentence if token.edit == "kept"))
    words = words[lead_in.end() :] if (lead_in := _LEAD_IN.match(words)) else words
    derived = next((act for act, opening in _OPENINGS if opening.match(words)), None)
    # In talk, a sentence that has no mark at its end was broken off.
    is_finished = last.edit == "kept" and (last.text[-1] in ".?!" or not last.spontaneous)
    is_short_talk = last.spontaneous and len(sentence) <= 2
    act = (
        "question"
        if last.text[-1] == "?" and derived != "request"
        else derived or (None if is_short_talk else "statement")
    )
    finished: list[bool | None] = [*[False] * (len(sentence) - 1), is_finished]
    if not last.spontaneous:
        # A request may well end where it goes on with another phrase, so that teaches nothing.
        for at, (word, following) in enumerate(pairwise(keys(sentence))):
            if (following in _ADDING or sentence[at].text[-1] == ",") and at > 1 and word not in _ADDING:
                finished[at] = None if following != "to" else False
    return [
        token._replace(
            finished=own if token.finished is None else token.finished,
            act=token.act if token.act and derived in (None, "question") else act,
        )
        for token, own in zip(sentence, finished, strict=True)
    ]


def _without_fillers(turn: Sentence) -> Sentence:
    """The silence of each stays, to mark where the speaker hesitated."""
    spoken = [
        token._replace(pause=0.5) if before.edit == "noise" else token
        for before, token in pairwise([turn[0], *turn])
        if token.edit != "noise"
    ]
    return spoken or turn


def _cut_short(turn: Sentence, random: Random) -> Sentence:
    """Recognizers often put a full stop after whatever came last."""
    *words, last = turn[: random.randrange(1, min(len(turn), 15))]
    stop = "." if last.text[-1].isalnum() and random.random() < 0.5 else ""
    return [*words, last._replace(text=last.text + stop)]


def _answer(written: list[Sentence], random: Random) -> Sentence:
    act = random.choice(list(ANSWERS))
    phrases = random.choices(ANSWERS[act], k=random.choice([1, 1, 1, 2]))
    tokens = []
    for phrase, mark in zip(phrases, [","] * (len(phrases) - 1) + [random.choice([".", ".", "!"])], strict=True):
        *words, last = unlabelled(phrase + mark)
        tokens += [*(word._replace(finished=False) for word in words), last._replace(finished=True)]
    tokens = [token._replace(act=act) for token in tokens]
    if random.random() < 0.25:
        # After "okay" it is the rest that counts, and after "yes" or "no" the answer.
        tokens[-1] = tokens[-1]._replace(text=tokens[-1].text[:-1] + ",")
        rest = random.choice(written)
        tokens += [token._replace(act=act) for token in rest] if act in ("yes", "no") else rest
    return tokens
