"""Where the results of `analyze`, `clean`, `feed` and `listen` go, and in which format."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from screen import files
from screen.cli.common import progress_bar, write
from screen.cli.sources import Command, Sources
from screen.errors import InputError
from screen.output.writers import writing
from screen.output.writers.captions import CaptionWriter
from screen.output.writers.ctm import CtmWriter
from screen.output.writers.cuts import Cuts
from screen.records import Utterance


class Rendered(NamedTuple):
    """An utterance that is in the output's format already."""

    output: str
    text: str


def _figure() -> writing.Writer:
    from screen.output.writers.figure import Figure

    return Figure()


WRITERS: dict[str, Callable[[], writing.Writer]] = {
    "figure": _figure,
    "jsonl": writing.JsonLines,
    "text": writing.Text,
    "tsv": writing.TableWriter,
    "srt": partial(CaptionWriter, "srt"),
    "vtt": partial(CaptionWriter, "vtt"),
    "ctm": CtmWriter,
    "cuts": Cuts,
}
_FORMAT_BY_SUFFIX = {".txt": "text", **{f".{name}": name for name in ("jsonl", "tsv", "srt", "vtt", "ctm")}}
_ONE_RECORDING = ("srt", "vtt", "cuts")
_FORCE = "screen.force"


def _writer(name: str, sources: Sources, padding: float) -> writing.Writer:
    if sources.rewriter and name == sources.last_format:
        return sources.rewriter
    return Cuts(padding) if name == "cuts" else WRITERS[name]()


def output_options(command: Command) -> Command:
    output_help = "Write to this new file, whose suffix can name the format. It appears whole or not at all."
    command = click.option(
        "--force",
        is_flag=True,
        expose_value=False,
        callback=lambda context, _, force: context.meta.update({_FORCE: force}),
        help="Let --output replace a file that exists.",
    )(command)
    command = click.option("--output", "-o", type=Path, metavar="FILE", help=output_help)(command)
    return click.option("--to", type=click.Choice(list(WRITERS)), help="The output format.")(command)


def named_format(to: str | None, output: Path | None) -> str | None:
    return to or _FORMAT_BY_SUFFIX.get(output.suffix.lower() if output else "")


def figure_or_records(output: Path | None) -> Callable[[], str]:
    return lambda: "figure" if sys.stdout.isatty() and not output else "jsonl"


@contextmanager
def printing(
    to: str | None,
    output: Path | None,
    sources: Sources,
    default: Callable[[], str],
    progress: bool = True,
    padding: float = 0.0,
) -> Iterator[Callable[[Utterance | Rendered], None]]:
    """Gives the function that prints an utterance, and exits with 1 at the end if a file was bad.

    `default` names the format when the user has not. It is asked once the input's format is known.
    """
    to = named_format(to, output)
    # Text that is to be pasted has a line for each turn, and not for each utterance.
    sources.whole_turns = (to or default()) == "text"
    if to in _ONE_RECORDING and len(sources.files) > 1:
        raise InputError(f"--to {to} gives the times of one recording, so it takes one file at a time")
    with ExitStack() as stack:
        emit = stack.enter_context(_output_file(output, sources)) if output else write
        watched = progress and sys.stderr.isatty() and (output or not sys.stdout.isatty()) and not sources.typed
        bar = stack.enter_context(progress_bar()) if watched else None
        task = bar.add_task("Analysing", total=sources.size) if bar else None
        writer: writing.Writer | None = None

        def show(utterance: Utterance | Rendered) -> None:
            nonlocal writer
            writer = writer or _writer(to or default(), sources, padding)
            text = utterance.output if isinstance(utterance, Rendered) else writer.write(utterance)
            if not writer.styled:
                emit(text)
            elif output:
                emit(click.unstyle(text))
            else:
                sys.stdout.write(text)
            if bar and task is not None:
                bar.advance(task, len(utterance.text) + 1)

        yield show
        writer = writer or _writer(to or default(), sources, padding)
        emit(writer.finish())
        for warning in writer.warnings:
            click.echo(f"Warning: {warning}", err=True)
        if sources.failures == max(len(sources.files), 1):
            raise click.exceptions.Exit(1)  # before the output file appears
    if sources.failures:
        raise click.exceptions.Exit(1)


@contextmanager
def _output_file(output: Path, sources: Sources) -> Iterator[Callable[[str], object]]:
    context = click.get_current_context()
    if output.exists() and (sources.includes(output) or _is_named_by_another_option(output, context)):
        raise InputError(f"--output {output} is an input, and input is never overwritten")
    try:
        with files.writing(output, replace=context.meta[_FORCE]) as file:
            yield lambda text: file.write(text.encode())
    except FileExistsError as error:
        raise InputError(f"{error}; give --force to replace it") from None


def _is_named_by_another_option(output: Path, context: click.Context) -> bool:
    """Such as --model or --protect-file. Every option counts, so that a new one cannot be forgotten."""
    values = [value for name, value in context.params.items() if name != "output" and isinstance(value, str | Path)]
    return any(os.path.exists(value) and output.samefile(value) for value in values)  # noqa: PTH110
