"""Cuts a file into its cues, and keeps every character between them, so that it can be written back as it was."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from screen.errors import InputError
from screen.input import limits
from screen.input.readers.clock import seconds

_TIME = r"(?:\d{1,5}:)?\d{1,5}:\d\d?[.,]\d{1,9}|\d{1,5}:\d\d:\d\d"
ARROW_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})(?:\s.*)?", re.DOTALL)
SBV_TIMING = re.compile(r"\s*(\d{1,5}:\d\d:\d\d\.\d{1,3}),(\d{1,5}:\d\d:\d\d\.\d{1,3})\s*")

_BROKEN_TIMING = re.compile(
    r"\s{0,9}(?:[\d:]{4,12}[.,]\d{3}\W{0,9}(?:\d+:|$)|-?\d{1,5}:[\d:.,]{0,20} {0,9}[-–—]{1,3}>)"
)
_VTT_BLOCK = re.compile(r"\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_LANGUAGE = re.compile(r"^Language: *(\S{1,40})", re.MULTILINE | re.IGNORECASE)


@dataclass(slots=True)
class Cue:
    start: float
    end: float
    timing: str
    """What stands before the text, but for the identifier."""
    identifier: str = ""
    lines: list[str] = field(default_factory=list)
    """The text, each line with its end."""
    closing: str = ""
    """The empty lines after the text."""
    after: str = ""
    """The notes and styles that follow, which stay even if the cue goes."""
    speaker: str | None = None
    """If the format has a place for it outside the text."""


@dataclass(slots=True)
class CaptionFile:
    format: str
    header: str
    cues: list[Cue]

    @property
    def language(self) -> str | None:
        found = _LANGUAGE.search(self.header)
        return found[1] if found else None


def parse(given: Iterable[str], format_name: str) -> CaptionFile:
    lines = limits.listed(given)
    timing = SBV_TIMING if format_name == "sbv" else ARROW_TIMING
    timings = [(at, found) for at, line in enumerate(lines) if ":" in line and (found := timing.fullmatch(line))]
    starts = [at - _has_identifier(lines, at, format_name) for at, _ in timings]
    stops = [*starts, len(lines)]
    _check_no_speech(lines[: stops[0]], 1, format_name)
    cues = []
    for (at, found), start, stop in zip(timings, starts, stops[1:], strict=True):
        cue = Cue(seconds(found[1]), seconds(found[2]), lines[at], lines[start] if start < at else "")
        _fill(cue, lines[at + 1 : stop], at + 2, format_name)
        cues.append(cue)
    return CaptionFile(format_name, "".join(lines[: stops[0]]), cues)


def _has_identifier(lines: list[str], at: int, format_name: str) -> bool:
    if not at or format_name == "sbv" or lines[at - 1].isspace() or "-->" in lines[at - 1]:
        return False
    if format_name == "srt":
        return lines[at - 1].strip().lstrip("\ufeff").isdecimal()
    return at > 1 and _separates(lines, at - 2)


def _separates(lines: list[str], at: int) -> bool:
    """YouTube opens a cue's text with a line of one space."""
    is_first_of_cue = at > 0 and "-->" in lines[at - 1] and bool(lines[at].strip("\r\n"))
    return lines[at].isspace() and not is_first_of_cue


def _check_no_speech(lines: list[str], first_number: int, format_name: str) -> None:
    """Words outside the cues and the notes would get lost."""
    in_block = False
    for number, line in enumerate(lines, first_number):
        in_block = not line.isspace() and (in_block or (format_name == "vtt" and bool(_VTT_BLOCK.match(line))))
        if _BROKEN_TIMING.match(line) or not (in_block or line.isspace() or line.startswith(("#", "//"))):
            raise _malformed(number, format_name)


def _fill(cue: Cue, lines: list[str], first_number: int, format_name: str) -> None:
    """Text after an empty line still belongs to the cue, unless it is a note or looks like a cue that is broken."""
    stop, after_empty_line = 0, False
    for at, line in enumerate(lines):
        if after_empty_line and format_name == "vtt" and _VTT_BLOCK.match(line):
            _check_no_speech(lines[at:], first_number + at, format_name)
            cue.lines, cue.closing, cue.after = lines[:stop], "".join(lines[stop:at]), "".join(lines[at:])
            return
        if line.isspace():
            after_empty_line = True
            continue
        if _BROKEN_TIMING.match(line):
            raise _malformed(first_number + at, format_name)
        if format_name == "srt" and after_empty_line and stop and line.strip().isdecimal():
            # It is a cue's number, so the fault lies in the timing below it.
            raise _malformed(first_number + min(at + 1, len(lines) - 1), format_name)
        stop, after_empty_line = at + 1, False
    cue.lines, cue.closing = lines[:stop], "".join(lines[stop:])


def _malformed(line: int, format_name: str) -> InputError:
    return InputError(f"line {line}: not a well-formed {format_name.upper()} cue; is the file cut short?")
