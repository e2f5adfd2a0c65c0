"""What all the commands share: options, output and errors."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import click

import screen
from screen.terminal import printable

if TYPE_CHECKING:
    from rich.progress import Progress

    from screen_modules.graph import Graph

model_option = click.option(
    "--model", default="default", envvar="SCREEN_MODEL", help="A shipped model's name, or a model file."
)
graph_option = click.option(
    "--graph", default="screen:GRAPH", envvar="SCREEN_GRAPH", metavar="MODULE:NAME", help="The list of parts to run."
)


def load_graph(name: str) -> "Graph":
    try:
        graph: Graph = tuple(resolve_name(name))
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise click.ClickException(f"--graph {name}: {error}") from None
    return graph


def write(text: str) -> None:
    sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)


def cause(error: Exception) -> str:
    return printable(
        f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
    )


@contextmanager
def failures_in_one_line() -> Iterator[None]:
    try:
        yield
    except (BrokenPipeError, click.ClickException, click.exceptions.Exit):
        raise
    except (OSError, screen.InputError, screen.ModelError, screen.GraphError) as error:
        raise click.ClickException(cause(error)) from None
