"""What a network remembers of one stream, and the order in which it works through a batch of streams."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import add
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import Floats, Indices, shares


class Tape(NamedTuple):
    """One row of numbers for each word from position `first` on. Going back to a position is cutting the tape."""

    first: int = 0
    rows: Floats = np.zeros((0, 0), np.float32)

    def between(self, start: int, stop: int) -> Floats:
        return self.rows[max(start - self.first, 0) : stop - self.first]


class Edit(NamedTuple):
    """Go back to position `start` in a stream, and add `count` words."""

    start: int
    count: int  # type: ignore[assignment]
    settled: int | None
    """No later edit starts before this position. None if there will be no later edit."""


class Layout:
    """Row numbers in a table that holds every stream's remembered rows, then the new rows, then one blank row."""

    def __init__(self, remembered: tuple[int, ...], counts: tuple[int, ...], reach: int) -> None:
        self.new = slice(sum(remembered), sum(remembered) + sum(counts))
        self.new_shares = list(shares(counts))
        """Each stream's rows among the new words."""
        self.shares = list(shares(map(add, remembered, counts)))
        """Each stream's rows among all the words, as `ahead` orders them."""
        self._remembered, self._counts = np.array(remembered), np.array(counts)
        self._reach = reach
        lengths = self._remembered + self._counts
        # A line of all the words in the order spoken, with `reach` blanks around each stream.
        ends = np.cumsum(lengths + reach)
        self._first_new = ends - self._counts
        self._words = _ranges(ends - lengths, lengths)
        self._new_words = _ranges(self._first_new, self._counts)
        self._line: Indices = np.full(ends[-1] + reach, self.new.stop)
        self._line[_ranges(ends - lengths, self._remembered)] = np.arange(self.new.start)
        self._line[self._new_words] = np.arange(self.new.start, self.new.stop)

    @cached_property
    def last(self) -> Indices:
        """For each stream, the row before its new words."""
        rows: Indices = self._line[self._first_new - 1]
        return rows

    @cached_property
    def behind(self) -> Indices:
        """For each new word, the rows of the words 1 to `reach` before it."""
        return self._line.take(self._new_words[:, None] - np.arange(1, self._reach + 1))

    @cached_property
    def ahead(self) -> tuple[Indices, Indices]:
        """For the distances 0 to `reach`, the row that far after each word; and the distances, to index with."""
        distances = np.arange(self._reach + 1)[:, None]
        return self._line[self._words + distances], distances

    @cached_property
    def schedule(self) -> "Schedule":
        longest_first = np.argsort(-self._counts, kind="stable")
        counts = self._counts[longest_first]
        steps, streams = np.nonzero(np.arange(counts[0])[:, None] < counts)
        order = (np.cumsum(self._counts) - self._counts)[longest_first][streams] + steps
        by_width = groupby(shares(np.bincount(steps).tolist()), lambda step: step.stop - step.start)
        stretches = [(width, list(group)) for width, group in by_width]
        return Schedule(self.last[longest_first], order, np.argsort(order), stretches)


class Schedule(NamedTuple):
    """The new words by time step, the longest stream first, so that those still running are always the first ones."""

    last: Indices
    """The row before each stream's new words."""
    order: Indices
    undo: Indices
    stretches: list[tuple[int, list[slice]]]
    """A number of streams, and the rows of each step that has so many."""


def _ranges(starts: Indices, lengths: Indices) -> Indices:
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


# Live streams ask for the same few layouts again and again.
_layout = lru_cache(maxsize=128)(Layout)


class Sheet:
    """The table in which a network's layers read their streams' pasts and write the rows of the new words."""

    def __init__(self, tapes: Sequence[Tape], edits: Sequence[Edit], width: int, reach: int) -> None:
        self._tapes, self._edits, self._reach = tapes, edits, reach
        pasts = [tape.between(edit.start - reach, edit.start) for tape, edit in zip(tapes, edits, strict=True)]
        self.remembered = tuple(map(len, pasts))
        self.layout = _layout(self.remembered, tuple([edit.count for edit in edits]), reach)
        self.rows = np.zeros((self.layout.new.stop + 1, width), np.float32)
        self.new = self.rows[self.layout.new]
        if self.layout.new.start:
            np.concatenate([past for past in pasts if len(past)], out=self.rows[: self.layout.new.start])

    def tapes(self) -> list[Tape]:
        """The tapes after the edits, without the rows that no later edit can need."""
        return [
            spliced(tape, edit.start, self.new[rows], edit.settled, self._reach)
            for tape, edit, rows in zip(self._tapes, self._edits, self.layout.new_shares, strict=True)
        ]


def spliced(tape: Tape, start: int, rows: Floats, settled: int | None, reach: int = 0) -> Tape:
    """The tape with `rows` in place of those from `start` on, and only `reach` rows before the `settled` position."""
    if settled is None:
        return Tape(start + len(rows))
    first = max(settled - reach, tape.first)
    if first >= start:
        return Tape(first, rows[first - start :].copy())
    return Tape(first, np.concatenate((tape.rows[first - tape.first : start - tape.first], rows)))
