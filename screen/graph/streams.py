"""Live streams and sessions on the graph."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine, Iterator, Sequence
from typing import Any

from screen.calls import Dictated, Routing
from screen.dictation import Dictation
from screen.errors import InputError
from screen.formats import live
from screen.formats.results import Result
from screen.graph.remote import Connection, RemoteTurn
from screen.records import ErrorEvent, Event
from screen.transcript import Transcript
from screen.turns import Turn
from screen_broker.errors import StreamError
from screen_modules.messages import Hypotheses

AwaitedEvents = Coroutine[Any, Any, list[Event]]


class AsyncStream(Dictated[AwaitedEvents]):
    """One speaker's words as they come. Each call returns the events that it causes.

    A call takes its words even if it is cancelled or raises UnavailableError. Their events come with the next call.
    """

    def __init__(self, connection: Connection, who: Turn, ids: Iterator[int]) -> None:
        self._connection, self._who, self._ids = connection, who, ids
        self._dictation = Dictation(who.english)
        self._unsent: deque[Hypotheses] = deque()
        self._events: list[Event] = []
        self._lock = asyncio.Lock()
        self._start_turn()

    def take(self, result: Result) -> AwaitedEvents:
        self.accept(result)
        return self.flush()

    def accept(self, result: Result) -> None:
        self._unsent += self._dictation.take(result)

    async def flush(self) -> list[Event]:
        """Sends whatever an interrupted call left, and returns the events that are due."""
        async with self._lock:
            while self._unsent:
                try:
                    answer = await self._remote.answer(self._unsent[0])
                except StreamError:
                    if self._unsent.popleft().end:
                        self._start_turn()
                    raise
                self._events += self._transcript.events(answer)
                if self._unsent.popleft().end:
                    self._start_turn()
            events, self._events = self._events, []
            return events

    def _start_turn(self) -> None:
        self._remote = RemoteTurn(self._connection, self._who.stream)
        self._transcript = Transcript(self._who, self._ids)


class AsyncSession(Routing[AwaitedEvents, AsyncStream]):
    """A live recognizer's messages, analysed on the graph."""

    def __init__(
        self, listener: Callable[[Turn, Iterator[int]], AsyncStream], format_name: str | None, language: str | None
    ) -> None:
        super().__init__(listener, format_name, language)
        self._unsent: deque[AsyncStream] = deque()
        self._events: list[Event] = []
        self._lock = asyncio.Lock()

    async def answer(self, line: int, message: object) -> Sequence[Event | ErrorEvent]:
        """As `take`, but a bad message gets an event in place of an exception."""
        try:
            return await self.take(message)
        except (InputError, StreamError) as error:
            return [live.error_event(line, message, error)]

    def _deliver(self, routed: list[tuple[AsyncStream, Result]]) -> AwaitedEvents:
        for stream, result in routed:
            stream.accept(result)
            self._unsent.append(stream)
        return self._flush()

    async def _flush(self) -> list[Event]:
        async with self._lock:
            while self._unsent:
                self._events += await self._unsent[0].flush()
                self._unsent.popleft()
            events, self._events = self._events, []
            return events
