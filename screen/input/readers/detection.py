"""Tells a file's format by its first lines, and keeps what is no prose from being cleaned as prose."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from screen.errors import InputError
from screen.input.readers import ctm, kaldi
from screen.input.readers.captions import segment_table
from screen.input.readers.captions.files import ARROW_TIMING, SBV_TIMING

_LINES_TO_DETECT = 200
_LINES_TO_GUARD = 50
_COMMENTS = ("#", ";;", "//", "event:", "sep=")
_JSON = re.compile(r'(?:data:\s*)?(?:\[?\s*\{\s*(?:"|\}|$)|\[$|\[\]$)')
_SLF = re.compile(r"(?:VERSION|V|UTTERANCE|U|N|NODES|base|lmscale|start)=(?:\"[^\"]*\"|\S+)(?:\s+\w+=.*)?")
_NO_PROSE = {
    "JSON": r'(?:\[\s*)?\{\s*"[^"]{1,80}"\s*:|"\w{1,80}": *(?:[\[{]|".*",|[\d.]+,)\s*$|[^{]{1,80}\{"\w{1,80}":.*\}\s*$',
    "a Python dictionary": r"\[?\{'\w{1,80}':",
    "the timing of a caption": r"[\d:]{3,20}[.,]\d{1,3} *--> *\d+:\d",
    "XML or HTML": r"<(?:\?xml|tt[ >:]|!DOCTYPE|html|transcript>|timedtext)",
    "RTF": r"\{\\rtf",
    "a SubStation file": r"\[Script Info\]",
    "a Praat TextGrid": r'File type = "ooTextFile',
    "RTTM": r"(?:SPEAKER|LEXEME) \S+ \d+ \d+\.\d+ \d+\.\d+ ",
    "STM": r"\S+ [A-Z\d] \S+ \d+\.\d+ \d+\.\d+ <",
    "a table's header": r'(?:"?[\w ]{1,30}"?[\t;,|]){0,9}"?(?i:start|ts)(?i:[_ ]?(?:time|ms))?"?[\t;,|]"?(?i:end)',
}
_ANY_OF_THEM = re.compile(r"\s*(?:" + "|".join(f"({pattern})" for pattern in _NO_PROSE.values()) + ")")


def detect(lines: Iterable[str]) -> tuple[str, Iterator[str]]:
    """The format that the first lines with content show, and all the lines."""
    rest = iter(lines)
    read, content = [], []
    for line in islice(rest, _LINES_TO_DETECT):
        read.append(line)
        start = line[:1000].strip()
        if start and not start.startswith(_COMMENTS):
            content.append(start)
            # Only a row of CTM, or a line of one word such as a cue's number, needs the next to tell what it is.
            if len(content) == 2 or (" " in start and not ctm.may_be_row(start)):
                break
    name = _format_of(*[*content, "", ""][:2])
    return name, _only_prose(chain(read, rest)) if name == "text" else chain(read, rest)


def _format_of(first: str, second: str) -> str:
    tests = {
        "json": _JSON.match(first) and (first != "[" or second.startswith(("{", "]"))),
        "vtt": first.startswith("WEBVTT"),
        "srt": ARROW_TIMING.match(first) or (first.isdecimal() and re.match(r"[\d:.,]+\s*-+>", second)),
        "sbv": SBV_TIMING.fullmatch(first),
        segment_table.NAME: segment_table.columns(first),
        "slf": _SLF.fullmatch(first) and (" " in first or "=" in second or not second),
        "ctm": ctm.opens_file(first, second),
        "kaldi": kaldi.FIRST_ARC.fullmatch(second),
    }
    return next((name for name, passed in tests.items() if passed), "text")


def _only_prose(lines: Iterator[str]) -> Iterator[str]:
    """A title, or a program's log, may stand above something else."""
    for number, line in enumerate(islice(lines, _LINES_TO_GUARD), 1):
        found = _ANY_OF_THEM.match(line, 0, 100_000)
        if found and found.lastindex:
            raise InputError(
                f"line {number}: looks like {list(_NO_PROSE)[found.lastindex - 1]}, but the file does not begin as a "
                "format that we read; name its format with --from, which is `text` for prose"
            )
        yield line
    yield from lines
