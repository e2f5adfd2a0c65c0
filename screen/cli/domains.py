"""`domain`: learning a user's intents and slots, and scoring them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import click

from screen.analyzer import Analyzer
from screen.cli.common import encoding_option, progress_bar, write
from screen.domains.evaluation import score
from screen.domains.examples import Example, header_for, read_examples
from screen.errors import InputError, missing_extra
from screen.files import check_output, write_file
from screen.model_files import load_model
from screen.output.terminal import printable
from screen_modules.messages import ValueType

_TYPES: tuple[ValueType, ...] = get_args(ValueType)
_model_option = click.option("--model", default="default", envvar="SCREEN_MODEL", help="The model of the language.")


@click.group()
def domain() -> None:
    """Learn your own intents and slots."""


@domain.command()
@click.argument("tables", nargs=-1, required=True, type=Path)
@click.option("--out", type=Path, required=True, metavar="FILE", help="The domain file to make.")
@click.option("--type", "types", multiple=True, metavar="SLOT=TYPE", help=f"One of {', '.join(_TYPES)}.")
@encoding_option
@_model_option
@click.option("--seed", default=1)
def train(tables: tuple[Path, ...], out: Path, types: tuple[str, ...], encoding: str, model: str, seed: int) -> None:
    """Train a domain on TABLES with the columns intent, asked and text.

    In the text, a value is marked as [people: four].
    """
    check_output(out)
    examples = _examples(tables, encoding)
    header = header_for(examples, dict(map(_typed, types)))
    try:
        from screen.domains import training
    except ModuleNotFoundError as error:
        raise missing_extra(error, "training a domain", "domain") from None
    with progress_bar() as progress:
        task = progress.add_task("Learning", total=1)
        learned = training.train(
            examples, header, load_model(model), seed, lambda done: progress.update(task, completed=done)
        )
    write_file(out, learned.to_bytes())
    write(f"wrote {out}: {len(header.intents)} intents and {len(header.slots)} slots from {len(examples):,} examples\n")


@domain.command()
@click.argument("domain")
@click.argument("tables", nargs=-1, required=True, type=Path)
@encoding_option
@_model_option
def evaluate(domain: str, tables: tuple[Path, ...], encoding: str, model: str) -> None:
    """Score DOMAIN on TABLES, in all and by intent and slot, and print one JSON line for each."""
    analyzer = Analyzer(model, domain=domain)
    for table in tables:
        write(json.dumps({"set": table.name, **score(analyzer, _examples([table], encoding))}) + "\n")


def _examples(tables: Sequence[Path], encoding: str) -> list[Example]:
    def warn(text: str) -> None:
        click.echo(f"Warning: {printable(text)}", err=True)

    return [example for table in tables for example in read_examples(table, encoding, warn)]


def _typed(option: str) -> tuple[str, ValueType]:
    slot, _, name = option.rpartition("=")
    for kind in _TYPES:
        if slot and kind == name:
            return slot, kind
    raise InputError(f"--type {option}: give SLOT=TYPE, where the type is one of {', '.join(_TYPES)}")
