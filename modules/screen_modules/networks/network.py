"""Runs layers on a batch of streams, and keeps the streams' tapes."""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from screen_modules.arrays import Columns, Floats
from screen_modules.networks.layout import Layout
from screen_modules.networks.plan import Plan
from screen_modules.networks.tape import Edit, Tape

Found = TypeVar("Found")

_KEPT_PLANS = 96
# Batches that are larger seldom have one shape twice.
_MOST_STREAMS_OF_A_KEPT_PLAN = 12
_MOST_WORDS_OF_A_KEPT_PLAN = 300
_ENDED = Tape()


class Sheet(Plan):
    """A plan around the table in which layers read their streams' pasts and write the rows of the new words."""

    def __init__(self, layout: Layout, columns: Columns) -> None:
        super().__init__()
        self.layout = layout
        self.rows = self.given(layout.new.stop + 1, columns.width)
        self.new = self.rows[layout.new]

    def words(self, width: int) -> Floats:
        """An input with a row for each new word."""
        return self.given(len(self.new), width)

    def before(self, columns: slice) -> Floats:
        """For each stream, longest first, these columns of the word before its new words."""
        return self.pick(self.rows, self.layout.schedule.last)[:, columns]

    def behind(self, columns: slice) -> Floats:
        """For each new word, these columns of the words before it, the nearest first."""
        rows = self.pick(self.rows[:, columns], self.layout.behind.ravel())
        return rows.reshape(*self.layout.behind.shape, rows.shape[1])


class Network(threading.local, Generic[Found]):
    def __init__(self, wire: Callable[[Sheet], Found], columns: Columns, reach: int = 1) -> None:
        """`wire` connects the layers on a sheet. They read the rows of `reach` earlier words at most."""

        def plan(*shape: tuple[int, int]) -> tuple[Sheet, Found]:
            sheet = Sheet(Layout(shape, reach), columns)
            return sheet, wire(sheet)

        # Each thread runs this anew. Reading its own attributes is slow, so they are one.
        self._own = plan, lru_cache(_KEPT_PLANS)(plan), columns.blank, reach

    def __call__(
        self, tapes: Sequence[Tape], edits: Sequence[Edit], *inputs: bytes
    ) -> tuple[list[Tape], Layout, Found]:
        """What is found holds only until this thread runs a network again."""
        plan, kept_plan, blank, reach = self._own
        rows: list[bytes] = []
        shape, words = [], 0
        for tape, (start, count, _) in zip(tapes, edits, strict=True):
            rows += (past := tape.before(start, reach))
            shape.append((len(past), count))
            words += count
        small = len(shape) <= _MOST_STREAMS_OF_A_KEPT_PLAN and words <= _MOST_WORDS_OF_A_KEPT_PLAN
        sheet, found = (kept_plan if small else plan)(*shape)
        rows.append(blank * (words + 1))
        sheet.run(b"".join(rows), *inputs)

        after, new, end = [], sheet.new, 0
        for tape, (start, count, settled) in zip(tapes, edits, strict=True):
            end += count
            if settled is None:
                after.append(_ENDED)
                continue
            # No later edit can need the rows before the first.
            first = max(settled - reach, tape.first)
            kept = tape.before(start, start - first)
            for at in range(end - min(count, start + count - first), end):
                kept += (new[at].tobytes(),)
            after.append(Tape(first, kept))
        return after, sheet.layout, found
