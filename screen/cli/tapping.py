"""The commands that watch, record and replay the graph's messages."""

import json
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import click

from screen.cli.common import graph_option, load_graph, write
from screen.cli.controls import ModelChoice, model_options
from screen.cli.networking import endpoint_options, run_until_stopped
from screen.files import write_file
from screen.graph.codec import DamagedError
from screen.graph.decisions import MODULES, Decision, Decisions
from screen.graph.replay import Replay
from screen_broker import tap as taps
from screen_broker.security import Endpoint
from screen_broker.wire import Hop
from screen_modules.graph import with_optional_parts

_to_option = click.option(
    "--to",
    type=click.Choice(["table", "jsonl"]),
    default=lambda: "table" if sys.stdout.isatty() else "jsonl",
    show_default="table on a terminal, else jsonl",
    help="The output format.",
)


def _bare(module: str) -> str:
    """A shell would take a module's question mark for a pattern, so users may leave it out."""
    return module.upper().removesuffix("?")


@click.command()
@click.argument("log", type=Path, required=False)
@endpoint_options
@click.option("--part", "parts", multiple=True, help="Show only this part. Each filter may be repeated.")
@click.option("--module", "modules", multiple=True, help="Show only this module, such as WORD-ERROR.")
@click.option("--stream", "streams", multiple=True, help="Show, and record, only this stream.")
@click.option("--record", type=Path, metavar="FILE", help="Write the messages to a new log instead of showing them.")
@_to_option
@graph_option
def tap(
    log: Path | None,
    endpoint: Endpoint,
    parts: tuple[str, ...],
    modules: tuple[str, ...],
    streams: tuple[str, ...],
    record: Path | None,
    to: str,
    graph: str,
) -> None:
    """Show each module's decisions: live, or from a recorded LOG."""
    known = {
        part.name: MODULES.get(part.name, (part.name,)) for part in with_optional_parts(load_graph(graph), True, True)
    }
    wanted = _chosen("module", map(_bare, modules), [_bare(module) for names in known.values() for module in names])
    senders = _chosen("part", (part.replace("_", "-") for part in parts), list(known))
    decisions = Decisions()

    def decided(hop: Hop) -> list[Decision]:
        try:
            return list(decisions.of(hop))
        except DamagedError as error:
            if log:
                raise
            # One client's bad message must not end the watch over all the others.
            click.echo(f"stream {hop.stream!r}: {error}", err=True)
            return []

    def show(tapped: Iterable[taps.Tapped]) -> None:
        for one in tapped:
            if isinstance(one, taps.Gap):
                write(json.dumps({"missed": one.missed}) + "\n" if to == "jsonl" else f"{_missed(one)}\n")
            elif not parts or one.sender in senders:
                shown = [found for found in decided(one) if not modules or _bare(found.module) in wanted]
                write("".join(f"{found.to_json() if to == 'jsonl' else _row(found)}\n" for found in shown))

    with ExitStack() as stack:
        recording = None

        def ready() -> None:
            nonlocal recording
            if record:
                write_file(record, taps.EMPTY_LOG, private=True)
                recording = stack.enter_context(record.open("ab"))
            if not log:
                click.echo(f"ready: tapping {endpoint.address}", err=True)

        def take(tapped: Iterable[taps.Tapped]) -> None:
            chosen = (one for one in tapped if isinstance(one, taps.Gap) or not streams or one.stream in streams)
            if recording:
                taps.append(recording, _with_gaps_reported(chosen))
            else:
                show(chosen)
                sys.stdout.flush()

        if log:
            ready()
            take(taps.read_log(log))
        else:
            run_until_stopped(taps.listen(endpoint, take, ready))


def _chosen(kind: str, names: Iterable[str], known: list[str]) -> set[str]:
    chosen = set(names)
    if unknown := chosen.difference(known):
        raise click.ClickException(f"there is no {kind} {unknown.pop()!r}; choose from {', '.join(known)}")
    return chosen


def _with_gaps_reported(tapped: Iterable[taps.Tapped]) -> Iterable[taps.Tapped]:
    for one in tapped:
        if isinstance(one, taps.Gap):
            click.echo(_missed(one), err=True)
        yield one


def _missed(gap: taps.Gap) -> str:
    return f"missed {gap.missed} messages" if gap.missed else "the broker was replaced, and messages may be missing"


def _row(found: Decision) -> str:
    decision = " ".join(map(str, found.decision)) if isinstance(found.decision, list) else found.decision
    activation = "" if found.activation is None else f"{found.activation:5.2f}"
    stream = found.stream.replace("\n", " ")
    return (
        f"{datetime.fromtimestamp(found.time):%X} {stream:10} {found.module:16} {found.position!s:>4} "
        f"{found.word or '?':14} {activation:5} {'yes' if decision is True else decision or 'no'}"
    )


@click.command()
@click.argument("log", type=Path)
@model_options
@graph_option
@_to_option
def replay(log: Path, model: ModelChoice, graph: str, to: str) -> None:
    """Run a recorded LOG again, and list what comes out differently."""
    again = Replay(model.analyzer(graph))
    shown = None
    for change in again.changes(taps.read_log(log, again.note_cut)):
        if to == "jsonl":
            write(change.to_json() + "\n")
            continue
        if shown != (shown := (change.stream, change.text)):
            write(f"{change.stream}: {change.text}\n")
        where = "" if change.position is None else f"{change.position} {change.word} "
        write(f"  {where}{change.field}: {change.recorded} -> {change.now}\n")
    left_out = f"; {again.incomplete_turns} turns are not whole in the log" * bool(again.incomplete_turns)
    click.echo(f"{again.changed_turns} of {again.turns} turns changed ({again.words} words){left_out}", err=True)
