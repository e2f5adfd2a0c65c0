"""Analyses turns in several processes."""

import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context

from screen.analyzer import READ_AHEAD_WORDS, Analyzer
from screen.records import Utterance
from screen.turns import Turn, batched

_analyzers: list[Analyzer] = []
"""A child process's own, so that the model travels once."""


def utterances(analyzer: Analyzer, turns: Iterable[Turn], jobs: int) -> Iterator[Utterance]:
    """The same as `analyzer.utterances`, and in the same order. One turn never takes more than one core."""
    with ProcessPoolExecutor(jobs, get_context("spawn"), _start, (analyzer,)) as pool:
        running: deque[Future[list[Utterance]]] = deque()
        errors: list[Exception] = []
        for batch in batched(turns, READ_AHEAD_WORDS, errors):
            running.append(pool.submit(_analyze, batch))
            if len(running) > 2 * jobs:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
    for error in errors:
        raise error


def _start(analyzer: Analyzer) -> None:
    # Ctrl-C reaches every process, and only the parent is to act on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _analyzers.append(analyzer)


def _analyze(turns: list[Turn]) -> list[Utterance]:
    return list(_analyzers[0].utterances(turns))
