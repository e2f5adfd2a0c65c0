"""What a network remembers of one stream."""

from typing import NamedTuple


class Tape(NamedTuple):
    """One row of float32 for each word from position `first` on. Going back to a position is cutting the tape.

    The rows are bytes, so that a new tape shares them with the old one.
    """

    first: int = 0
    rows: tuple[bytes, ...] = ()

    def before(self, position: int, count: int) -> tuple[bytes, ...]:
        """So many rows, or as many as there are."""
        stop = position - self.first
        return self.rows[stop - count if stop > count else 0 : stop]


Edit = tuple[int, int, int | None]
"""Go back to this position in a stream, and add so many words. No later edit starts before the third number, which is
None if there will be no later edit."""
