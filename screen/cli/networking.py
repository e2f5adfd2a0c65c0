"""What the commands that use sockets share: the broker's address, and stopping cleanly."""

import asyncio
import os
import signal
from collections.abc import Callable, Coroutine
from functools import wraps
from pathlib import Path
from threading import Thread
from typing import Any

import click

from screen_broker.security import DEFAULT_ADDRESS, Endpoint, Keys


def keys_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `keys`, as an Endpoint takes them."""

    @click.option(
        "--keys", type=Path, envvar="SCREEN_KEYS", metavar="FOLDER", help="The graph's keys. On loopback, your own."
    )
    @click.option("--no-keys", is_flag=True, envvar="SCREEN_NO_KEYS", help="Be open to every user of this machine.")
    @wraps(command)
    def with_keys(keys: Path | None, no_keys: bool, **options: Any) -> None:
        if keys and no_keys:
            raise click.UsageError("give --keys or --no-keys, and not both")
        command(keys=False if no_keys else keys, **options)

    return with_keys


def endpoint_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command an `endpoint`."""

    @click.option("--address", default=DEFAULT_ADDRESS, envvar="SCREEN_ADDRESS", help="The broker's address.")
    @keys_options
    @wraps(command)
    def with_endpoint(address: str, keys: Keys, **options: Any) -> None:
        command(endpoint=Endpoint(address, keys), **options)

    return with_endpoint


def on_stop(stop: Callable[[], object], child: bool = False) -> None:
    """Calls `stop` at Ctrl-C or SIGTERM, and in a child of `up` when its standard input closes."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())

    def watch_parent() -> None:
        os.read(0, 1)
        stop()

    if child:
        Thread(target=watch_parent, daemon=True).start()


def _runner() -> asyncio.Runner:
    # ZeroMQ's sockets are quickest on the selector loop, which is not the default on Windows.
    return asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)


def run_interruptibly(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C and SIGTERM raise wherever the work is. A cancellation would not reach it while it waits for a file."""
    with _runner() as runner:
        runner.get_loop().run_until_complete(work)


def run_until_stopped(work: Coroutine[Any, Any, None], child: bool = False) -> None:
    """Ctrl-C and SIGTERM cancel the work, which is a server's normal end."""
    with _runner() as runner:
        loop = runner.get_loop()
        task = loop.create_task(work)
        on_stop(lambda: loop.is_closed() or task.cancelling() or loop.call_soon_threadsafe(task.cancel), child)
        loop.run_until_complete(asyncio.wait([task]))
    if not task.cancelled():
        task.result()
