"""`feed`, which is `analyze` through the graph."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from typing import Any

import click

from screen.cli.files import Sources, input_options, printing, to_option
from screen.cli.networking import endpoint_options, run_until_stopped
from screen.graph.client import at_once, connect
from screen.turns import Turn
from screen_broker.client import PATIENCE_SECONDS
from screen_broker.security import Endpoint
from screen_modules.messages import Hypotheses

UNTIMED_WORD_SECONDS = 1 / 3


@click.command()
@input_options
@to_option
@endpoint_options
@click.option("--realtime", is_flag=True, help="Send each word when it was said, or three a second if it has no time.")
@click.option("--patience", default=PATIENCE_SECONDS, metavar="SECONDS", help="How long to wait for a missing part.")
def feed(endpoint: Endpoint, to: str, realtime: bool, patience: float, **inputs: Any) -> None:
    """Analyse files through a running graph."""
    sources = Sources(**inputs)

    async def run() -> None:
        async with connect(endpoint.address, keys=endpoint.keys, patience=patience) as client:
            with printing(to, sources) as show:
                async for utterance in client.utterances(
                    sources, _Clock().pace if realtime else at_once, read_ahead=not sources.typed
                ):
                    show(utterance)
                    if realtime:
                        sys.stdout.flush()

    if not run_until_stopped(run()):
        raise click.Abort


class _Clock:
    """Plays turns by their words' times, which count from the earliest start of the first turn."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._origin: float | None = None
        self._latest = 0.0

    def pace(self, turn: Turn) -> AsyncIterator[Hypotheses]:
        times = []
        for index in range(max(len(turn.words), 1)):
            start, end, _ = turn.acoustics[index] if turn.acoustics else (None, None, None)
            said = start if end is None else end
            if said is not None and self._origin is None:
                self._origin = (said if start is None else start) - self._latest
            times.append(self._latest + UNTIMED_WORD_SECONDS if said is None else said - (self._origin or 0))
            self._latest = max(self._latest, times[-1])
        return self._play(turn, times)

    async def _play(self, turn: Turn, times: list[float]) -> AsyncIterator[Hypotheses]:
        for message, due in zip(turn.hypotheses(size=1), times, strict=True):
            await asyncio.sleep(self._began + due - time.monotonic())
            yield message
