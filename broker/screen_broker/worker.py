"""The worker loop: serves one part of the graph, and holds each route's state in it."""

import logging
import os
from collections.abc import Callable, Sequence
from socket import gethostname
from typing import Any, Protocol

from screen_broker import wire
from screen_broker.link import Link
from screen_broker.security import Endpoint

_log = logging.getLogger(__name__)


class Service(Protocol):
    """A part as the worker loop sees it: bytes in, bytes out, and states that it never changes in place."""

    part: str
    model: str
    initial: Any

    def process(self, states: Sequence[Any], bodies: Sequence[bytes]) -> Sequence[tuple[Any, bytes]]: ...

    def save(self, state: Any) -> bytes: ...

    def load(self, saved: bytes) -> Any: ...


class Worker:
    def __init__(self, endpoint: Endpoint, service: Service, alive: Callable[[], None] = lambda: None) -> None:
        """`alive` is called at every heartbeat, and at every attempt to reach the broker."""
        self._service, self._alive = service, alive
        self._states: dict[int, Any] = {}
        hello = wire.Hello(role="worker", part=service.part, model=service.model, host=gethostname(), pid=os.getpid())
        self._link = Link(endpoint, hello, self._handle)
        self._joined: bool | None = None

    async def run(self, give_up: bool = False) -> None:
        await self._link.run(give_up)

    def _handle(self, message: wire.FromBroker | None) -> None:
        if isinstance(message, wire.Jobs):
            for route in message.closed:
                self._states.pop(route, None)
            if message.jobs:
                self._link.send(wire.Results(results=self._results(message.jobs)))
            return
        self._alive()
        if message is None:
            self._states.clear()
        if self._joined != (joined := message is not None):
            self._joined = joined
            news = "%s joined the broker at %s" if joined else "%s is waiting for the broker at %s"
            _log.info(news, self._service.part, self._link.endpoint.address)

    def _results(self, jobs: list[wire.Job]) -> list[wire.JobResult]:
        service = self._service
        try:
            states = [
                service.load(job.state) if job.state else self._states.get(job.route, service.initial) for job in jobs
            ]
            answers = service.process(states, [job.body for job in jobs])
            results = [
                wire.JobResult(job.route, body, service.save(state) if job.checkpoint else None)
                for job, (state, body) in zip(jobs, answers, strict=True)
            ]
        except Exception as error:
            if len(jobs) > 1:
                return [result for job in jobs for result in self._results([job])]
            # The error's text may quote the speaker, so only the stream's owner gets it.
            _log.warning("%s failed one stream with %s", service.part, type(error).__name__)
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
            return [wire.JobResult(jobs[0].route, b"", error=wire.sendable(cause))]
        for job, (state, _) in zip(jobs, answers, strict=True):
            if job.last:
                self._states.pop(job.route, None)
            else:
                self._states[job.route] = state
        return results
