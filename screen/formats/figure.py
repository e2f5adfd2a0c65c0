"""Draws an utterance as the paper's Figure 5, with its frames."""

from collections.abc import Iterator

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from screen.formats.writing import Writer
from screen.records import Utterance
from screen.terminal import printable

_SQUARES = ((0.8, "■"), (0.5, "▪"), (0.0, "·"))
# So that the figure fits in 80 columns.
_SHORT = {"prepositional": "prep", "conjunction": "conj", "interjection": "interj", "adverbial": "adverb"}
_COLUMNS = {"basic_syn": "BAS-SYN", "abstract_syn": "ABS-SYN", "basic_sem": "BAS-SEM", "abstract_sem": "ABS-SEM"}


class Figure(Writer):
    styled = True

    def __init__(self) -> None:
        self._console = Console()

    def write(self, utterance: Utterance) -> str:
        with self._console.capture() as drawn:
            self._console.print(Group(*_draw(utterance)))
        return drawn.get()


def _draw(utterance: Utterance) -> Iterator[RenderableType]:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
    table.add_column("WORD", overflow="fold")
    for heading in (*_COLUMNS.values(), "START", "DELETED"):
        table.add_column(heading, no_wrap=True)
    for index, word in enumerate(utterance.words):
        activations = utterance.activations(index)
        table.add_row(
            Text.assemble((printable(word.text), "bold" if word.kept else "strike")),
            *(_cell(getattr(word, name), activations[name]) for name in _COLUMNS),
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


def _cell(category: str, activations: dict[str | bool, float]) -> str:
    name = category.removesuffix("-group")
    return f"{_square(activations[category])} {_SHORT.get(name, name)}"


def _square(activation: float) -> str:
    return next(square for least, square in _SQUARES if activation >= least)
