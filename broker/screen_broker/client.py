"""The client: sends each turn's inputs in order, and brings the parts up to date again after any failure."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from types import TracebackType
from typing import Self

from screen_broker import wire
from screen_broker.errors import GraphError, StreamError, UnavailableError
from screen_broker.link import Link, no_broker
from screen_broker.security import Endpoint

PATIENCE_SECONDS = 10.0
"""How long a call waits for a missing part or a lost broker."""
MOST_DEATHS = 4
"""An input that this many workers died holding is taken for the cause."""
_REPLAYED = -1


class Client:
    def __init__(self, endpoint: Endpoint, patience: float = PATIENCE_SECONDS) -> None:
        self._link = Link(endpoint, wire.Hello(role="client"), self._handle)
        self._patience = patience
        self._turn_numbers = count()
        self._graph: wire.Ping | None = None
        self._news = asyncio.Event()
        self._credit = asyncio.Semaphore(wire.MOST_INPUTS)
        self._unanswered: dict[int, tuple[wire.Input, asyncio.Future[wire.Reply]]] = {}
        self._outgoing: list[wire.Input] = []
        self._outgoing_size = 0

    async def __aenter__(self) -> Self:
        self._running = asyncio.create_task(self._link.run(give_up=True))
        self._running.add_done_callback(lambda _: self._handle(None))
        try:
            while self._graph is None:
                await self._next_news()
        except BaseException:
            self._running.cancel()
            raise
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._running.cancel()
        await asyncio.gather(self._running, return_exceptions=True)

    def turn(self, stream: str, model: str | None, compact: Callable[[list[bytes]], list[bytes]] = list) -> "Turn":
        """`compact` may turn inputs into fewer that leave the parts in the same state."""
        return Turn(self, next(self._turn_numbers), stream, model, compact)

    async def ready(self, model: str | None = None) -> str:
        """Waits until every part has a worker with this model, or all with any one, and returns that model."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._patience):
                while not self._graph or (nearest := _nearest_model(self._graph, model))[1]:
                    await self._next_news()
                return nearest[0]
        if self._graph is None:
            raise no_broker(self._link.endpoint)
        wanted, missing = _nearest_model(self._graph, model)
        others = any(part in served for served in self._graph.models.values() for part in missing)
        raise UnavailableError(
            f"no worker{f' with the model {wanted}' * others} has served the part {', '.join(missing)} "
            f"for {self._patience:g} s; start one with `screen-slu worker {missing[0]}`"
        )

    async def send(self, given: wire.Input) -> asyncio.Future[wire.Reply]:
        """Waits for credit, and then sends the input with whatever else is sent in this turn of the event loop."""
        await self._credit.acquire()
        loop = asyncio.get_running_loop()
        reply: asyncio.Future[wire.Reply] = loop.create_future()
        self._unanswered[given.turn] = given, reply
        if self._graph is None:
            self._answer(wire.Reply(*given[:3], "reset"))
            return reply
        if not self._outgoing:
            loop.call_soon(self._flush)
        self._outgoing.append(given)
        self._outgoing_size += given.size
        if self._outgoing_size > wire.LARGEST_INPUT:
            self._flush()
        return reply

    def _flush(self) -> None:
        if self._outgoing:
            self._link.send(wire.Inputs(inputs=self._outgoing))
        self._outgoing, self._outgoing_size = [], 0

    async def _next_news(self) -> None:
        if self._running.done():
            cause = None if self._running.cancelled() else self._running.exception()
            raise cause or GraphError("the client is closed")
        await self._news.wait()

    def _handle(self, message: wire.FromBroker | None) -> None:
        if isinstance(message, wire.Replies):
            for reply in message.replies:
                self._answer(reply)
        elif message is None or isinstance(message, wire.Ping):
            if message is None:
                self._outgoing, self._outgoing_size = [], 0
                for given, _ in list(self._unanswered.values()):
                    self._answer(wire.Reply(*given[:3], "reset"))
            self._graph = message
            self._news.set()
            self._news = asyncio.Event()

    def _answer(self, reply: wire.Reply) -> None:
        given, future = self._unanswered.get(reply.turn, (None, None))
        if given and future and given[:3] == reply[:3]:
            del self._unanswered[reply.turn]
            self._credit.release()
            future.set_result(reply)


def _nearest_model(graph: wire.Ping, model: str | None) -> tuple[str, list[str]]:
    """The model that lacks the fewest parts, unless one is given, and the parts that it lacks."""
    candidates = [model] if model else list(graph.models) or [""]
    missing = {one: [part for part in graph.parts if part not in graph.models.get(one, ())] for one in candidates}
    return min(missing.items(), key=lambda pair: len(pair[1]))


class Turn:
    """One turn of one stream. It keeps the last checkpoint, and the inputs since."""

    def __init__(
        self, client: Client, number: int, stream: str, model: str | None, compact: Callable[[list[bytes]], list[bytes]]
    ) -> None:
        self._client, self._turn, self._stream, self._compact = client, number, stream, compact
        self.model = model
        self._epoch = self._number = self._deaths = 0
        self._states: list[bytes] = []
        self._log: list[bytes] = []
        self._to_replay: deque[bytes] | None = None
        """None while no epoch is open."""
        self._reply: asyncio.Future[wire.Reply] | None = None

    async def exchange(self, body: bytes, *, checkpoint: bool = False, last: bool = False) -> bytes:
        """Sends one input through the graph. After a cancellation or an UnavailableError, call again with the same."""
        while True:
            self._reply = self._reply or await self._send(body, checkpoint, last)
            reply = await asyncio.shield(self._reply)
            self._reply = None
            self._deaths += reply.outcome == "lost"
            if reply.outcome == "failed" or self._deaths == MOST_DEATHS:
                self._to_replay, self._deaths = None, 0
                self._number += 1
                raise StreamError(
                    f"stream {self._stream!r}: {reply.error or f'{MOST_DEATHS} workers died on one input'}"
                )
            if reply.outcome != "done":
                self._to_replay = None
            elif self._to_replay:
                self._to_replay.popleft()
            else:
                self._log.append(body)
                if reply.states:
                    self._states, self._log = reply.states, []
                self._number, self._deaths = self._number + 1, 0
                return reply.body

    async def _send(self, body: bytes, checkpoint: bool, last: bool) -> asyncio.Future[wire.Reply]:
        opening, to_replay = None, self._to_replay
        if to_replay is None:
            self.model = await self._client.ready(self.model)
            self._epoch += 1
            opening, to_replay = wire.Opening(self._stream, self.model, self._states), deque(self._compact(self._log))
        if to_replay:
            given = wire.Input(self._turn, self._epoch, _REPLAYED, to_replay[0], opening, alone=self._deaths > 1)
        else:
            given = wire.Input(self._turn, self._epoch, self._number, body, opening, checkpoint, last, self._deaths > 1)
        if given.size > wire.LARGEST_INPUT:
            raise StreamError(
                f"stream {self._stream!r}: an input has {given.size:,} bytes; the limit is {wire.LARGEST_INPUT:,}"
            )
        reply = await self._client.send(given)
        self._to_replay = to_replay
        return reply
