"""`feed`, which is `analyze` through the graph."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import chain
from pathlib import Path
from threading import Thread
from typing import Any

import click

from screen.cli.analyzing import emit
from screen.cli.networking import endpoint_options, run_until_stopped
from screen.cli.output import figure_or_records, output_options, printing
from screen.cli.sources import Sources, input_options
from screen.errors import InputError
from screen.formats import live
from screen.formats.json_values import live_values
from screen.graph.client import Client, at_once, connect
from screen.records import ErrorEvent
from screen.turns import Turn
from screen_broker.client import PATIENCE_SECONDS
from screen_broker.errors import StreamError
from screen_broker.security import Endpoint
from screen_modules.messages import Hypotheses

UNTIMED_WORD_SECONDS = 1 / 3


@click.command()
@input_options
@output_options
@endpoint_options
@click.option("--realtime", is_flag=True, help="Send each word when it was said, or three a second if it has no time.")
@click.option("--patience", default=PATIENCE_SECONDS, metavar="SECONDS", help="How long to wait for a missing part.")
@click.option(
    "--live", "is_live", is_flag=True, help="As `stream`: pass on each message of standard input, and print its events."
)
def feed(
    endpoint: Endpoint,
    to: str | None,
    output: Path | None,
    realtime: bool,
    patience: float,
    is_live: bool,
    **inputs: Any,
) -> None:
    """Analyse files through a running graph."""
    if is_live and (
        inputs["files"] not in ((), ("-",)) or inputs["format_name"] not in (None, *live.READERS) or to or output
    ):
        raise click.UsageError("--live reads a live recognizer's messages from standard input, and prints events")
    sources = None if is_live else Sources(**inputs)

    async def run() -> None:
        async with connect(endpoint.address, keys=endpoint.keys, patience=patience) as client:
            if sources is None:
                await _pass_on_live(client, inputs["format_name"])
                return
            with printing(to, output, sources, figure_or_records(output)) as show:
                async for utterance in client.utterances(
                    sources, _Clock().pace if realtime else at_once, not sources.typed
                ):
                    show(utterance)
                    if realtime:
                        sys.stdout.flush()

    if not run_until_stopped(run()):
        raise click.Abort


async def _pass_on_live(client: Client, format_name: str | None) -> None:
    session, loop = client.session(format_name), asyncio.get_running_loop()
    messages: asyncio.Queue[tuple[int, object] | None] = asyncio.Queue(maxsize=64)

    def read() -> None:
        # Its own handle, because Python cannot exit while a thread waits on sys.stdin.
        with open(0, "rb", closefd=False) as source, suppress(RuntimeError, CancelledError):
            for message in chain(live_values(source), [None]):
                asyncio.run_coroutine_threadsafe(messages.put(message), loop).result()

    Thread(target=read, daemon=True).start()
    while numbered := await messages.get():
        line, message = numbered
        try:
            emit(await session.take(message))
        except (InputError, StreamError) as error:
            emit([ErrorEvent("error", live.stream_of(message), line, str(error))])
    emit(await session.end())


class _Clock:
    """Plays turns by their words' times, which count from the earliest start of the first turn."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._origin: float | None = None
        self._latest = 0.0

    def pace(self, turn: Turn) -> AsyncIterator[Hypotheses]:
        return self._play([(self._due(message), message) for message in turn.hypotheses(size=1)])

    def _due(self, message: Hypotheses) -> float:
        heard = [arc.acoustics for arc in message.arcs] if message.arcs else message.acoustics or []
        times = [time for start, end, _ in heard for time in (start, end) if time is not None]
        if times and self._origin is None:
            self._origin = min(times) - self._latest
        due = max(times) - (self._origin or 0) if times else self._latest + UNTIMED_WORD_SECONDS * len(message.words)
        self._latest = max(self._latest, due)
        return due

    async def _play(self, schedule: list[tuple[float, Hypotheses]]) -> AsyncIterator[Hypotheses]:
        for due, message in schedule:
            await asyncio.sleep(self._began + due - time.monotonic())
            yield message
