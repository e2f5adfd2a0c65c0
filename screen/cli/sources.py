"""Where the input of `analyze`, `clean` and `feed` comes from."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from screen.cli.common import cause, encoding_option, language_option
from screen.errors import InputError
from screen.input.readers import ctm, reading
from screen.input.readers.captions import speech
from screen.input.results import situation_of
from screen.input.turns import DEFAULT_STREAM, Turn
from screen.output.writers.caption_rewriting import CaptionRewriter
from screen.output.writers.ctm import CtmRewriter
from screen.output.writers.writing import Writer

Command = TypeVar("Command", bound=Callable[..., Any])


from_option = click.option(
    "--from",
    "format_name",
    type=click.Choice(list(reading.READERS)),
    metavar="FORMAT",
    help=f"The input format, if not the one that the content shows: {', '.join(reading.READERS)}.",
)


def input_options(command: Command) -> Command:
    command = from_option(encoding_option(language_option(command)))
    command = click.option(
        "--now", metavar="TIME", help='With a domain: from when "tomorrow" counts, such as 2027-03-01T12:00.'
    )(command)
    command = click.option("--text", help="A sentence to take in place of files.")(command)
    return click.argument("files", nargs=-1)(command)


class Sources:
    """The turns of several files. A bad file is reported, and the others are still read."""

    def __init__(
        self,
        files: Sequence[str],
        text: str | None = None,
        format_name: str | None = None,
        encoding: str = "utf-8",
        language: str | None = None,
        now: str | None = None,
    ) -> None:
        if bool(files) == (text is not None):
            raise click.UsageError("give files, - for standard input, or --text")
        self._language, self._now = language, situation_of((), now).now
        self.files, self._text, self._format, self._encoding = files, text, format_name, encoding
        self.readers = dict(reading.READERS)
        self.last_format: str | None = None
        self.rewriter: Writer | None = None
        """Writes the only file back in its own format, if that keeps more of it than a new one would."""
        self.whole_turns = False
        self.failures = 0

    @property
    def typed(self) -> bool:
        return "-" in self.files and sys.stdin.isatty()

    @property
    def size(self) -> int | None:
        """In bytes, if it is known and tells how much text there is."""
        paths = [Path(name) for name in self.files]
        measurable = all(
            path.is_file() and (path.suffix == ".txt" or self._format in ("text", "lines")) for path in paths
        )
        return sum(path.stat().st_size for path in paths) if measurable else None

    def includes(self, path: Path) -> bool:
        inputs = [
            os.fstat(0) if name == "-" else Path(name).stat()
            for name in self.files
            if name == "-" or Path(name).exists()
        ]
        return any(os.path.samestat(path.stat(), given) for given in inputs)

    def __iter__(self) -> Iterator[Turn]:
        for turn in self._turns():
            if self._now and not turn.situation.now:
                turn = replace(turn, situation=turn.situation._replace(now=self._now))
            yield turn.in_language(self._language)

    def _turns(self) -> Iterator[Turn]:
        if self._text is not None:
            yield from (
                self.readers[self._format](self._text.splitlines(True)) if self._format else [Turn.of_text(self._text)]
            )
        for name in self.files:
            try:
                for turn in self._read(name):
                    turn = replace(turn, whole=True) if self.whole_turns and not turn.whole else turn
                    yield replace(turn, stream=name) if len(self.files) > 1 and turn.stream == DEFAULT_STREAM else turn
            except InputError as error:
                self._report(f"{name}: {cause(error)}")
            except OSError as error:
                self._report(cause(error))
            except MemoryError:
                self._report(f"{name}: is too large for the memory that there is")

    def _read(self, name: str) -> Iterator[Turn]:
        with reading.opened(0 if name == "-" else name, self._encoding) as lines:
            self.last_format, lines = (self._format, lines) if self._format else reading.detect(lines)
            yield from self._turns_in(lines, self.last_format)

    def _turns_in(self, lines: Iterable[str], format_name: str) -> Iterable[Turn]:
        if len(self.files) == 1 and format_name in speech.FORMATS:
            captions = speech.Captions(lines, format_name)
            turns, self.rewriter = captions.turns(), CaptionRewriter(captions)
            return turns
        if len(self.files) == 1 and format_name == "ctm":
            rows = ctm.CtmFile(lines)
            turns, self.rewriter = list(rows.turns()), CtmRewriter(rows)
            return turns
        return self.readers[format_name](lines)

    def _report(self, message: str) -> None:
        click.ClickException(message).show()
        self.failures += 1
