"""A table with the columns start, end and text, as Whisper and whisper.cpp write it. Each row is a cue."""

import re
from collections.abc import Iterable

from screen.errors import InputError, at_line
from screen.formats import limits
from screen.formats.captions.files import CaptionFile, Cue
from screen.formats.clock import CLOCK, seconds
from screen.formats.numbers import number

NAME = "segments"

_COLUMNS = {"start", "end", "text"}
_DELIMITER = re.compile(r"[\t;,]")
_CLOCK = re.compile(CLOCK)
_QUOTED = r'"(?:[^"\\]|\\.|"")*+"'
_LONGEST_SEGMENT_SECONDS = 100


def columns(line: str) -> list[str] | None:
    """Their names, if the line is such a table's header."""
    names = [name.strip('" \r\n').lower() for name in _DELIMITER.split(line[:1000])]
    return names if _COLUMNS.issubset(names) else None


def parse(given: Iterable[str]) -> CaptionFile:
    lines = limits.listed(given)
    below, names = next(((at, names) for at, line in enumerate(lines, 1) if (names := columns(line))), (0, []))
    if not names:
        raise InputError("has no header with the columns start, end and text")
    delimiter = _DELIMITER.findall(lines[below - 1])[0]
    cells = [f"({_QUOTED}|[^{delimiter}]*)"] * len(names)
    if names[-1] == "text":
        cells[-1] = "(.*)"  # Whisper quotes nothing
    row = re.compile(delimiter.join(cells))
    file, whole_numbers = CaptionFile(NAME, "".join(lines[:below]), []), True
    for line_number, line in enumerate(lines[below:], below + 1):
        if line.strip(f"{delimiter} \r\n") and not columns(line):
            with at_line(line_number):
                cue, has_whole_numbers = _cue(line, row, names)
            file.cues.append(cue)
            whole_numbers &= has_whole_numbers
        elif file.cues:
            file.cues[-1].after += line
        else:
            file.header += line
    lengths = sorted(cue.end - cue.start for cue in file.cues)
    if whole_numbers and lengths and lengths[len(lengths) // 2] > _LONGEST_SEGMENT_SECONDS:
        for cue in file.cues:
            cue.start, cue.end = cue.start / 1000, cue.end / 1000
    return file


def _cue(line: str, row: re.Pattern[str], names: list[str]) -> tuple[Cue, bool]:
    """Also tells whether its times are whole numbers, which may be milliseconds."""
    found = row.fullmatch(line.rstrip("\r\n"))
    if not found:
        raise InputError(f"the row does not have the header's {len(names)} cells")
    cell = {name: text.strip('" ') for name, text in zip(names, found.groups(), strict=True)}
    first, stop = found.span(names.index("text") + 1)
    if re.fullmatch(_QUOTED, line[first:stop]):
        first, stop = first + 1, stop - 1
    start, end = (_time(cell[name], name) for name in ("start", "end"))
    cue = Cue(start, end, line[:first], lines=[line[first:stop]], closing=line[stop:], speaker=cell.get("speaker"))
    return cue, cell["start"].isdecimal() and cell["end"].isdecimal()


def _time(cell: str, name: str) -> float:
    return seconds(cell) if _CLOCK.fullmatch(cell) else number(cell.replace(",", "."), name)
