"""JSON values that follow one another, each on one line or spread over many."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from screen.errors import InputError, at_line
from screen.input import limits
from screen.input.turns import in_batches

LONGEST_MESSAGE = 10_000_000
"""In bytes, for one value of a live stream."""

_BETWEEN_VALUES = re.compile(r"(?:[\s\ufeff]++|(?:#|//|event:|data: *\[DONE\])[^\r\n]*|data:)*+")
"""White space, comments, and the framing of server-sent events."""

_DECODER = json.JSONDecoder()
_CHUNK_LENGTH = 100_000


class _CutShortError(InputError):
    def __init__(self, message: str, start: int, line: int) -> None:
        super().__init__(message)
        self.start, self.line = start, line
        """Where the unfinished value starts."""


def values(text: str, first_line: int = 1) -> Iterator[tuple[int, object]]:
    """Each value, with the line on which it starts."""
    line, counted, end = first_line, 0, 0
    while (start := _after_space(text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            length = len(text.rstrip())
            place = f"line {first_line + text.count(chr(10), 0, min(error.pos, length))}"
            if error.pos >= length or error.msg.startswith("Unterminated"):
                raise _CutShortError(f"{place}: the JSON is cut short", start, line) from None
            raise InputError(f"{place}: invalid JSON at column {error.colno}: {error.msg}") from None
        except (RecursionError, ValueError):
            raise InputError(
                f"line {line}: the JSON is nested too deeply, or has a number with thousands of digits"
            ) from None
        yield line, value


def _after_space(text: str, start: int) -> int:
    space = _BETWEEN_VALUES.match(text, start)
    return space.end() if space else start


def file_values(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    """As `values`, for a file of any size. Only each value must be within the limits."""
    first_line = 1
    chunks: list[str] = []
    length = parts = 0
    for chunk in _chunks(lines):
        chunk_parts = _count_parts(chunk)
        if length + len(chunk) > limits.LONGEST_TEXT or parts + chunk_parts > limits.MOST_JSON_PARTS:
            text = "".join(chunks)
            try:
                yield from values(text, first_line)
                text, first_line = "", first_line + text.count("\n")
            except _CutShortError as unfinished:
                text, first_line = text[unfinished.start :], unfinished.line
            chunks, length, parts = [text], len(text), _count_parts(text)
        chunks.append(chunk)
        length, parts = length + len(chunk), parts + chunk_parts
        with at_line(first_line):
            limits.check(length, limits.LONGEST_TEXT, "characters", "the JSON")
            limits.check(parts, limits.MOST_JSON_PARTS, "commas and brackets", "the JSON")
    text = "".join(chunks)
    chunks.clear()
    yield from values(text, first_line)


def _chunks(lines: Iterable[str]) -> Iterator[str]:
    """Whole lines, many at a time."""
    return map("".join, in_batches(lines, len, _CHUNK_LENGTH))


def _count_parts(text: str) -> int:
    return text.count(",") + text.count("[") + text.count("{")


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
