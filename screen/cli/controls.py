"""The options that choose the model and change how it behaves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING

import click

from screen.cli.common import DEFAULT_GRAPH, domain_option, load_graph, topics_option
from screen.errors import InputError, in_file

if TYPE_CHECKING:
    from screen.analyzer import Analyzer
    from screen_modules.model import Model

_OPTIONS = (
    click.option("--model", default="default", envvar="SCREEN_MODEL", help="A shipped model's name, or a model file."),
    click.option("--protect", multiple=True, metavar="PHRASE", help="Never delete this word or phrase."),
    click.option(
        "--protect-file", type=Path, envvar="SCREEN_PROTECT_FILE", metavar="FILE", help="Nor those in here, one a line."
    ),
    click.option(
        "--lexicon", type=Path, envvar="SCREEN_LEXICON", metavar="FILE", help="A table of new words: text, category."
    ),
    click.option("--filler", multiple=True, envvar="SCREEN_FILLERS", metavar="WORD", help="Always delete this word."),
    click.option("--drop-markers", is_flag=True, envvar="SCREEN_DROP_MARKERS", help='Also delete "well" and the like.'),
    click.option(
        "--threshold",
        type=float,
        envvar="SCREEN_THRESHOLD",
        help="How sure a repair must be, from 0 to 1. Usually 0.5.",
    ),
    topics_option,
    domain_option,
)


@dataclass(frozen=True)
class ModelChoice:
    model: str
    protect: Sequence[str]
    protect_file: Path | None
    lexicon: Path | None
    filler: Sequence[str]
    drop_markers: bool
    threshold: float | None
    topics: str | None
    domain: str | None

    def load(self) -> "Model":
        from screen.model_files import set_up

        protected = [*self.protect, *(_phrases(self.protect_file) if self.protect_file else ())]
        added = _lexicon(self.lexicon) if self.lexicon else None
        return set_up(
            self.model,
            self.topics,
            self.domain,
            protect=protected,
            lexicon=added,
            fillers=self.filler,
            drop_markers=self.drop_markers,
            threshold=self.threshold,
        )

    def analyzer(self, graph: str = DEFAULT_GRAPH) -> "Analyzer":
        from screen.analyzer import Analyzer

        parts = load_graph(graph, self.topics, self.domain)
        return Analyzer(self.load(), parts)

    def arguments(self) -> Iterator[str]:
        """The same choice, for a child process."""
        for name, given in vars(self).items():
            for value in given if isinstance(given, tuple) else [given]:
                option = f"--{name.replace('_', '-')}"
                yield from [] if value is None or value is False else [option if value is True else f"{option}={value}"]


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command a `model`."""

    @wraps(command)
    def with_model(**options: object) -> None:
        chosen = {name: options.pop(name) for name in ModelChoice.__dataclass_fields__}
        command(model=ModelChoice(**chosen), **options)  # type: ignore[arg-type]

    decorated: Callable[..., None] = with_model
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _phrases(path: Path) -> list[str]:
    from screen.input.readers.reading import opened

    with in_file(path), opened(path) as lines:
        return [line.strip() for line in lines if line.strip()]


def _lexicon(path: Path) -> dict[str, str]:
    from screen.input.readers.reading import opened
    from screen.input.readers.tables import read_table
    from screen_modules.categories import BASIC_SEM

    with in_file(path), opened(path) as lines:
        table = read_table(lines)
        table.needs("text", "category")
        for line, row in table.rows:
            if row["category"].lower() not in BASIC_SEM:
                raise InputError(f"line {line}: {row['category'][:40]!r} is none of {', '.join(BASIC_SEM)}")
        return {row["text"]: row["category"].lower() for _, row in table.rows}
