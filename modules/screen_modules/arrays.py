"""Array types, and names for the columns of a table."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, pairwise, starmap

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Weights = Mapping[str, Floats]


class Columns:
    """Hands out adjoining ranges of columns."""

    def __init__(self) -> None:
        self.width = 0

    def add(self, width: int) -> slice:
        self.width += width
        return slice(self.width - width, self.width)


def shares(counts: Iterable[int]) -> Iterator[slice]:
    """Each stream's rows in a table that holds so many rows of one stream after the other."""
    return starmap(slice, pairwise(accumulate(counts, initial=0)))


def aligned(matrix: Floats) -> Floats:
    """A copy that starts on a cache line, which BLAS reads faster."""
    room = np.empty(matrix.size + 16, np.float32)
    copy = room[-room.ctypes.data % 64 // 4 :][: matrix.size].reshape(matrix.shape)
    copy[:] = matrix
    return copy


def under(prefix: str, weights: Weights) -> Weights:
    """The weights of one layer or network, by their names inside it."""
    return {name.removeprefix(f"{prefix}."): array for name, array in weights.items() if name.startswith(f"{prefix}.")}
