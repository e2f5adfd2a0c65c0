"""The Analyzer's calls, awaited, on the worker graph."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Sequence
from contextlib import aclosing, asynccontextmanager
from datetime import datetime
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Literal

from screen.graph.remote import Connection, RemoteTurn, count_words
from screen.graph.streams import AsyncSession, AsyncStream
from screen.input import lines
from screen.input.dialogue import Dialogue
from screen.input.live import LiveInput
from screen.input.readers import reading
from screen.input.results import situation_of
from screen.input.turns import DEFAULT_STREAM, Turn, of_texts, until_error
from screen.output import forms
from screen.output.transcript import Transcript
from screen.records import Utterance
from screen_broker.client import PATIENCE_SECONDS, BrokerClient
from screen_broker.security import DEFAULT_ADDRESS, Endpoint
from screen_modules.messages import Hypotheses

READ_AHEAD_WORDS = 2048

Pace = Callable[[Turn], AsyncIterator[Hypotheses]]
"""Gives a turn's messages, each when it is due."""


@asynccontextmanager
async def connect(
    address: str = DEFAULT_ADDRESS,
    *,
    keys: str | PathLike[str] | Literal[False] | None = None,
    patience: float = PATIENCE_SECONDS,
) -> AsyncIterator["Client"]:
    """`keys` is a folder made by `screen-slu keys`, if not the user's own; False is for a graph with `--no-keys`.

    A call waits `patience` seconds for a missing part or broker.
    """
    folder = Path(keys) if keys else None
    async with BrokerClient(Endpoint(address, False if keys is False else folder), patience) as connection:
        yield Client(connection)


async def at_once(turn: Turn) -> AsyncIterator[Hypotheses]:
    for message in turn.hypotheses():
        yield message


class Client:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def analyze(
        self, text: str, *, language: str | None = None, asked: Sequence[str] = (), now: datetime | str | None = None
    ) -> Utterance:
        turn = Turn.of_text(text, language, situation_of(asked, now))
        (utterance,) = [utterance async for utterance in self._analyze(turn, at_once)]
        return utterance

    async def clean(self, text: str, *, language: str | None = None) -> str:
        return (await self.analyze(text, language=language)).clean

    def pipe(self, texts: Iterable[str], *, language: str | None = None) -> AsyncIterator[Utterance]:
        return self._apart(of_texts(texts, language))

    def read(
        self,
        file: str | PathLike[str],
        format: str | None = None,
        encoding: str = "utf-8",
        *,
        language: str | None = None,
    ) -> AsyncIterator[Utterance]:
        return self.utterances(reading.read(file, format, encoding, language))

    def stream(
        self, name: str = DEFAULT_STREAM, *, speaker: str | None = None, language: str | None = None
    ) -> AsyncStream:
        return AsyncStream(self._connection, Turn([], stream=name, speaker=speaker).in_language(language), Dialogue())

    def session(self, format: str | None = None, *, language: str | None = None) -> AsyncSession:
        return AsyncSession(LiveInput(partial(AsyncStream, self._connection), format, language))

    async def utterances(
        self, turns: Iterable[Turn], pace: Pace = at_once, read_ahead: bool = True
    ) -> AsyncIterator[Utterance]:
        """Of a conversation, in which each speaker fills one form."""
        filled = forms.Forms().filled
        async with aclosing(self._apart(turns, pace, read_ahead)) as utterances:
            async for utterance in utterances:
                yield filled(utterance)

    async def _apart(
        self, turns: Iterable[Turn], pace: Pace = at_once, read_ahead: bool = True
    ) -> AsyncGenerator[Utterance, None]:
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
        own_lines = lines.apart(turn)
        if len(own_lines) > 1:
            yield lines.together([utterance async for utterance in self._apart(own_lines, pace)])
            return
        transcript, remote = Transcript(turn), RemoteTurn(self._connection, turn)
        async for message in pace(turn):
            for utterance in transcript.utterances(await remote.answer(message)):
                count_words(self._connection, utterance)
                yield utterance
