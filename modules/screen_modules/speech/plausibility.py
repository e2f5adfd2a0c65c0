"""How plausible a word is where it stands."""

import numpy as np

from screen_modules.arrays import FLOAT, Floats
from screen_modules.categories import BASIC, width
from screen_modules.features import SPEECH_FEATURES
from screen_modules.lexicon import EMBEDDING, POSSIBLE
from screen_modules.model import Model

EXPECTED_CATEGORIES = slice(width(BASIC))
_JUDGED = slice(POSSIBLE.start, EMBEDDING.stop)


class Plausibility:
    def __init__(self, model: Model) -> None:
        self.predictors = model.network("speech")
        """They read a word, and give a row of what may follow it.

        It holds the activations of BAS-SYN-PRE and BAS-SEM-PRE, and then LEX-WORD-PRE's vector, whose product with a
        word's embedding is high if the word is likely.
        """
        sizes = [0, *map(len, BASIC.values()), model.weights["lexicon.words"].shape[1]]
        self._sum = np.eye(SPEECH_FEATURES, dtype=FLOAT).repeat(sizes, 0)

    def judge(self, expected: Floats, words: Floats) -> Floats:
        """For rows of the lexicon: room for a pause, and the syntactic, semantic and lexical plausibility."""
        # SYN-SPEECH-ERROR and SEM-SPEECH-ERROR: how much of what was expected the lexicon allows this word to be.
        plausibility: Floats = (expected * words[:, _JUDGED]).dot(self._sum)
        return plausibility
