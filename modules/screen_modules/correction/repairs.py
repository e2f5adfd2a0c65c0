"""WORD-ERROR? and PHRASE-ERROR? as one network, which weighs each new word against the twenty before it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from screen_modules.arrays import Columns, Floats, under
from screen_modules.categories import OUTPUTS
from screen_modules.correction.equality import COMPARED, Equality
from screen_modules.features import describe
from screen_modules.messages import Categorized
from screen_modules.model import Model
from screen_modules.networks.layers import Hindsight, Softmax
from screen_modules.networks.recurrent import Gated
from screen_modules.networks.tape import Sheet


class RepairNetworks:
    def __init__(self, model: Model) -> None:
        self._lexicon, weights, self.columns = model.lexicon, model.network("correction"), Columns()
        self._first = Gated(under("first", weights), self.columns)
        self._equality = Equality(under("equality", weights), self.columns)
        self._second = Gated(under("second", weights), self.columns)
        self._hindsight = Hindsight(under("hindsight", weights), self.columns)
        self._softmax = Softmax(OUTPUTS["correction"])
        self.reach = self._hindsight.reach

    def __call__(self, sheet: Sheet, messages: Sequence[Categorized]) -> tuple[Floats, Floats]:
        """The activations for every word on the sheet, and the new words' equalities."""
        lexicon = self._lexicon
        features, words, categories = describe(messages, lexicon)
        hidden = self._first(sheet, features)
        equalities = self._equality(sheet, words[:, lexicon.embedding], words[:, lexicon.identity], categories, hidden)
        flat = equalities.reshape(len(hidden), equalities.shape[1] * equalities.shape[2])
        hidden = self._second(sheet, np.concatenate((hidden, flat), 1))
        return self._softmax(self._hindsight(sheet, hidden, equalities)), equalities

    def are_equal(self, category: str, earlier: Floats, later: Floats) -> NDArray[np.bool]:
        """What one equality module says of pairs of activations."""
        equal: NDArray[np.bool] = (
            np.vecdot(later @ self._equality.categories[COMPARED[category], COMPARED[category]], earlier) > 0
        )
        return equal
