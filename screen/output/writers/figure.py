"""Draws an utterance as the paper's Figure 5, with its frames."""

import json
from collections.abc import Iterator, Sequence
from functools import cache

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.style import Style

from screen.output.terminal import printable
from screen.output.writers.writing import Writer
from screen.records import Utterance

_SQUARES = ((0.8, "■"), (0.5, "▪"), (0.0, "·"))
# So that the figure fits in 80 columns.
_SHORT = {"prepositional": "prep", "conjunction": "conj", "interjection": "interj", "adverbial": "adverb"}
_COLUMNS = {"basic_syn": "BAS-SYN", "abstract_syn": "ABS-SYN", "basic_sem": "BAS-SEM", "abstract_sem": "ABS-SEM"}
_HEADINGS = (*_COLUMNS.values(), "START", "DELETED")
_LEAST_WORD_WIDTH, _ROLE_WIDTH = 12, 11


class Figure(Writer):
    """It lays out its own columns, because a table of rich's takes ten times as long as the analysis."""

    styled = True

    def __init__(self) -> None:
        console = Console()
        self._width, self._has_styles = console.width, console.color_system is not None

        @cache
        def style(name: str) -> Style:
            return Style.parse(name).without_color if console.no_color else Style.parse(name)

        self._style = style

    def write(self, utterance: Utterance) -> str:
        speaker = f"{printable(utterance.speaker)}: " if utterance.speaker else ""
        meant = speaker + self._in("bold green", printable(utterance.clean))
        return "\n".join(
            [*self._table(utterance), *self._frames(utterance), *self._domain(utterance), "", meant, "", ""]
        )

    def _table(self, utterance: Utterance) -> Iterator[str]:
        texts = [printable(word.text) for word in utterance.words]
        rows = [_cells(utterance, index) for index in range(len(texts))]
        widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]
        rest = sum(widths) + len(widths)
        word_width = min(max(map(cell_len, ["WORD", *texts])), max(self._width - rest, _LEAST_WORD_WIDTH))

        yield self._in("bold", _line(("WORD", *_HEADINGS), (word_width, *widths)))
        yield "─" * (word_width + rest)
        for word, text, cells in zip(utterance.words, texts, rows, strict=True):
            first, *folded = chop_cells(text, word_width) if cell_len(text) > word_width else [text]
            style, gap = "bold" if word.kept else "dim strike", " " * (word_width + 1 - cell_len(first))
            yield self._in(style, first) + gap + self._in("none" if word.kept else "dim", _line(cells, widths))
            yield from (self._in(style, piece) for piece in folded)

    def _domain(self, utterance: Utterance) -> Iterator[str]:
        if utterance.intent:
            yield ""
            yield self._in("bold", f"intent {printable(utterance.intent.label or 'none')}")
        for slot, value in (utterance.form or {}).items():
            yield printable(f"{slot:11} {json.dumps(value, ensure_ascii=False)}")

    def _frames(self, utterance: Utterance) -> Iterator[str]:
        for number, frame in enumerate(utterance.frames, 1):
            yield ""
            yield "  ".join([self._in("bold", f"frame {number}"), *(self._in("yellow", one) for one in frame.errors)])
            for slot in frame.slots:
                yield f"{self._in('cyan', slot.role.ljust(_ROLE_WIDTH))} {printable(slot.text)}"

    def _in(self, style: str, text: str) -> str:
        return self._style(style).render(text) if self._has_styles else text


def _cells(utterance: Utterance, index: int) -> list[str]:
    word, activations, cells = utterance.words[index], utterance.activations(index), []
    for name in _COLUMNS:
        category = getattr(word, name)
        short = category.removesuffix("-group")
        cells.append(f"{_square(activations[name][category])} {_SHORT.get(short, short)}")
    return [*cells, _square(activations["phrase_start"][True]) if word.phrase_start else "□", word.error or ""]


def _square(activation: float) -> str:
    return next(square for least, square in _SQUARES if activation >= least)


def _line(cells: Sequence[str], widths: Sequence[int]) -> str:
    return " ".join(map(str.ljust, cells, widths)).rstrip()
