"""Runs one network on a batch of streams, and keeps the streams' tapes."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import FLOAT, Floats, Weights
from screen_modules.networks.runtime import Arrays, Runtime
from screen_modules.networks.tape import EMPTY, Edit, Tape

_WORTH_A_RUN = 24
"""A run of its own costs about as much as so many words of padding."""

Run = tuple[Tape, Arrays, tuple[int, slice], tuple[int, slice]]
"""One stream's share of a batch: its new tape; the whole batch's outputs after `rows`; the index of its words in an
output that has the new words; and the same in one that also has the earlier words within reach.

The outputs hold only until this thread runs the network again."""


class _Bound(NamedTuple):
    """One thread's memory for running a network on one word."""

    words: memoryview
    past: memoryview
    run: Callable[[], None]
    row: Floats
    outputs: Arrays
    no_word: bytes
    no_row: bytes


class Network:
    def __init__(self, graph: str, weights: Weights, reach: int = 1) -> None:
        """The network reads the rows of `reach` earlier words at most."""
        self._graph, self._weights, self._reach = graph, weights, reach
        self._this_thread = threading.local()

    def load(self) -> None:
        _ = self._for_batches, self._for_one_word

    def __call__(self, tapes: Sequence[Tape], edits: Sequence[Edit], words: Sequence[Sequence[bytes]]) -> list[Run]:
        """`words` has the input rows of each stream's new words."""
        if len(tapes) == 1 and len(words[0]) <= 1:
            return [self._one_word(tapes[0], edits[0], words[0])]
        runs: dict[int, Run] = {}
        for group in _of_like_length(list(map(len, words))):
            runs.update(zip(group, self._batch([(tapes[at], edits[at], words[at]) for at in group]), strict=True))
        return [runs[stream] for stream in range(len(tapes))]

    def _one_word(self, tape: Tape, edit: Edit, words: Sequence[bytes]) -> Run:
        """A live stream's usual case."""
        if not hasattr(self._this_thread, "bound"):
            self._this_thread.bound = _bound(self._for_one_word, self._reach)
        given_word, given_past, run, row, outputs, no_word, no_row = self._this_thread.bound
        old, past = self._reach + 1, tape.before(edit[0], self._reach)
        blanks, count = old - len(past), len(words)
        given_word[:] = words[0] if words else no_word
        given_past[:] = b"".join((no_row,) * blanks + past)
        run()
        after = tape.edited(edit, (row.tobytes(),) * count, self._reach)
        return after, outputs, (0, slice(count)), (0, slice(blanks, old + count))

    @cached_property
    def _for_one_word(self) -> Runtime:
        """The same graph with fixed sizes, which leaves it half as many steps."""
        return Runtime(self._graph, self._weights, {"streams": 1, "new": 1, "old": self._reach + 1})

    @cached_property
    def _for_batches(self) -> Runtime:
        return Runtime(self._graph, self._weights)

    def _batch(self, streams: list[tuple[Tape, Edit, Sequence[bytes]]]) -> list[Run]:
        word_width, row_width = self._for_batches.widths["words"], self._for_batches.widths["past"]
        no_word, no_row = bytes(word_width * FLOAT.itemsize), bytes(row_width * FLOAT.itemsize)
        pasts = [tape.before(start, self._reach) for tape, (start, _), _ in streams]
        old, new = max(map(len, pasts)) + 1, max([len(words) for _, _, words in streams]) or 1
        word_rows: list[bytes] = []
        past_rows: list[bytes] = []
        for (_, _, words), past in zip(streams, pasts, strict=True):
            word_rows += words
            word_rows += (no_word,) * (new - len(words))
            past_rows += (no_row,) * (old - len(past))
            past_rows += past
        inputs = {
            "words": np.ndarray((len(streams), new, word_width), FLOAT, b"".join(word_rows)),
            "past": np.ndarray((len(streams), old, row_width), FLOAT, b"".join(past_rows)),
        }
        rows, *outputs = self._for_batches(inputs)
        runs = []
        for at, ((tape, edit, words), past) in enumerate(zip(streams, pasts, strict=True)):
            after = EMPTY if edit[1] is None else tape.edited(edit, rows[at, : len(words)], self._reach)
            runs.append((after, outputs, (at, slice(len(words))), (at, slice(old - len(past), old + len(words)))))
        return runs


def _bound(runtime: Runtime, reach: int) -> _Bound:
    words, past = (
        np.zeros((1, 1, runtime.widths["words"]), FLOAT),
        np.zeros((1, reach + 1, runtime.widths["past"]), FLOAT),
    )
    run, (row, *outputs) = runtime.bound({"words": words, "past": past})
    return _Bound(words.data.cast("B"), past.data.cast("B"), run, row, outputs, words.tobytes(), past[0, 0].tobytes())


def _of_like_length(lengths: list[int]) -> Iterator[list[int]]:
    """Groups of streams, in each of which little of the work is padding."""
    group: list[int] = []
    for stream in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (max(lengths[stream], 1) - max(lengths[group[-1]], 1)) * len(group) > _WORTH_A_RUN:
            yield group
            group = []
        group.append(stream)
    if group:
        yield group
