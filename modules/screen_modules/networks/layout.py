"""Where each word of a batch lies in a table, and the order in which a recurrent layer works through them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import Indices, shares


class Schedule(NamedTuple):
    """The new words by time step, the longest stream first, so that those still running are always the first ones."""

    last: Indices
    """The row before each stream's new words."""
    order: Indices
    undo: Indices
    stretches: list[tuple[int, list[slice]]]
    """A number of streams, and the rows of each step that has so many."""


class Layout:
    """Row numbers in a table that holds every stream's remembered rows, then the new rows, then one blank row."""

    def __init__(self, shape: Sequence[tuple[int, int]], reach: int) -> None:
        """`shape` tells for each stream how many words it remembers, and how many are new."""
        remembered, self._counts = zip(*shape, strict=True)
        lengths = list(map(sum, shape))
        self.new = slice(sum(remembered), sum(lengths))
        self.new_shares = shares(self._counts)
        """Each stream's rows among the new words."""
        self.shares = shares(lengths)
        """Each stream's rows among all the words, as `ahead` orders them."""
        self._old_shares = shares(remembered)
        self.near = max(min(max(lengths) - 1, reach), 1)
        """How far apart two words of one stream can lie here. It is less than the reach in short turns."""

    @cached_property
    def _line(self) -> Indices:
        """The rows of all the words in the order spoken, with blanks around each stream."""
        blanks = [self.new.stop] * self.near
        line = blanks.copy()
        for old, new in zip(self._old_shares, self.new_shares, strict=True):
            line += range(old.start, old.stop)
            line += range(self.new.start + new.start, self.new.start + new.stop)
            line += blanks
        return np.array(line)

    @cached_property
    def behind(self) -> Indices:
        """For each new word, the rows of the words 1 to `near` before it."""
        places = np.flatnonzero((self._line >= self.new.start) & (self._line < self.new.stop))
        return self._line.take(places[:, None] - np.arange(1, self.near + 1))

    @cached_property
    def ahead(self) -> Indices:
        """For the distances 0 to `near`, the row that far after each word."""
        return self._line.take(np.flatnonzero(self._line < self.new.stop) + np.arange(self.near + 1)[:, None])

    @cached_property
    def schedule(self) -> Schedule:
        longest_first = sorted(range(len(self._counts)), key=self._counts.__getitem__, reverse=True)
        starts = np.array([self.new_shares[stream].start for stream in longest_first])
        running = np.arange(max(self._counts))[:, None] < np.array(self._counts).take(longest_first)
        order = (starts + np.arange(len(running))[:, None])[running]
        widths = running.sum(1).tolist()
        stretches = [(width, list(steps)) for width, steps in groupby(shares(widths), lambda s: s.stop - s.start)]
        last = [old.stop - 1 if old.start < old.stop else self.new.stop for old in self._old_shares]
        return Schedule(np.array(last).take(longest_first), order, order.argsort(), stretches)
