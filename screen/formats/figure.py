"""Draws an utterance as the paper's Figure 5, with its frames."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from screen.records import Utterance
from screen.terminal import printable

_SQUARES = ((0.8, "■"), (0.5, "▪"), (0.0, "·"))
# So that the figure fits in 80 columns.
_SHORT = {"prepositional-group": "prep", "conjunction-group": "conj", "interjection-group": "interj"}
_COLUMNS = {"basic_syn": "BAS-SYN", "abstract_syn": "ABS-SYN", "basic_sem": "BAS-SEM", "abstract_sem": "ABS-SEM"}


def draw(utterance: Utterance) -> Iterator[RenderableType]:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
    for heading in ("WORD", *_COLUMNS.values(), "START?", "DELETED"):
        table.add_column(heading, overflow="fold")
    for index, word in enumerate(utterance.words):
        activations = utterance.activations(index)
        categories = {name: getattr(word, name) for name in _COLUMNS}
        table.add_row(
            Text.assemble((printable(word.text), "bold" if word.kept else "strike")),
            *(
                f"{_square(activations[name][category])} {_SHORT.get(category, category.removesuffix('-group'))}"
                for name, category in categories.items()
            ),
            _square(activations["phrase_start"][True]) if word.phrase_start else "□",
            word.error,
            style=None if word.kept else "dim",
        )
    yield table
    for number, frame in enumerate(utterance.frames, 1):
        slots = Table.grid(padding=(0, 2))
        slots.add_column(style="cyan", min_width=10)
        slots.add_column(overflow="fold")
        for slot in frame.slots:
            slots.add_row(slot.role, Text(printable(slot.text)))
        yield Text.assemble((f"\nframe {number}", "bold"), *((f"  {error}", "yellow") for error in frame.errors))
        yield slots
    speaker = f"{utterance.speaker}: " if utterance.speaker else ""
    yield Text.assemble("\n", printable(speaker), (printable(utterance.clean), "bold green"), "\n")


def _square(activation: float) -> str:
    return next(square for least, square in _SQUARES if activation >= least)
