"""Runs the plausibility network on significance vectors."""

from collections.abc import Sequence

import numpy as np

from screen_modules.arrays import FLOAT, Floats, Indices, under
from screen_modules.networks.runtime import Runtime
from screen_modules.topic.model import TopicModel
from screen_modules.topic.significance import Significance

PLAUSIBLE = 0.5
LEAST_CONFIDENCE = 0.3
"""A word of which the recognizer is less sure counts as unknown."""
MOST_LAYERS = 8


class PlausibilityNetwork:
    """Its row for a word holds its state, and then each class's plausibility."""

    def __init__(self, model: TopicModel) -> None:
        self.classes = model.header.classes
        self.significance = Significance(model)
        # Files of the first release have a second bias that is always zero, and no `fading` where nothing is summed.
        stored = {name: array for name, array in under("network", model.arrays).items() if "bias_hh" not in name}
        self._weights = {"fading": np.zeros(0, FLOAT)} | {name: array.astype(FLOAT) for name, array in stored.items()}
        contexts = [array.shape[1] for name, array in stored.items() if name.endswith("weight_hh_l0")]
        self._state_width = len(self._weights["fading"]) + sum(contexts)
        self.row_width = self._state_width + len(self.classes)
        sizes = {
            f"{name}:{axis}": size for name, array in self._weights.items() for axis, size in enumerate(array.shape)
        }
        sizes |= {"state width": self._state_width, "vector width": self.significance.width}
        self._runtime = Runtime(f"topic-{len(contexts)}", {}, sizes)

    def rows(self, vectors: Floats, counts: Sequence[int], before: Floats | None = None) -> Floats:
        """A row for each of the vectors, which hold so many words of one stream after the other.

        `before` has the row that each stream goes on from.
        """
        states = np.zeros((len(counts), self._state_width), FLOAT) if before is None else before[:, : self._state_width]
        if len(counts) == 1 and counts[0]:
            return self._run(vectors[:, None], states)[:, 0]
        lengths = np.array(counts)
        starts, rows = lengths.cumsum() - lengths, np.empty((len(vectors), self.row_width), FLOAT)
        for group in _of_like_length(lengths):
            steps = np.arange(lengths[group].max())[:, None]
            places, is_word = starts[group] + steps, steps < lengths[group]
            # What pads a stream comes after its last word, and so has no effect.
            rows[places[is_word]] = self._run(vectors.take(places, 0, mode="clip"), states[group])[is_word]
        return rows

    def plausibilities(self, rows: Floats) -> Floats:
        return rows[..., self._state_width :]

    def traces(self, phrases: Sequence[Sequence[str]]) -> Floats:
        """The plausibilities after every word of whole phrases."""
        return self.plausibilities(self.rows(self.significance.of_phrases(phrases), list(map(len, phrases))))

    def _run(self, vectors: Floats, states: Floats) -> Floats:
        """The vectors' first axes are words and streams."""
        rows: Floats = self._runtime({"words": vectors, "first_state": states, **self._weights})[0]
        return rows


def _of_like_length(lengths: Indices) -> list[Indices]:
    """Groups of the streams that have words. In each, the longest is at most half as long again as the shortest."""
    classes = np.log(lengths.clip(1)) // np.log(1.5)
    return [np.flatnonzero((classes == one) & (lengths > 0)) for one in set(classes[lengths > 0].tolist())]


def heard(word: str, confidence: float | None, least: float = LEAST_CONFIDENCE) -> str:
    """Only confidences from 0 to 1 are probabilities, and recognizers write 0 where they have none."""
    return "" if confidence is not None and 0 < confidence < least else word
