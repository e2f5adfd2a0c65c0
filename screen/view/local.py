"""The graph in this process, with a tap: what a client takes for a broker when there is none."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count

from screen.graph.service import PartService
from screen_broker.wire import Hop


class LocalGraph:
    def __init__(self, services: Sequence[PartService], tap: Callable[[Sequence[Hop]], None]) -> None:
        self.services, self.tap, self._turn_numbers = services, tap, count()
        self.words: Counter[str] = Counter()

    def turn(self, stream: str, compact: object = None) -> "LocalTurn":
        return LocalTurn(self, next(self._turn_numbers), stream)


class LocalTurn:
    def __init__(self, graph: LocalGraph, number: int, stream: str) -> None:
        self._graph, self._who, self._inputs = graph, ("local", number, stream), count()
        self._states = [service.initial for service in graph.services]

    async def exchange(self, body: bytes, *, checkpoint: bool = False, last: bool = False) -> bytes:
        # A long text takes its turn with the other connections, piece by piece.
        await asyncio.sleep(0)
        about = time.time(), *self._who, next(self._inputs)
        hops = []
        for index, service in enumerate(self._graph.services):
            ((self._states[index], body),) = service.process([self._states[index]], [body])
            hops.append(Hop(*about, service.part, body))
        self._graph.tap(hops)
        return body
