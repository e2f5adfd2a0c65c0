"""What the broker counts. These are plain numbers, because they change on the path of every word."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

LATENCY_BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, float("inf"))
"""In seconds."""
_MOST_LABELS = 32
"""Clients name the labels, and must not fill the broker's memory with them."""


class Counts:
    def __init__(self, parts: Sequence[str]) -> None:
        self.turns = 0
        self.recoveries = 0
        self.refusals = dict.fromkeys(("key", "message", "input"), 0)
        self.words: dict[str, int] = {}
        """By label: "kept", or the kind of deletion."""
        self.batches = {part: [0] * len(LATENCY_BOUNDS) for part in parts}
        """By part, how many were answered within each bound, and not within the one before."""
        self.batch_seconds = dict.fromkeys(parts, 0.0)

    def add_batch(self, part: str, seconds: float) -> None:
        self.batches[part][bisect_left(LATENCY_BOUNDS, seconds)] += 1
        self.batch_seconds[part] += seconds

    def add_words(self, words: Mapping[str, int]) -> None:
        for label, number in words.items():
            if label in self.words or len(self.words) < _MOST_LABELS:
                self.words[label] = self.words.get(label, 0) + number
