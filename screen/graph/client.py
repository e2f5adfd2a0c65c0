"""The Analyzer's calls, awaited, on the worker graph."""

import asyncio
import os
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from typing import Protocol

from screen.dictation import END, Dictation, Spoken, pushed, updated
from screen.errors import InputError
from screen.formats import live, reading
from screen.formats.results import Result
from screen.graph import codec
from screen.records import ErrorEvent, Event, Utterance
from screen.switchboard import Switchboard
from screen.transcript import Transcript
from screen.turns import DEFAULT_STREAM, Turn, declared, in_pieces, is_english, until_error
from screen_broker import client as broker_client
from screen_broker.client import PATIENCE_SECONDS
from screen_broker.errors import StreamError
from screen_broker.security import DEFAULT_ADDRESS, Endpoint
from screen_modules.messages import Framed, Hypotheses

CHECKPOINT_WORDS = 48
"""After this many words or inputs the parts hand over their states, which bounds the work of a recovery."""
READ_AHEAD_WORDS = 2048
_ARCS_A_WORD = 16

Pace = Callable[[Turn], AsyncIterator[Hypotheses]]
"""Gives a turn's messages, each when it is due."""


class Exchange(Protocol):
    model: str | None

    async def exchange(self, body: bytes, *, checkpoint: bool = False, last: bool = False) -> bytes: ...


class Connection(Protocol):
    """A way to the parts: the broker's client, or a stand-in for it."""

    def turn(self, stream: str, model: str | None, compact: Callable[[list[bytes]], list[bytes]]) -> Exchange: ...


@asynccontextmanager
async def connect(
    address: str = DEFAULT_ADDRESS, *, keys: str | os.PathLike[str] | None = None, patience: float = PATIENCE_SECONDS
) -> AsyncIterator["Client"]:
    """`keys` is a folder made by `screen-slu keys`. A call waits `patience` seconds for a missing part or broker."""
    async with broker_client.Client(Endpoint(address, Path(keys) if keys else None), patience) as connection:
        yield Client(connection)


async def at_once(turn: Turn) -> AsyncIterator[Hypotheses]:
    for message in turn.hypotheses():
        yield message


class Client:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def analyze(self, text: str, *, language: str | None = None) -> Utterance:
        (utterance,) = [utterance async for utterance in self._analyze(Turn.of_text(text, language), at_once)]
        return utterance

    async def clean(self, text: str, *, language: str | None = None) -> str:
        return (await self.analyze(text, language=language)).clean

    def pipe(self, texts: Iterable[str], *, language: str | None = None) -> AsyncIterator[Utterance]:
        """One utterance for each text, in order. Many texts are under way at a time."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes several texts; for one, call analyze()")
        return self.utterances(Turn.of_text(text, language) for text in texts)

    def read(
        self,
        file: str | os.PathLike[str],
        format: str | None = None,
        encoding: str = "utf-8",
        *,
        language: str | None = None,
    ) -> AsyncIterator[Utterance]:
        return self.utterances(turn.in_language(language) for turn in reading.read(file, format, encoding))

    def stream(
        self, name: str = DEFAULT_STREAM, *, speaker: str | None = None, language: str | None = None
    ) -> "AsyncStream":
        return AsyncStream(self._connection, Turn([], stream=name, speaker=speaker).in_language(language), count())

    def session(self, format: str | None = None, *, language: str | None = None) -> "AsyncSession":
        return AsyncSession(self._connection, format, language)

    async def utterances(
        self, turns: Iterable[Turn], pace: Pace = at_once, read_ahead: bool = True
    ) -> AsyncIterator[Utterance]:
        """The utterances of whole turns, in order."""
        running: deque[tuple[int, asyncio.Task[None], asyncio.Queue[Utterance | None]]] = deque()
        size = 0
        errors: list[Exception] = []

        async def analyze(turn: Turn, results: asyncio.Queue[Utterance | None]) -> None:
            try:
                async for utterance in self._analyze(turn, pace):
                    results.put_nowait(utterance)
            finally:
                results.put_nowait(None)

        async def drain(down_to: int) -> AsyncIterator[Utterance]:
            nonlocal size
            while size > down_to:
                weight, task, results = running[0]
                while utterance := await results.get():
                    yield utterance
                await task
                running.popleft()
                size -= weight

        try:
            for turn in until_error(turns, errors):
                weight, results = turn.load, asyncio.Queue[Utterance | None]()
                running.append((weight, asyncio.create_task(analyze(turn, results)), results))
                size += weight
                async for utterance in drain(READ_AHEAD_WORDS * read_ahead):
                    yield utterance
            async for utterance in drain(0):
                yield utterance
            for error in errors:
                raise error
        finally:
            for _, task, _ in running:
                task.cancel()
            await asyncio.gather(*(task for _, task, _ in running), return_exceptions=True)

    async def _analyze(self, turn: Turn, pace: Pace) -> AsyncIterator[Utterance]:
        transcript, remote = Transcript(turn), _RemoteTurn(self._connection, turn.stream, None)
        async for message in pace(turn):
            for utterance in transcript.utterances(await remote.answer(message)):
                yield utterance


class AsyncStream:
    """One speaker's words as they come. Each call returns the events that it causes.

    A call takes its words even if it is cancelled or raises UnavailableError. Their events come with the next call.
    """

    def __init__(self, connection: Connection, who: Turn, ids: Iterator[int]) -> None:
        self._connection, self._who, self._ids = connection, who, ids
        self._dictation = Dictation(who.english)
        self._unsent: deque[Hypotheses] = deque()
        self._events: list[Event] = []
        self._lock = asyncio.Lock()
        self._start_turn(model=None)

    async def push(
        self, word: str, start: float | None = None, end: float | None = None, confidence: float | None = None
    ) -> list[Event]:
        """Adds one fixed word, in place of any draft."""
        return await self.take(pushed(word, (start, end, confidence)))

    async def update(self, words: Spoken, final: bool = False) -> list[Event]:
        """Sets the recognizer's draft of what follows the fixed words. `final` fixes it."""
        return await self.take(updated(words, final))

    async def end(self) -> list[Event]:
        """Ends the turn: fixes any draft and commits every word. The stream can go on with a new turn."""
        return await self.take(END)

    async def take(self, result: Result) -> list[Event]:
        self.accept(result)
        return await self.flush()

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
                        self._start_turn(self._remote.model)
                    raise
                self._events += self._transcript.events(answer)
                if self._unsent.popleft().end:
                    self._start_turn(self._remote.model)
            events, self._events = self._events, []
            return events

    def _start_turn(self, model: str | None) -> None:
        self._remote = _RemoteTurn(self._connection, self._who.stream, model)
        self._transcript = Transcript(self._who, self._ids)


