"""The general plausibility network: hidden layers, each with any number of context layers."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from screen_modules.arrays import FLOAT, Columns, Floats, rows_of, under
from screen_modules.networks.layers import Linear
from screen_modules.networks.network import Network, Sheet
from screen_modules.networks.recurrent import Elman, Fading
from screen_modules.networks.tape import Edit, Tape
from screen_modules.topic.model import TopicModel
from screen_modules.topic.significance import Significance

PLAUSIBLE = 0.5
LEAST_CONFIDENCE = 0.3
"""A word of which the recognizer is less sure counts as unknown."""


class PlausibilityNetwork:
    def __init__(self, model: TopicModel) -> None:
        self.classes = model.header.classes
        self._significance, columns = Significance(model), Columns()
        weights = {name: array.astype(FLOAT) for name, array in under("network", model.arrays).items()}
        self._remembered = columns.add(1 + len(self.classes))
        """A word's entry, for the next word to pair with, and the plausibilities after it."""
        self._fading = Fading(weights["fading"], columns) if "fading" in weights else None
        depth = sum(name.endswith(".weight_ih_l0") for name in weights)
        self._hidden = [Elman(under(f"hidden.{layer}", weights), columns) for layer in range(depth)]
        self._output = Linear(under("output", weights))
        self._network, self._blank = Network(self._wire, columns), columns.blank

    def _wire(self, sheet: Sheet) -> Floats:
        remembered = sheet.new[:, self._remembered]
        sheet.copy(sheet.words(1), remembered[:, :1])
        vectors = sheet.words(self._significance.width)
        sums = [self._fading(sheet, vectors)] if self._fading else []
        below = [vectors, *sums]
        for layer in self._hidden:
            below = [layer(sheet, *below)]
        scores = self._output(sheet, *below, *sums)
        # Each class has its own logistic unit, so that none or several can be plausible.
        sheet.do(lambda: np.add(0.5, 0.5 * np.tanh(0.5 * scores), remembered[:, 1:]))
        return remembered[:, 1:]

    def __call__(
        self, tapes: Sequence[Tape], edits: Sequence[Edit], words: Sequence[str]
    ) -> tuple[list[Tape], Floats, Floats]:
        """The new tapes, each stream's plausibilities before its new words, and those after each word.

        `words` are as `words_of` gives them, and empty where they were not heard.
        """
        starts, counts, _ = zip(*edits, strict=True)
        last = [tape.before(start, 1)[0] if start else self._blank for tape, start in zip(tapes, starts, strict=True)]
        before = rows_of(last, len(self._blank) // FLOAT.itemsize)[:, self._remembered]
        entries, firsts = self._significance.entries(words), np.cumsum((0, *counts[:-1]))
        previous = np.concatenate(((0,), entries))
        # A stream with no new words shares its place with the next one, whose value is written last.
        previous[firsts] = before[:, 0]
        vectors = self._significance.vectors(words, entries, previous[:-1])
        after, _, plausibilities = self._network(tapes, edits, entries.astype(FLOAT).tobytes(), vectors.tobytes())
        return after, before[:, 1:], plausibilities.copy()

    def traces(self, phrases: Sequence[Sequence[str]]) -> Floats:
        """The plausibilities after every word of whole phrases."""
        edits = [(0, len(phrase), None) for phrase in phrases]
        return self([Tape()] * len(phrases), edits, list(chain.from_iterable(phrases)))[2]


def heard(word: str, confidence: float | None, least: float = LEAST_CONFIDENCE) -> str:
    """Only confidences from 0 to 1 are probabilities, and recognizers write 0 where they have none."""
    return "" if confidence is not None and 0 < confidence < least else word
