"""The commands that run in one process."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from screen.analyzer import BATCH_WORDS, Analyzer
from screen.cli.common import graph_option, load_graph, model_option, write
from screen.cli.output import figure_or_records, named_format, output_options, printing
from screen.cli.sources import Sources, input_options
from screen.errors import InputError
from screen.formats import live, plain
from screen.formats.json_values import live_values
from screen.records import ErrorEvent, Record


@click.command()
@input_options
@output_options
@model_option
@graph_option
def analyze(to: str | None, output: Path | None, model: str, graph: str, **inputs: Any) -> None:
    """Analyse files: words, categories, repairs and case frames.

    A terminal gets a figure, and anything else JSON lines.
    """
    _run(Sources(**inputs), to, output, figure_or_records(output), Analyzer(model, load_graph(graph)))


@click.command()
@input_options
@output_options
@model_option
@graph_option
def clean(to: str | None, output: Path | None, model: str, graph: str, **inputs: Any) -> None:
    """Print what the speaker meant, without pauses, fillers and slips.

    One file of captions gives captions, and anything else text.
    """
    sources = Sources(**inputs)
    if named_format(to, output) in (None, "text"):
        sources.readers["text"] = plain.read_verbatim

    def as_given() -> str:
        return sources.last_format if sources.last_format in ("srt", "vtt") and len(sources.files) == 1 else "text"

    _run(sources, to, output, as_given, Analyzer(model, load_graph(graph)))


def _run(sources: Sources, to: str | None, output: Path | None, default: Callable[[], str], analyzer: Analyzer) -> None:
    with printing(to, output, sources, default) as show:
        for utterance in analyzer.utterances(sources, 1 if sources.typed else BATCH_WORDS):
            show(utterance)


@click.command()
@click.option(
    "--from",
    "format_name",
    type=click.Choice(list(live.READERS)),
    help="The messages' format, if not the one that their keys show.",
)
@model_option
@graph_option
def stream(format_name: str | None, model: str, graph: str) -> None:
    """Read a recognizer's messages as JSON, and print each one's events at once."""
    session = Analyzer(model, load_graph(graph)).session(format_name)
    for line, message in live_values(sys.stdin.buffer):
        try:
            emit(session.take(message))
        except InputError as error:
            emit([ErrorEvent("error", live.stream_of(message), line, str(error))])
    emit(session.end())


def emit(events: Sequence[Record]) -> None:
    write("".join([event.to_json() + "\n" for event in events]))
    sys.stdout.flush()
