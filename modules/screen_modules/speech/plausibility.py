"""How plausible a word is where it stands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import Floats
from screen_modules.categories import BASIC, units, width
from screen_modules.model import Model
from screen_modules.networks.layers import Softmax
from screen_modules.networks.predictor import predictor
from screen_modules.networks.tape import Edit, Tape

_BASIC_UNITS = width(BASIC)
_FIRST_UNITS = [answers.start for answers in units(BASIC).values()]


class Expectations(NamedTuple):
    """One row for each place in a sequence."""

    categories: Floats
    """BAS-SYN-PRE and BAS-SEM-PRE."""
    word: Floats
    """LEX-WORD-PRE: a vector whose product with a word's embedding is high if the word is likely."""


class Plausibility:
    def __init__(self, model: Model) -> None:
        self._lexicon = model.lexicon
        self._predictor = predictor(model, "speech")
        self._softmax = Softmax(BASIC)

    def expect(
        self, tapes: Sequence[Tape], edits: Sequence[Edit], previous: list[str]
    ) -> tuple[list[Tape], Expectations]:
        """What may follow each of the `previous` words."""
        after, scores = self._predictor(tapes, edits, self._lexicon.rows(previous))
        return after, Expectations(self._softmax(scores[:, :_BASIC_UNITS]), scores[:, _BASIC_UNITS:])

    def judge(self, expected: Expectations, words: Floats, out: Floats) -> None:
        """Writes the syntactic, semantic and lexical plausibility of words, given as rows of the lexicon."""
        # SYN-SPEECH-ERROR and SEM-SPEECH-ERROR: how much of what was expected the lexicon allows this word to be.
        np.add.reduceat(expected.categories * words[:, self._lexicon.possible], _FIRST_UNITS, 1, out=out[:, :2])
        np.vecdot(expected.word, words[:, self._lexicon.embedding], out=out[:, 2])
