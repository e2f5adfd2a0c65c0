"""A table with the columns start, end and text, as Whisper and whisper.cpp write it. Each row is a cue."""

import re
from collections.abc import Iterable

from screen.errors import InputError, at_line
from screen.input import limits
from screen.input.readers.captions.files import CaptionFile, Cue
from screen.input.readers.clock import CLOCK, seconds
from screen.input.readers.numbers import number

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
    file = CaptionFile(NAME, "".join(lines[:below]), [])
    for line_number, line in enumerate(lines[below:], below + 1):
        if line.strip(f"{delimiter} \r\n") and not columns(line):
            with at_line(line_number):
                file.cues.append(_cue(line, row, names))
        elif file.cues:
            file.cues[-1].after += line
        else:
            file.header += line
    if _in_milliseconds(file.cues):
        for cue in file.cues:
            cue.start, cue.end = cue.start / 1000, cue.end / 1000
    return file


def _in_milliseconds(cues: list[Cue]) -> bool:
    too_long = sum(cue.end - cue.start > _LONGEST_SEGMENT_SECONDS for cue in cues)
    return too_long >= len(cues) / 2 and all(cue.start.is_integer() and cue.end.is_integer() for cue in cues)


def _cue(line: str, row: re.Pattern[str], names: list[str]) -> Cue:
    found = row.fullmatch(line.rstrip("\r\n"))
    if not found:
        raise InputError(f"the row does not have the header's {len(names)} cells")
    cell = {name: text.strip('" ') for name, text in zip(names, found.groups(), strict=True)}
    first, stop = found.span(names.index("text") + 1)
    if re.fullmatch(_QUOTED, line[first:stop]):
        first, stop = first + 1, stop - 1
    start, end = (_time(cell[name], name) for name in ("start", "end"))
    if end < start:
        raise InputError(f"the row starts at {cell['start']!r}, which is after its end, {cell['end']!r}")
    return Cue(start, end, line[:first], lines=[line[first:stop]], closing=line[stop:], speaker=cell.get("speaker"))


def _time(cell: str, name: str) -> float:
    return seconds(cell) if _CLOCK.fullmatch(cell) else number(cell.replace(",", "."), name)
