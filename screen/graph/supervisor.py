"""Runs the broker and one worker for each part as child processes, and replaces any that dies or freezes."""

import asyncio
import logging
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from threading import Thread
from typing import TextIO

from screen_broker.errors import GraphError, UnavailableError
from screen_broker.link import status
from screen_broker.security import Endpoint

LISTENING, WORKING, FAILED = "listening on ", "working as process ", "cannot start: "
"""How a child begins the line in which it reports to us."""
_STARTING_SECONDS = 30.0
_LOOKING_SECONDS = 1.0
_MISSING_SECONDS = 3.0
"""How long a child that has been in the graph may be absent from it."""
_MOST_FAILED_STARTS = 5

_log = logging.getLogger(__name__)


class _Child:
    def __init__(self, name: str, arguments: Sequence[str]) -> None:
        self.name, self.arguments = name, arguments
        self._failed_starts = 0
        self.start()

    def start(self) -> None:
        # A child ends when its standard input closes, so none outlives us, however we end.
        # -P keeps the user's working folder, which may hold a screen.py, off the import path.
        command = [sys.executable, "-P", "-m", "screen", *self.arguments, "--child"]
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        self.report: Future[str] = Future()
        self._listening = Thread(target=_listen, args=(self.process.stdout, self.report), daemon=True)
        self._listening.start()
        self._deadline = time.monotonic() + _STARTING_SECONDS
        self._failed_starts += 1

    @property
    def pid(self) -> int | None:
        """As a worker tells it. On Windows, the process that we start is only its launcher."""
        said = self.report.result() if self.report.done() else ""
        return int(said.removeprefix(WORKING)) if said.startswith(WORKING) else None

    def seen(self) -> None:
        self._deadline, self._failed_starts = time.monotonic() + _MISSING_SECONDS, 0

    def excuse(self) -> None:
        self._deadline = max(self._deadline, time.monotonic() + _MISSING_SECONDS)

    def revive(self) -> None:
        dead = self.process.poll() is not None
        if dead or time.monotonic() > self._deadline:
            if self._failed_starts == _MOST_FAILED_STARTS:
                raise GraphError(f"the {self.name} failed to start {_MOST_FAILED_STARTS} times")
            _log.warning("the %s %s; starting another", self.name, "died" if dead else "does not answer")
            self.end(grace=0)
            self.start()

    def dismiss(self) -> None:
        if self.process.stdin:
            self.process.stdin.close()

    def end(self, grace: float) -> None:
        self.dismiss()
        try:
            self.process.wait(grace)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self._listening.join(grace)


def _listen(output: TextIO, report: Future[str]) -> None:
    """Takes a child's report. What a user's part prints is passed on, lest the pipe fill up."""
    report.set_running_or_notify_cancel()
    with output:
        for line in output:
            if not report.done() and line.startswith((LISTENING, WORKING, FAILED)):
                report.set_result(line.strip())
            else:
                sys.stderr.write(line)
    if not report.done():
        report.set_result("")


async def supervise(
    endpoint: Endpoint,
    parts: Sequence[str],
    for_broker: Sequence[str],
    for_workers: Sequence[str],
    ready: Callable[[str], None],
) -> None:
    """Runs until it is cancelled. `ready` is told the address once all have joined."""
    broker = _Child("broker", ["broker", *for_broker, "--address", endpoint.address])
    workers: list[_Child] = []
    try:
        said = await asyncio.wrap_future(broker.report)
        if not said.startswith(LISTENING):
            raise GraphError(said.removeprefix(FAILED) or "the broker did not start")
        address = said.removeprefix(LISTENING)
        broker.arguments = ["broker", *for_broker, "--address", address]
        inward = replace(endpoint, address=address.replace("0.0.0.0", "127.0.0.1").replace("[::]", "[::1]"))
        for part in parts:
            workers.append(_Child(f"{part} worker", ["worker", part, *for_workers, "--address", inward.address]))
        while not await _look_after(broker, workers, inward):
            await asyncio.sleep(0.05)
        ready(address)
        while True:
            await asyncio.sleep(_LOOKING_SECONDS)
            await _look_after(broker, workers, inward)
    finally:
        for child in (*workers, broker):
            child.dismiss()
        for child in (*workers, broker):
            child.end(grace=2)


async def _look_after(broker: _Child, workers: list[_Child], endpoint: Endpoint) -> bool:
    """Returns whether all the children are in the graph."""
    broker.revive()
    try:
        present = {worker.pid for worker in (await status(endpoint, timeout=0.5)).workers}
    except UnavailableError:
        for worker in workers:
            worker.excuse()
        return False
    broker.seen()
    for worker in workers:
        if worker.pid in present:
            worker.seen()
        worker.revive()
    return all(worker.pid in present for worker in workers)
