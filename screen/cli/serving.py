"""The commands that run the graph."""

import json
import logging
import os
from dataclasses import asdict, astuple, fields
from pathlib import Path
from socket import gethostname
from threading import Event

import click

from screen.cli.common import graph_option, load_graph, topics_option, write
from screen.cli.controls import ModelChoice, model_options
from screen.cli.networking import endpoint_options, on_stop, run_until_stopped
from screen.graph.supervisor import FAILED, LISTENING, WORKING, supervise
from screen_broker import link, watchdog, wire
from screen_broker.broker import Broker
from screen_broker.errors import GraphError
from screen_broker.routing import Router
from screen_broker.security import ROLES, Endpoint, make_keys
from screen_broker.worker import Worker

_child_option = click.option("--child", is_flag=True, hidden=True)


def _log_to_stderr(child: bool = False) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.WARNING if child else logging.INFO)


@click.command()
@endpoint_options
@model_options
@graph_option
def up(endpoint: Endpoint, model: ModelChoice, graph: str) -> None:
    """Start the broker and a worker for each part, until Ctrl-C."""
    model.load()
    _log_to_stderr()
    parts = [part.name for part in load_graph(graph, model.topics)]
    options = [
        "--graph",
        graph,
        *([f"--topics={model.topics}"] if model.topics else []),
        *(["--keys", str(endpoint.keys)] if endpoint.keys else []),
    ]

    def ready(address: str) -> None:
        click.echo(f"ready: the broker and {len(parts)} workers at {address}")

    run_until_stopped(supervise(endpoint, parts, options, list(model.arguments()), ready))


@click.command()
@endpoint_options
@graph_option
@topics_option
@_child_option
def broker(endpoint: Endpoint, graph: str, topics: str | None, child: bool) -> None:
    """Run the broker alone."""
    try:
        server = Broker(endpoint, Router([part.name for part in load_graph(graph, topics)]))
    except GraphError as error:
        if not child:
            raise
        click.echo(f"{FAILED}{error}")
        raise click.exceptions.Exit(1) from None
    stop = Event()
    on_stop(stop.set, child)
    click.echo(f"{LISTENING}{server.address}")
    server.run(stop, watchdog.Watchdog().postpone)


@click.command()
@click.argument("part")
@endpoint_options
@model_options
@graph_option
@click.option("--wait", is_flag=True, help="Wait for a broker that has not started yet, however long it takes.")
@_child_option
def worker(part: str, endpoint: Endpoint, model: ModelChoice, graph: str, wait: bool, child: bool) -> None:
    """Run one replica of PART.

    The parts are speech, category, correction, subclause, case-frame and topic.
    """
    from screen.graph.service import PartService

    parts = {kind.name: kind for kind in load_graph(graph, model.topics)}
    if (name := part.replace("_", "-")) not in parts:
        raise click.ClickException(f"there is no part {part!r}; the parts are {', '.join(parts)}")
    _log_to_stderr(child)
    serving = Worker(endpoint, PartService(parts[name](model.load())), watchdog.Watchdog().postpone)
    if child:
        click.echo(f"{WORKING}{os.getpid()}")
    run_until_stopped(serving.run(give_up=not (wait or child)), child)


@click.command()
@click.argument("folder", type=Path, default="keys")
@click.option("--add", metavar="NAME", help="Make one more key, such as client-anna. Its name starts with its role.")
def keys(folder: Path, add: str | None) -> None:
    """Make keys for the broker, clients, workers and taps in FOLDER. Those that exist stay."""
    if add and not (add.startswith(ROLES) and Path(add).name == add):
        raise click.ClickException(f"a key's name starts with its role: {', '.join(ROLES)}")
    made = make_keys(folder, ("broker", *ROLES, *([add] if add else [])))
    click.echo(f"made in {folder}: {', '.join(made)}" if made else f"{folder} has its keys already")


@click.command()
@endpoint_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--check", metavar="PART", help="Fail unless this host has a worker for PART in the graph.")
def status(endpoint: Endpoint, as_json: bool, check: str | None) -> None:
    """List the workers, with their streams, queues and latencies."""

    async def ask() -> None:
        answer = await link.status(endpoint)
        if check and not any(one.part == check and one.host == gethostname() for one in answer.workers):
            raise GraphError(f"no {check} worker of this host is in the graph")
        write(_json(answer) if as_json else _table(answer))

    run_until_stopped(ask())


def _json(answer: wire.Status) -> str:
    return json.dumps({name: value for name, value in asdict(answer).items() if name != "kind"}) + "\n"


def _table(answer: wire.Status) -> str:
    rows = [[field.name.upper() for field in fields(wire.WorkerStatus)]]
    rows += [list(map(str, astuple(one))) for one in answer.workers]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    missing = [part for part in answer.parts if all(one.part != part for one in answer.workers)]
    trouble = f"no worker for {', '.join(missing)}" if missing else "the parts have no model in common"
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([*lines, f"{'ready' if answer.ready else f'not ready: {trouble}'}; clients: {answer.clients}\n"])
