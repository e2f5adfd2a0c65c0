"""Reading the files of `analyze`, `clean` and `feed`, and printing their results."""

import codecs
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from screen import formats
from screen.cli.common import cause, progress_bar, write
from screen.errors import InputError
from screen.records import Utterance
from screen.turns import DEFAULT_STREAM, Turn

Command = TypeVar("Command", bound=Callable[..., Any])

to_option = click.option(
    "--to",
    type=click.Choice(["figure", "jsonl", "text"]),
    default=lambda: "figure" if sys.stdout.isatty() else "jsonl",
    show_default="figure on a terminal, else jsonl",
    help="The output format.",
)


def input_options(command: Command) -> Command:
    from_help = "The input format. Without it, the content decides between text and jsonl."
    command = click.option("--encoding", default="utf-8", help="The files' encoding.")(command)
    command = click.option("--from", "format_name", type=click.Choice(list(formats.READERS)), help=from_help)(command)
    command = click.option("--text", help="A sentence to take in place of files.")(command)
    return click.argument("files", nargs=-1)(command)


class Sources:
    """The turns of several files. A bad file is reported, and the others are still read."""

    def __init__(self, files: Sequence[str], text: str | None, format_name: str | None, encoding: str) -> None:
        if bool(files) == (text is not None):
            raise click.UsageError("give files, - for standard input, or --text")
        try:
            self._encoding = codecs.lookup(encoding).name
            "".encode(encoding)
        except LookupError:
            raise InputError(f"--encoding: {encoding!r} is not a known encoding") from None
        self._files, self._text, self._format = files, text, format_name
        self.readers = dict(formats.READERS)
        self.failed = False

    @property
    def typed(self) -> bool:
        return "-" in self._files and sys.stdin.isatty()

    @property
    def size(self) -> int | None:
        """In bytes, if it is known and tells how much text there is."""
        paths = [Path(name) for name in self._files]
        measurable = self._format != "jsonl" and all(path.is_file() and path.suffix != ".jsonl" for path in paths)
        return sum(path.stat().st_size for path in paths) if measurable else None

    def __iter__(self) -> Iterator[Turn]:
        if self._text is not None:
            yield from (
                self.readers[self._format](self._text.splitlines(True)) if self._format else [Turn.of_text(self._text)]
            )
        for name in self._files:
            try:
                for turn in self._read(name):
                    yield replace(turn, stream=name) if len(self._files) > 1 and turn.stream == DEFAULT_STREAM else turn
            except UnicodeError:
                self._report(f"{name}: is not {self._encoding} text; name its encoding with --encoding")
            except InputError as error:
                self._report(f"{name}: {cause(error)}")
            except OSError as error:
                self._report(cause(error))

    def _read(self, name: str) -> Iterator[Turn]:
        encoding = "utf-8-sig" if self._encoding == "utf-8" else self._encoding
        with open(0 if name == "-" else name, encoding=encoding, newline="", closefd=name != "-") as file:
            format_name, lines = (self._format, file) if self._format else formats.detect(file)
            yield from self.readers[format_name](lines)

    def _report(self, message: str) -> None:
        click.ClickException(message).show()
        self.failed = True


@contextmanager
def printing(to: str, sources: Sources) -> Iterator[Callable[[Utterance], None]]:
    """Gives the function that prints an utterance, and exits with 1 at the end if a file was bad."""
    show = _printer(to)
    if sys.stderr.isatty() and not sys.stdout.isatty() and not sources.typed:
        with progress_bar() as progress:
            task = progress.add_task("Analysing", total=sources.size)

            def show_and_count(utterance: Utterance) -> None:
                show(utterance)
                progress.advance(task, len(utterance.text) + 1)

            yield show_and_count
    else:
        yield show
    if sources.failed:
        raise click.exceptions.Exit(1)


def _printer(to: str) -> Callable[[Utterance], None]:
    if to == "jsonl":
        return lambda utterance: write(utterance.to_json() + "\n")
    if to == "text":
        return lambda utterance: write(utterance.clean + "\n" * (not utterance.clean.endswith(("\n", "\r"))))
    from rich.console import Console, Group

    from screen.formats.figure import draw

    console = Console()
    return lambda utterance: console.print(Group(*draw(utterance)))
