"""Arithmetic on arrays of fixed shapes, which is written down once and can be run many times.

For one word, making and slicing arrays takes longer than computing with them. A plan has all that done.
"""

import threading
from collections.abc import Callable
from functools import partial
from math import prod
from operator import setitem
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screen_modules.arrays import CACHE_LINE, FLOAT, Floats, Indices, aligned_bytes

_ROOM_BYTES = 48 << 20


class _Room(threading.local):
    """The memory that all of a thread's plans compute in. Fresh memory would be slow, for it lies in no cache."""

    def __init__(self) -> None:
        self.memory = aligned_bytes(_ROOM_BYTES)


_ROOM = _Room()


class Plan:
    """An array that a method returns gets its values when the plan runs, and keeps them until the next plan does.

    A plan belongs to the thread that made it.
    """

    def __init__(self) -> None:
        self._room, self._used = _ROOM.memory, 0
        self._inputs: list[memoryview] = []
        self._steps: list[Callable[[], object]] = []

    def empty(self, *shape: int, dtype: np.dtype[Any] = FLOAT) -> NDArray[Any]:
        start = self._used + -self._used % CACHE_LINE
        self._used = start + prod(shape) * dtype.itemsize
        return np.ndarray(shape, dtype, self._room, start) if self._used < len(self._room) else np.empty(shape, dtype)

    def given(self, rows: int, width: int) -> Floats:
        """The next of the tables whose bytes are passed to `run`."""
        memory = self.empty(rows * width).view(np.uint8).data
        self._inputs.append(memory)
        return np.ndarray((rows, width), FLOAT, memory)

    def do(self, step: Callable[..., object], *arguments: Any, **named: Any) -> None:
        self._steps.append(partial(step, *arguments, **named))

    def copy(self, source: NDArray[Any], target: NDArray[Any]) -> NDArray[Any]:
        self.do(setitem, target, ..., source)
        return target

    def dot(self, table: NDArray[Any], matrix: NDArray[Any]) -> NDArray[Any]:
        self.do(table.dot, matrix, product := self.empty(len(table), matrix.shape[1], dtype=table.dtype))
        return product

    def join(self, *tables: Floats) -> Floats:
        """Side by side."""
        joined = self.empty(*tables[0].shape[:-1], sum([table.shape[-1] for table in tables]))
        stop = 0
        for table in tables:
            self.copy(table, joined[..., stop : (stop := stop + table.shape[-1])])
        return joined

    def take(self, table: Floats, indices: Indices, axis: int = 0) -> Floats:
        taken = self.empty(*table.shape[:axis], *indices.shape, *table.shape[axis + 1 :])
        # The default mode would take into a buffer first.
        self.do(table.take, indices, axis, taken, "clip")
        return taken

    def pick(self, table: Floats, rows: Indices) -> Floats:
        """As `take`, but rows that adjoin, as those of one stream do, are not copied."""
        if len(rows) and abs((last := rows.item(-1)) - (first := rows.item(0))) == len(rows) - 1:
            direction = 1 if first <= last else -1
            if rows.tolist() == list(range(first, last + direction, direction)):
                return table[first::direction][: len(rows)]
        return self.take(table, rows)

    def run(self, *inputs: bytes) -> None:
        for memory, values in zip(self._inputs, inputs, strict=True):
            memory[:] = values
        for step in self._steps:
            step()
