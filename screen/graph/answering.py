"""As `screen.answering`, on the graph. It raises only when the graph itself is out of reach."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from screen.answering import failed, unreadable
from screen.graph.streams import AsyncSession, AsyncStream
from screen.input.results import Result
from screen.records import Record
from screen_broker.errors import GraphError, StreamError

Made = TypeVar("Made")
Answers = AsyncIterator[Sequence[Record]]

_LONG_MESSAGE = 20_000
"""In characters. Reading a longer one on the event loop would hold up the other connections."""


async def answer(session: AsyncSession, line: int, message: object) -> Answers:
    is_long = isinstance(message, str) and len(message) > _LONG_MESSAGE
    try:
        routed = await _call(partial(session.input.route, message), in_thread=is_long)
    except Exception as error:
        yield [await _call(partial(unreadable, line, message, error), in_thread=is_long)]
    else:
        async for events in _delivered(routed, line, is_long):
            yield events


def end(session: AsyncSession, line: int) -> Answers:
    """Ends every open turn."""
    return _delivered(session.input.hang_up(), line, is_long=False)


async def abandon(session: AsyncSession) -> None:
    """Ends the turns of a caller who has left. One that is in the middle of a long message is left to expire."""
    with suppress(GraphError):
        for stream, result in session.input.hang_up():
            if not stream.is_behind:
                await stream.take(result)


async def _delivered(routed: list[tuple[AsyncStream, Result]], line: int, is_long: bool) -> Answers:
    for stream, result in routed:
        try:
            await _call(partial(stream.accept, result), in_thread=is_long)
        except Exception as error:
            yield [failed(line, result, error)]
        while stream.is_behind:
            try:
                yield await stream.step()
            except StreamError as error:
                yield [failed(line, result, error)]


async def _call(function: Callable[[], Made], in_thread: bool) -> Made:
    return await asyncio.to_thread(function) if in_thread else function()
