"""Opens a file, and finds its reader by its content."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from os import PathLike
from typing import TextIO

from screen.errors import InputError
from screen.formats import captions, ctm, json_files, kaldi, live, plain, slf
from screen.turns import Turn

LONGEST_LINE = 200_000_000
"""In characters. A whole transcript may be one line of JSON."""
LARGEST_JSON = 500_000_000

Reader = Callable[[Iterable[str]], Iterator[Turn]]

_JSON = re.compile(r'\[?\s*\{\s*("|\}|$)|\[$')
_SLF = re.compile(r"(VERSION|UTTERANCE|N|NODES|base|lmscale|start)=\S")
_SRT_TIME = re.compile(r"\d+:\d\d:\d\d[,.]\d+\s*-->")
_LINES_TO_DETECT = 200


def _read_json(lines: Iterable[str], format_name: str | None = None) -> Iterator[Turn]:
    text = io.StringIO()
    for line in lines:
        if text.write(line) and text.tell() > LARGEST_JSON:
            raise InputError(f"has more than {LARGEST_JSON:,} characters of JSON, which is the limit")
    return json_files.read(text.getvalue(), format_name)


READERS: dict[str, Reader] = {
    "text": plain.read_text,
    "lines": plain.read_lines,
    "json": _read_json,
    **{name: partial(_read_json, format_name=name) for name in (*live.READERS, *json_files.DOCUMENTS)},
    **{name: partial(captions.read, format_name=name) for name in ("srt", "vtt")},
    "ctm": ctm.read,
    "slf": slf.read,
    "kaldi": kaldi.read,
}


def detect(lines: Iterable[str]) -> tuple[str, Iterator[str]]:
    """The format that the first lines with content show, and all the lines."""
    rest = iter(lines)
    read, content = [], []
    for line in islice(rest, _LINES_TO_DETECT):
        read.append(line)
        if (start := line[:1000].strip()) and not start.startswith(("#", ";;")):
            content.append(start)
            # Only a line of one word, such as a cue's number, needs the next to tell what it is.
            if len(content) == 2 or " " in start:
                break
    return _format_of(*[*content, "", ""][:2]), chain(read, rest)


def _format_of(first: str, second: str) -> str:
    tests = {
        "json": _JSON.match(first) and (first != "[" or second.startswith(("{", "]"))),
        "vtt": first.startswith("WEBVTT"),
        "srt": _SRT_TIME.match(first) or (first.isdecimal() and _SRT_TIME.match(second)),
        "slf": _SLF.match(first),
        "ctm": ctm.ROW.fullmatch(first),
        "kaldi": kaldi.FIRST_ARC.fullmatch(second),
    }
    return next((name for name, passed in tests.items() if passed), "text")


@contextmanager
def opened(file: str | PathLike[str] | int, encoding: str = "utf-8") -> Iterator[Iterator[str]]:
    """A file's lines, with their own line ends. It may be compressed with gzip."""
    with open(file, "rb", closefd=not isinstance(file, int)) as raw, decoded(raw, encoding) as lines:
        yield lines


@contextmanager
def decoded(raw: io.BufferedReader, encoding: str = "utf-8") -> Iterator[Iterator[str]]:
    binary = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
    with io.TextIOWrapper(binary, "utf-8-sig" if encoding == "utf-8" else encoding, newline="") as text:
        yield _lines(text, encoding)


def _lines(file: TextIO, encoding: str) -> Iterator[str]:
    try:
        for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise InputError(f"line {number}: has more than {LONGEST_LINE:,} characters, which is the limit")
            if number == 1 and line.count("\0") > len(line) // 3:
                raise UnicodeError  # UTF-16 with no byte order mark is valid UTF-8, but no text
            yield line
    except UnicodeError:
        raise InputError(f"is not {encoding} text; name its encoding with --encoding") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError("its gzip compression is damaged or cut short") from None


def read(file: str | PathLike[str], format_name: str | None = None, encoding: str = "utf-8") -> Iterator[Turn]:
    if format_name not in (None, *READERS):
        raise InputError(f"there is no format {format_name!r}; the formats are {', '.join(READERS)}")
    with opened(file, encoding) as lines:
        name, lines = (format_name, lines) if format_name else detect(lines)
        yield from READERS[name](lines)
