"""The speech interface: passes on the best sequence of words, with how plausible each word is where it stands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import shares
from screen_modules.categories import BASIC, units, width
from screen_modules.messages import Hypotheses, Path, Sequenced
from screen_modules.model import Model
from screen_modules.networks.layers import Softmax
from screen_modules.networks.predictor import Predictor
from screen_modules.networks.tape import Edit, Tape
from screen_modules.part import Part
from screen_modules.speech import sequence

_BASIC_UNITS = width(BASIC)
_FIRST_UNITS = [answers.start for answers in units(BASIC).values()]


class SpeechState(NamedTuple):
    words: sequence.Sequence = sequence.Sequence()
    tape: Tape = Tape()


class SpeechInterface(Part[SpeechState, Hypotheses, Sequenced]):
    name = "speech"
    receives, sends, initial = Hypotheses, Sequenced, SpeechState()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        # BAS-SYN-PRE, BAS-SEM-PRE and LEX-WORD-PRE are the three groups of this network's output units.
        self._predictor = Predictor(model.network("speech"))
        self._softmax = Softmax(BASIC)

    def __call__(
        self, states: Sequence[SpeechState], messages: Sequence[Hypotheses]
    ) -> list[tuple[SpeechState, Sequenced]]:
        lexicon = self.model.lexicon
        changes = [sequence.extend(state.words, message) for state, message in zip(states, messages, strict=True)]
        edits = [
            Edit(start, len(heard) - 1, None if message.end else after.fixed)
            for (after, start, heard), message in zip(changes, messages, strict=True)
        ]
        texts = [text for _, _, heard in changes for text, _ in heard[1:]]
        previous = lexicon.rows([text for _, _, heard in changes for text, _ in heard[:-1]])
        tapes, scores = self._predictor([state.tape for state in states], edits, previous[:, lexicon.form])

        words = lexicon.rows(texts)
        predictions = self._softmax(scores[:, :_BASIC_UNITS])
        plausibility = np.empty((len(texts), 4), np.float32)
        plausibility[:, 0] = [pause for _, _, heard in changes for pause in sequence.pauses(heard)]
        # SYN-SPEECH-ERROR and SEM-SPEECH-ERROR: how much of what was expected the lexicon allows this word to be.
        plausibility[:, 1:3] = np.add.reduceat(predictions * words[:, lexicon.possible], _FIRST_UNITS, 1)
        plausibility[:, 3] = np.vecdot(scores[:, _BASIC_UNITS:], words[:, lexicon.embedding])

        answers = []
        for message, (after, start, heard), tape, rows in zip(
            messages, changes, tapes, shares([edit.count for edit in edits]), strict=True
        ):
            path = Path(
                start=start,
                words=texts[rows],
                acoustics=message.acoustics and [acoustics for _, acoustics in heard[1:]],
                plausibility=plausibility[rows].tobytes(),
                predictions=predictions[rows].tobytes(),
                fixed=after.fixed,
                end=message.end,
            )
            answers.append((SpeechState(after, tape), Sequenced(path=path)))
        return answers
