"""WORD-ERROR? and PHRASE-ERROR? as one network, which weighs each new word against the twenty before it."""

import numpy as np
from numpy.typing import NDArray

from screen_modules.arrays import Columns, Floats, under
from screen_modules.categories import OUTPUTS
from screen_modules.correction.equality import COMPARED, EQUALITIES, Equality
from screen_modules.features import Features
from screen_modules.model import Model
from screen_modules.networks.layers import Hindsight, Softmax
from screen_modules.networks.network import Sheet
from screen_modules.networks.recurrent import Gated


class RepairNetworks:
    def __init__(self, model: Model) -> None:
        weights, self.columns, self.features = model.network("correction"), Columns(), Features(model.lexicon)
        self._first = Gated(under("first", weights), self.columns)
        self._equality = Equality(under("equality", weights), model.lexicon, self.columns)
        self._second = Gated(under("second", weights), self.columns)
        self._hindsight = Hindsight(under("hindsight", weights), self.columns)
        self._softmax = Softmax(OUTPUTS["correction"])

    def __call__(self, sheet: Sheet, words: Floats) -> tuple[Floats, Floats]:
        """The activations for every word on the sheet, and the new words' equalities."""
        # No word is deleted yet, so the last feature is left off.
        hidden = self._first(sheet, self.features(sheet, words)[:, :-1])
        equalities = self._equality(sheet, words, words[:, self.features.categories], hidden)
        by_word = equalities.reshape(len(words), sheet.layout.near * len(EQUALITIES))
        hidden = self._second(sheet, sheet.join(hidden, by_word))
        scores = self._hindsight(sheet, hidden, equalities, by_delay=True)
        return self._softmax(sheet, scores.reshape(-1, scores.shape[2])).reshape(scores.shape), by_word

    def are_equal(self, category: str, earlier: Floats, later: Floats) -> NDArray[np.bool]:
        """What one equality module says of pairs of activations."""
        equal: NDArray[np.bool] = (
            np.vecdot(later @ self._equality.categories[COMPARED[category], COMPARED[category]], earlier) > 0
        )
        return equal
