"""Analyses turns in several processes."""

import os
import pickle
import shutil
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context, parent_process
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TypeVar

from screen.analyzer import Analyzer
from screen.input.turns import Turn, batched

Made = TypeVar("Made")

_BATCH_WORDS = 8192
_analyzers: list[Analyzer] = []
"""A child process's own, so that the model travels once."""


def in_order(
    work: Callable[[Analyzer, Iterable[Turn]], Iterable[Made]], analyzer: Analyzer, turns: Iterable[Turn], jobs: int
) -> Iterator[Made]:
    """The same as `work(analyzer, turns)`. One turn never takes more than one core."""
    # By a file, because Python waits for ever on a child that dies while a large argument is being sent to it.
    with TemporaryDirectory() as folder:
        pickled = Path(folder, "analyzer")
        pickled.write_bytes(pickle.dumps(analyzer))
        yield from _in_order(work, pickled, turns, jobs)


def _in_order(
    work: Callable[[Analyzer, Iterable[Turn]], Iterable[Made]], analyzer: Path, turns: Iterable[Turn], jobs: int
) -> Iterator[Made]:
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start, (analyzer,))
    running: deque[Future[list[Made]]] = deque()
    errors: list[Exception] = []
    try:
        for batch in batched(turns, _BATCH_WORDS, errors):
            running.append(pool.submit(_do, work, batch))
            if len(running) > 2 * jobs:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
    except BrokenProcessPool:
        raise ChildProcessError("a process of --jobs was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
    for error in errors:
        raise error


def _start(analyzer: Path) -> None:
    # Ctrl-C reaches every process, and only the parent is to act on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, args=(analyzer.parent,), daemon=True).start()
    _analyzers.append(pickle.loads(analyzer.read_bytes()))


def _end_with_parent(folder: Path) -> None:
    """A parent that is killed cannot stop its children, or remove its folder."""
    if parent := parent_process():
        parent.join()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)


def _do(work: Callable[[Analyzer, Iterable[Turn]], Iterable[Made]], turns: list[Turn]) -> list[Made]:
    return list(work(_analyzers[0], turns))
