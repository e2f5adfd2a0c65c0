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
        self._remembered, self._counts = remembered, counts = np.array([*zip(*shape, strict=True)])
        self._lengths = remembered + counts
        self.new = slice(int(remembered.sum()), int(self._lengths.sum()))
        self.near = max(min(int(self._lengths.max()) - 1, reach), 1)
        """How far apart two words of one stream can lie here. It is less than the reach in short turns."""

    @cached_property
    def new_shares(self) -> list[slice]:
        """Each stream's rows among the new words."""
        return shares(self._counts.tolist())

    @cached_property
    def shares(self) -> list[slice]:
        """Each stream's rows among all the words, as `ahead` orders them."""
        return shares(self._lengths.tolist())

    @cached_property
    def _line(self) -> Indices:
        """The rows of all the words in the order spoken, with blanks around each stream."""
        blanks = [self.new.stop] * self.near
        line, old, new = blanks.copy(), 0, self.new.start
        for remembered, count in zip(self._remembered.tolist(), self._counts.tolist(), strict=True):
            line += range(old, old := old + remembered)
            line += range(new, new := new + count)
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
        longest_first = (-self._counts).argsort(kind="stable")
        counts = self._counts[longest_first]
        steps = np.arange(counts[0])[:, None]
        running = steps < counts
        order = (self._counts.cumsum()[longest_first] - counts + steps)[running]
        by_width = groupby(shares(running.sum(1).tolist()), lambda step: step.stop - step.start)
        last = np.where(self._remembered, self._remembered.cumsum() - 1, self.new.stop)
        undo = np.empty_like(order)
        undo[order] = np.arange(len(order))
        return Schedule(last[longest_first], order, undo, [(width, [*same]) for width, same in by_width])
