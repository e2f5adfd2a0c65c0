"""The graph in this process, with a tap: what a client takes for a broker when there is none."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count

from screen.graph.service import PartService
from screen_broker.errors import StreamError
from screen_broker.wire import Hop

_LONG_BODY = 400
"""In bytes."""


class LocalGraph:
    def __init__(self, services: Sequence[PartService], tap: Callable[[Sequence[Hop]], None]) -> None:
        self.services, self.tap, self._turn_numbers = services, tap, count()
        self.words: Counter[str] = Counter()

    def turn(self, stream: str, compact: object = None) -> "LocalTurn":
        return LocalTurn(self, next(self._turn_numbers), stream)


class LocalTurn:
    def __init__(self, graph: LocalGraph, number: int, stream: str) -> None:
        self._graph, self._number, self._stream, self._inputs = graph, number, stream, count()
        self._states = [service.initial for service in graph.services]

    async def exchange(self, body: bytes, *, checkpoint: bool = False, last: bool = False) -> bytes:
        # A long text goes piece by piece, and before each the other connections get time for a whole answer.
        await asyncio.sleep(0.001 if len(body) > _LONG_BODY else 0)
        about = time.time(), "local", self._number, self._stream, next(self._inputs)
        states, hops = [], []
        for service, state in zip(self._graph.services, self._states, strict=True):
            try:
                ((state, body),) = service.process([state], [body])
            except Exception as error:
                raise StreamError(f"stream {self._stream!r}: part {service.part}: {error!r}") from error
            states.append(state)
            hops.append(Hop(*about, service.part, body))
        self._states = states
        self._graph.tap(hops)
        return body
