"""`feed`, which is `analyze` through the graph."""

import asyncio
import sys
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
from screen.formats import live
from screen.formats.json_values import live_values
from screen.graph.client import Client, at_once, connect
from screen.pacing import Clock
from screen_broker.client import PATIENCE_SECONDS
from screen_broker.security import Endpoint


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
                await _pass_on_live(client, inputs["format_name"], inputs["language"])
                return
            with printing(to, output, sources, figure_or_records(output)) as show:
                async for utterance in client.utterances(
                    sources, Clock().pace if realtime else at_once, not sources.typed
                ):
                    show(utterance)
                    if realtime:
                        sys.stdout.flush()

    if not run_until_stopped(run()):
        raise click.Abort


async def _pass_on_live(client: Client, format_name: str | None, language: str | None) -> None:
    session, loop = client.session(format_name, language=language), asyncio.get_running_loop()
    messages: asyncio.Queue[tuple[int, object] | None] = asyncio.Queue(maxsize=64)

    def read() -> None:
        # Its own handle, because Python cannot exit while a thread waits on sys.stdin.
        with open(0, "rb", closefd=False) as source, suppress(RuntimeError, CancelledError):
            for message in chain(live_values(source), [None]):
                asyncio.run_coroutine_threadsafe(messages.put(message), loop).result()

    Thread(target=read, daemon=True).start()
    while numbered := await messages.get():
        emit(await session.answer(*numbered))
    emit(await session.end())