class AsyncSession:
    """Takes a live recognizer's messages as it sends them, and keeps their streams, channels and speakers apart."""

    def __init__(self, connection: Connection, format_name: str | None, language: str | None) -> None:
        self._format, english = format_name, is_english(language)
        ids: dict[str, Iterator[int]] = defaultdict(count)
        self._switchboard = Switchboard(
            lambda name, speaker: AsyncStream(
                connection, Turn([], stream=name, speaker=speaker, english=english), ids[name]
            )
        )
        self._unsent: deque[AsyncStream] = deque()
        self._events: list[Event] = []
        self._lock = asyncio.Lock()

    async def take(self, message: object) -> list[Event]:
        """`message` is a JSON object, as text or parsed."""
        return await self._send(
            [pair for result in live.results_of(message, self._format) for pair in self._switchboard.route(result)]
        )

    async def answer(self, line: int, message: object) -> Sequence[Event | ErrorEvent]:
        """As `take`, but a bad message gets an event in place of an exception."""
        try:
            return await self.take(message)
        except (InputError, StreamError) as error:
            return [live.error_event(line, message, error)]

    async def end(self) -> list[Event]:
        """Ends every open turn."""
        return await self._send(list(self._switchboard.hang_up()))

    async def _send(self, routed: list[tuple[AsyncStream, Result]]) -> list[Event]:
        for stream, result in routed:
            stream.accept(result)
            self._unsent.append(stream)
        async with self._lock:
            while self._unsent:
                self._events += await self._unsent[0].flush()
                self._unsent.popleft()
            events, self._events = self._events, []
            return events


class _RemoteTurn:
    def __init__(self, connection: Connection, stream: str, model: str | None) -> None:
        self._turn = connection.turn(stream, model, _compacted)
        self._since_checkpoint = 0

    @property
    def model(self) -> str | None:
        return self._turn.model

    async def answer(self, message: Hypotheses) -> Framed:
        words = len(message.arcs) // _ARCS_A_WORD if message.arcs else len(message.words) * (not message.draft)
        load = self._since_checkpoint + max(words, 1)
        checkpoint = load >= CHECKPOINT_WORDS and not message.end
        body = await self._turn.exchange(codec.pack(message), checkpoint=checkpoint, last=message.end)
        self._since_checkpoint = 0 if checkpoint else load
        return codec.unpack(body, Framed)


def _compacted(bodies: list[bytes]) -> list[bytes]:
    """The fixed words in one message, and the last draft in another: labels do not depend on how words arrive."""
    messages = [codec.unpack(body, Hypotheses) for body in bodies]
    if not messages or any(message.arcs for message in messages):
        return bodies
    fixed = Turn([]).saying([message for message in messages if not message.draft])
    pieces = declared(in_pieces(fixed.words, fixed.acoustics), messages[-1].english)
    return [*map(codec.pack, pieces), *bodies[-1:] * messages[-1].draft]
