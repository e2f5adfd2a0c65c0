"""The general plausibility network: hidden layers, each with any number of context layers."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from screen_modules.arrays import Columns, Floats, under
from screen_modules.networks.layers import Linear
from screen_modules.networks.recurrent import Elman, Fading
from screen_modules.networks.tape import Edit, Sheet, Tape
from screen_modules.topic.model import TopicModel
from screen_modules.topic.significance import Significance

PLAUSIBLE = 0.5
LEAST_CONFIDENCE = 0.3
"""A word of which the recognizer is less sure counts as unknown."""


class PlausibilityNetwork:
    def __init__(self, model: TopicModel) -> None:
        self.classes = model.header.classes
        self._significance, self._columns = Significance(model), Columns()
        weights = {name: array.astype(np.float32) for name, array in under("network", model.arrays).items()}
        self._entry = self._columns.add(1).start
        self._fading = Fading(weights["fading"], self._columns) if "fading" in weights else None
        depth = sum(name.endswith(".weight_ih_l0") for name in weights)
        self._hidden = [Elman(under(f"hidden.{layer}", weights), self._columns) for layer in range(depth)]
        self._output = Linear(under("output", weights))
        self.plausibilities = self._columns.add(len(self.classes))
        """The columns of a tape that hold the outputs."""

    def __call__(self, tapes: Sequence[Tape], edits: Sequence[Edit], words: Sequence[str]) -> Sheet:
        """`words` are as `words_of` gives them, and empty where they were not heard."""
        sheet = Sheet(tapes, edits, self._columns.width, reach=1)
        sheet.new[:, self._entry] = entries = self._significance.entries(words)
        before = sheet.rows[sheet.layout.behind[:, 0], self._entry].astype(np.intp)
        activations = self._significance.vectors(words, entries, before)
        sums = self._fading(sheet, activations) if self._fading else activations[:, :0]
        activations = np.concatenate((activations, sums), 1)
        for layer in self._hidden:
            activations = layer(sheet, activations)
        scores = self._output(np.concatenate((activations, sums), 1))
        # Each class has its own logistic unit, so that none or several can be plausible.
        sheet.new[:, self.plausibilities] = 0.5 + 0.5 * np.tanh(0.5 * scores)
        return sheet

    def traces(self, phrases: Sequence[Sequence[str]]) -> Floats:
        """The plausibilities after every word of whole phrases."""
        edits = [Edit(0, len(phrase), None) for phrase in phrases]
        return self([Tape()] * len(phrases), edits, list(chain.from_iterable(phrases))).new[:, self.plausibilities]


def heard(word: str, confidence: float | None, least: float = LEAST_CONFIDENCE) -> str:
    """Only confidences from 0 to 1 are probabilities, and recognizers write 0 where they have none."""
    return "" if confidence is not None and 0 < confidence < least else word
