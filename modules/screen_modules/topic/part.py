"""The optional sixth part: the running topic of the kept words."""

from collections.abc import Sequence
from itertools import accumulate, repeat
from typing import NamedTuple

import numpy as np

from screen_modules.archive import ModelError
from screen_modules.arrays import shares
from screen_modules.messages import UNHEARD, Framed, Topics
from screen_modules.model import Model
from screen_modules.networks.tape import Tape
from screen_modules.part import Part
from screen_modules.topic.network import PlausibilityNetwork, heard
from screen_modules.topic.significance import words_of


class TopicState(NamedTuple):
    first: int = 0
    """The position of the first word that a repair can still reach."""
    words: tuple[str, ...] = ()
    counts: tuple[int, ...] = (0,)
    """How many words were kept before each of those, and after the last."""
    tape: Tape = Tape()
    """With a row for each kept word."""


class TopicPart(Part[TopicState, Framed, Framed]):
    name = "topic"
    receives, sends, initial = Framed, Framed, TopicState()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        if model.topics is None:
            raise ModelError("the topic part needs a topic model: give --topics")
        self._network, self._reach = PlausibilityNetwork(model.topics), model.reach("correction")

    def __call__(self, states: Sequence[TopicState], messages: Sequence[Framed]) -> list[tuple[TopicState, Framed]]:
        heard_now, edits, kept = [], [], []
        for state, message in zip(states, messages, strict=True):
            path, errors = message.path, message.corrections.errors
            new = zip(words_of(" ".join(path.words)), path.acoustics or repeat(UNHEARD), strict=False)
            words = (*state.words[: path.start - state.first], *[heard(word, sure) for word, (_, _, sure) in new])
            changed = message.corrections.start - state.first
            counts = (*state.counts[:changed], *accumulate([not e for e in errors], initial=state.counts[changed]))
            kept += [word for word, error in zip(words[changed:], errors, strict=True) if not error]
            settled = path.settled(self._reach)
            old = len(words) if settled is None else settled - state.first
            edits.append((counts[changed], counts[-1] - counts[changed], None if settled is None else counts[old]))
            heard_now.append((TopicState(state.first + old, words[old:], counts[old:]), counts[changed + 1 :]))

        tapes, before, found = self._network([state.tape for state in states], edits, kept)
        answers = []
        for message, (start, _, _), (after, counts), tape, last, new_rows in zip(
            messages, edits, heard_now, tapes, before, shares([count for _, count, _ in edits]), strict=True
        ):
            # A deleted word leaves the topic as it was.
            rows = np.concatenate((last[None], found[new_rows]))
            topics = Topics(
                classes=self._network.classes, plausibilities=rows[[count - start for count in counts]].tobytes()
            )
            answers.append((after._replace(tape=tape), message.model_copy(update={"topics": topics})))
        return answers
