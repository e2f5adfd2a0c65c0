"""The client: sends each turn's inputs in order, and brings the parts up to date again after any failure."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from types import TracebackType
from typing import Self
from weakref import WeakSet

from screen_broker import wire
from screen_broker.errors import GraphError, StreamError, UnavailableError
from screen_broker.link import Link, no_broker
from screen_broker.security import Endpoint

PATIENCE_SECONDS = 10.0
"""How long a call waits for a missing part or a lost broker."""
MOST_DEATHS = 4
"""An input that this many workers died holding is taken for the cause."""
_REPLAYED = -1


class _Sent:
    """An input on its way. Its reply is kept, even if whoever waits for it is cancelled."""

    __slots__ = ("_waiter", "given", "reply")

    def __init__(self, given: wire.Input) -> None:
        self.given = given
        self.reply: wire.Reply | None = None
        self._waiter: asyncio.Future[wire.Reply] | None = None

    def answer(self, reply: wire.Reply) -> None:
        self.reply = reply
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(reply)

    def reset(self) -> None:
        self.answer(wire.Reply(*self.given[:3], "reset"))

    def awaited(self) -> asyncio.Future[wire.Reply]:
        self._waiter = asyncio.get_running_loop().create_future()
        return self._waiter


class BrokerClient:
    def __init__(self, endpoint: Endpoint, patience: float = PATIENCE_SECONDS) -> None:
        self._link = Link(endpoint, wire.Hello(role="client"), self._handle, self._pong)
        self._patience = patience
        self._turn_numbers = count()
        self._graph: wire.Ping | None = None
        self._news = asyncio.Event()
        self._unsent: deque[_Sent] = deque()
        self._unanswered: dict[int, _Sent] = {}
        self._flush_is_due = False
        self.open_turns: WeakSet[RecoverableTurn] = WeakSet()
        self.words: Counter[str] = Counter()
        """For the broker's metrics: the words that the application has finished since the last pong, by label."""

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

    def turn(self, stream: str, compact: Callable[[list[bytes]], list[bytes]] = list) -> "RecoverableTurn":
        """`compact` may turn inputs into fewer that leave the parts in the same state."""
        return RecoverableTurn(self, next(self._turn_numbers), stream, compact)

    async def ready(self, model: str | None = None) -> str:
        """Waits until every part has a worker with this model, or all with any one. Returns the newest such model."""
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

    def send(self, given: wire.Input) -> _Sent:
        """Once there is credit, sends the input with whatever else is sent in that turn of the event loop."""
        sent = _Sent(given)
        if self._graph is None:
            sent.reset()
        else:
            self._unsent.append(sent)
            self._flush_soon()
        return sent

    def _flush_soon(self) -> None:
        if self._unsent and not self._flush_is_due:
            self._flush_is_due = True
            self._running.get_loop().call_soon(self._flush)

    def _flush(self) -> None:
        self._flush_is_due = False
        while self._unsent and len(self._unanswered) < wire.MOST_INPUTS:
            inputs, size = [], 0
            while self._unsent and len(self._unanswered) < wire.MOST_INPUTS and size <= wire.LARGEST_INPUT:
                sent = self._unsent.popleft()
                self._unanswered[sent.given.turn] = sent
                inputs.append(sent.given)
                size += sent.given.size
            self._link.send(wire.Inputs(inputs=inputs))

    def _pong(self) -> wire.Pong:
        words = dict(self.words)
        self.words.clear()
        return wire.Pong(open_turns=Counter([turn.model for turn in self.open_turns]), words=words)

    async def _next_news(self) -> None:
        if self._running.done():
            cause = None if self._running.cancelled() else self._running.exception()
            raise cause or GraphError("the client is closed")
        await self._news.wait()

    def _handle(self, message: wire.FromBroker | None) -> None:
        if isinstance(message, wire.Replies):
            for reply in message.replies:
                if (sent := self._unanswered.get(reply.turn)) and sent.given[:3] == reply[:3]:
                    self._unanswered.pop(reply.turn).answer(reply)
            self._flush_soon()
        elif message is None or isinstance(message, wire.Ping):
            if message is None:
                for sent in (*self._unanswered.values(), *self._unsent):
                    sent.reset()
                self._unanswered.clear()
                self._unsent.clear()
            self._graph = message
            self._news.set()
            self._news = asyncio.Event()


def _nearest_model(graph: wire.Ping, model: str | None) -> tuple[str, list[str]]:
    """The newest model that lacks the fewest parts, unless one is given, and the parts that it lacks."""
    candidates = [model] if model else list(graph.models) or [""]
    missing = {one: [part for part in graph.parts if part not in graph.models.get(one, ())] for one in candidates}
    return min(missing.items(), key=lambda pair: len(pair[1]))


class RecoverableTurn:
    """One turn of one stream. It keeps the last checkpoint, and the inputs since."""

    def __init__(
        self, client: BrokerClient, number: int, stream: str, compact: Callable[[list[bytes]], list[bytes]]
    ) -> None:
        self._client, self._turn, self._compact = client, number, compact
        # A name that the wire cannot carry would fail the whole message, with the other streams' inputs in it.
        self._stream = wire.sendable(str(stream))
        self.model = ""
        self._epoch = self._number = self._deaths = 0
        self._states: list[bytes] = []
        self._log: list[bytes] = []
        self._to_replay: deque[bytes] | None = None
        """None while no epoch is open."""
        self._sent: _Sent | None = None

    async def exchange(self, body: bytes, *, checkpoint: bool = False, last: bool = False) -> bytes:
        """Sends one input through the graph. After a cancellation or an UnavailableError, call again with the same."""
        while True:
            self._sent = self._sent or await self._send(body, checkpoint, last)
            reply = self._sent.reply or await self._sent.awaited()
            self._sent = None
            self._deaths += reply.outcome == "lost"
            if reply.outcome == "failed" or self._deaths == MOST_DEATHS:
                self._to_replay = None
                self._next_input(last)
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
                self._next_input(last)
                return reply.body

    def _next_input(self, ended: bool) -> None:
        self._number, self._deaths = self._number + 1, 0
        if ended:
            self._client.open_turns.discard(self)

    async def _send(self, body: bytes, checkpoint: bool, last: bool) -> _Sent:
        opening, to_replay = None, self._to_replay
        if to_replay is None:
            # Until its first answer, a turn is free to take the newest model.
            self.model = await self._client.ready(self.model if self._log or self._states else None)
            self._client.open_turns.add(self)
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
        self._to_replay = to_replay
        return self._client.send(given)
