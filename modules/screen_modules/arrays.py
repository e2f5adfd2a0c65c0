"""Array types, and tables that are made of rows."""

from collections.abc import Iterable, Mapping
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Weights = Mapping[str, Floats]

FLOAT = np.dtype(np.float32)


def rows_of(pieces: Iterable[bytes], width: int) -> Floats:
    """A table that cannot be written to, from the bytes of its rows."""
    joined = b"".join(pieces)
    return np.ndarray((len(joined) // (4 * width), width), FLOAT, joined)


def shares(counts: Iterable[int]) -> list[slice]:
    """Each stream's rows in a table that holds so many rows of one stream after the other."""
    return [slice(start, stop) for start, stop in pairwise(accumulate(counts, initial=0))]


def under(prefix: str, weights: Weights) -> Weights:
    """The weights of one layer or network, by their names inside it."""
    return {name.removeprefix(f"{prefix}."): array for name, array in weights.items() if name.startswith(f"{prefix}.")}
