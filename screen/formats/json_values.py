"""JSON values that follow one another, each on one line or spread over many."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import BinaryIO

from screen.errors import InputError

LONGEST_MESSAGE = 10_000_000
"""In bytes, for one value of a live stream."""

_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder()


def values(text: str, first_line: int = 1) -> Iterator[tuple[int, object]]:
    """Each value, with the line on which it starts."""
    line, counted, end = first_line, 0, 0
    while (start := _after_space(text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cut_short = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
            cause = "the JSON is cut short" if cut_short else f"invalid JSON at column {error.colno}: {error.msg}"
            raise InputError(
                f"line {first_line + text.count(chr(10), 0, min(error.pos, len(text.rstrip())))}: {cause}"
            ) from None
        except (RecursionError, ValueError):
            raise InputError(
                f"line {line}: the JSON is nested too deeply, or has a number with thousands of digits"
            ) from None
        yield line, value


def _after_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def live_values(source: BinaryIO) -> Iterator[tuple[int, object]]:
    """Each value as soon as its last line has come. A bad one comes as an InputError, and the others go on."""
    for number, text in _messages(source):
        try:
            if len(text) > LONGEST_MESSAGE:
                raise InputError(f"a message has more than {LONGEST_MESSAGE:,} bytes, which is the limit")
            yield from values(text.decode(), number)
        except UnicodeDecodeError:
            yield number, InputError("the line is not UTF-8")
        except InputError as error:
            yield number, InputError(re.sub(r"^line \d+: ", "", str(error)))


def _messages(source: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """A message is one line, unless that is a lone brace: then it runs to the brace at the start of a line."""
    pending, start, number = bytearray(), 0, 0
    while line := source.readline(LONGEST_MESSAGE + 1):
        number += 1
        rest = line
        while len(rest) > LONGEST_MESSAGE and not rest.endswith(b"\n"):
            rest = source.readline(LONGEST_MESSAGE + 1)
        line = line.removeprefix(BOM_UTF8)
        if pending and line.startswith((b"}", b"{")):
            closes = line.startswith(b"}")
            yield start, bytes(pending + b"}" * closes)
            pending, line = bytearray(), line[closes:]
        if pending:
            pending += line if len(pending) <= LONGEST_MESSAGE else b""
        elif line.strip() == b"{":
            pending, start = bytearray(line), number
        elif line.strip():
            yield number, line
    if pending:
        yield start, bytes(pending)
