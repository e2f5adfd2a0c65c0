"""Array types, and names for the columns of a table."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Weights = Mapping[str, Floats]

FLOAT = np.dtype(np.float32)
CACHE_LINE = 64


class Columns:
    """Hands out adjoining ranges of columns."""

    def __init__(self) -> None:
        self.width = 0
        self.blank = b""
        """A row in which nothing has been written."""

    def add(self, width: int, blank: float = 0) -> slice:
        self.width += width
        self.blank += np.full(width, blank, FLOAT).tobytes()
        return slice(self.width - width, self.width)


def rows_of(pieces: Iterable[bytes], width: int) -> Floats:
    """A table that cannot be written to, from the bytes of its rows."""
    joined = b"".join(pieces)
    return np.ndarray((len(joined) // (4 * width), width), FLOAT, joined)


def shares(counts: Iterable[int]) -> list[slice]:
    """Each stream's rows in a table that holds so many rows of one stream after the other."""
    stop = 0
    return [slice(stop, stop := stop + count) for count in counts]


def aligned_bytes(count: int) -> NDArray[np.uint8]:
    """Memory that starts on a cache line, which BLAS reads faster."""
    memory = np.empty(count + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:count]


def aligned(matrix: Floats) -> Floats:
    copy: Floats = aligned_bytes(matrix.size * FLOAT.itemsize).view(FLOAT).reshape(matrix.shape)
    copy[:] = matrix
    return copy


def under(prefix: str, weights: Weights) -> Weights:
    """The weights of one layer or network, by their names inside it."""
    return {name.removeprefix(f"{prefix}."): array for name, array in weights.items() if name.startswith(f"{prefix}.")}
