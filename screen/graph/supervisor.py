"""Runs the broker and one worker for each part as child processes, and replaces any that dies or freezes."""

import asyncio
import logging
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from screen_broker.errors import GraphError, UnavailableError
from screen_broker.link import status
from screen_broker.security import Endpoint

LISTENING = "listening on "
_STARTING_SECONDS = 30.0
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
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        self._deadline = time.monotonic() + _STARTING_SECONDS
        self._failed_starts += 1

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
        with self.process:
            try:
                self.process.wait(grace)
            except subprocess.TimeoutExpired:
                self.process.kill()


async def supervise(
    endpoint: Endpoint,
    parts: Sequence[str],
    options: Sequence[str],
    for_workers: Sequence[str],
    ready: Callable[[str], None],
) -> None:
    """Runs until it is cancelled. `options` go to every child, and `ready` is told the address once all have joined."""
    broker = _Child("broker", ["broker", *options, "--address", endpoint.address])
    workers: list[_Child] = []
    try:
        assert broker.process.stdout is not None
        said = (await asyncio.to_thread(broker.process.stdout.readline)).strip()
        if not said.startswith(LISTENING):
            raise GraphError(said or "the broker did not start")
        address = said.removeprefix(LISTENING)
        broker.arguments = ["broker", *options, "--address", address]
        inward = replace(endpoint, address=address.replace("0.0.0.0", "127.0.0.1").replace("[::]", "[::1]"))
        for part in parts:
            workers.append(
                _Child(f"{part} worker", ["worker", part, *options, "--address", inward.address, *for_workers])
            )
        while not await _look_after(broker, workers, inward):
            await asyncio.sleep(0.05)
        ready(address)
        while True:
            await asyncio.sleep(0.5)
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
        if worker.process.pid in present:
            worker.seen()
        worker.revive()
    return all(worker.process.pid in present for worker in workers)
