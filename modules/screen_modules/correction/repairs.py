"""WORD-ERROR? and PHRASE-ERROR? as one network, which weighs each new word against the twenty before it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screen_modules.arrays import Columns, Floats, under
from screen_modules.categories import OUTPUTS, REPAIRS
from screen_modules.correction.equality import COMPARED, EQUALITIES, Equality
from screen_modules.features import Features
from screen_modules.model import Model
from screen_modules.networks.layers import Hindsight, Softmax
from screen_modules.networks.network import Sheet
from screen_modules.networks.recurrent import Gated


class Findings(NamedTuple):
    """What the repair networks say of the words on a sheet."""

    activations: Floats
    as_of: Callable[[int, int], Floats]
    """The activations of REPAIRS for one stream's words from one row up to another, before any later word came."""
    equalities: Floats
    """For each new word and each word behind it: how equal the two are, by each of EQUALITIES."""


class RepairNetworks:
    def __init__(self, model: Model) -> None:
        weights, self.columns, self.features = model.network("correction"), Columns(), Features(model.lexicon)
        self._first = Gated(under("first", weights), self.columns)
        self._equality = Equality(under("equality", weights), model.lexicon, self.columns)
        self._second = Gated(under("second", weights), self.columns)
        self._hindsight = Hindsight(under("hindsight", weights), self.columns)
        self._softmax = Softmax(OUTPUTS["correction"])

    def __call__(self, sheet: Sheet, words: Floats) -> Findings:
        # No word is deleted yet, so the last feature is left off.
        hidden = self._first(sheet, self.features(sheet, words)[:, :-1])
        equalities = self._equality(sheet, words, words[:, self.features.categories], hidden)
        by_word = equalities.reshape(len(words), sheet.layout.near * len(EQUALITIES))
        hidden = self._second(sheet, sheet.join(hidden, by_word))
        evidence = self._hindsight.evidence(sheet, hidden, equalities)
        return Findings(self._softmax(sheet, self._hindsight.sums(sheet, evidence)), partial(_as_of, evidence), by_word)

    def are_equal(self, category: str, earlier: Floats, later: Floats) -> NDArray[np.bool]:
        """What one equality module says of pairs of activations."""
        equal: NDArray[np.bool] = (
            np.vecdot(later @ self._equality.categories[COMPARED[category], COMPARED[category]], earlier) > 0
        )
        return equal


def _as_of(evidence: Floats, start: int, stop: int) -> Floats:
    was_heard = np.arange(len(evidence))[:, None] + np.arange(start, stop) < stop
    scores = (evidence[:, start:stop, : len(REPAIRS)] * was_heard[..., None]).sum(0)
    odds = np.exp(scores - scores.max(1, keepdims=True))
    activations: Floats = odds / odds.sum(1, keepdims=True)
    return activations
