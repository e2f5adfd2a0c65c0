"""The commands that run in one process."""

import sys
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import click

from screen.analyzer import BATCH_WORDS, Analyzer
from screen.cli.common import graph_option, load_graph, model_option, write
from screen.cli.files import Sources, input_options, printing, to_option
from screen.errors import InputError
from screen.formats import json_lines, plain
from screen.records import ErrorEvent, Record


@click.command()
@input_options
@to_option
@model_option
@graph_option
def analyze(to: str, model: str, graph: str, **inputs: Any) -> None:
    """Analyse files: words, categories, repairs and case frames."""
    _run(Sources(**inputs), to, Analyzer(model, load_graph(graph)))


@click.command()
@input_options
@model_option
@graph_option
def clean(model: str, graph: str, **inputs: Any) -> None:
    """Print what the speaker meant, without pauses, fillers and slips."""
    sources = Sources(**inputs)
    sources.readers["text"] = plain.read_verbatim
    _run(sources, "text", Analyzer(model, load_graph(graph)))


def _run(sources: Sources, to: str, analyzer: Analyzer) -> None:
    with printing(to, sources) as show:
        for utterance in analyzer.utterances(sources, 1 if sources.typed else BATCH_WORDS):
            show(utterance)


@click.command()
@model_option
@graph_option
def stream(model: str, graph: str) -> None:
    """Read hypotheses as JSON lines, and print each one's events at once."""
    analyzer = Analyzer(model, load_graph(graph))
    ids: dict[str, Iterator[int]] = defaultdict(count)
    speakers = json_lines.Speakers(lambda name, speaker: analyzer.stream(name, speaker=speaker, ids=ids[name]))
    for number, raw in enumerate(sys.stdin.buffer, 1):
        if line := raw.removeprefix(BOM_UTF8).strip():
            try:
                _emit(speakers.take(json_lines.parse(line)))
            except InputError as error:
                _emit([ErrorEvent("error", json_lines.stream_of(line), number, str(error))])
    _emit(speakers.end_all())


def _emit(events: Sequence[Record]) -> None:
    write("".join([event.to_json() + "\n" for event in events]))
    sys.stdout.flush()
