"""Readers, which turn a file's lines into turns, and the drawing of results on a terminal."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from screen.formats import json_lines, plain
from screen.turns import Turn

Reader = Callable[[Iterable[str]], Iterator[Turn]]

READERS: dict[str, Reader] = {"text": plain.read_text, "lines": plain.read_lines, "jsonl": json_lines.read}

_JSON_OBJECT = re.compile(r'\s*\{\s*("|$)')


def detect(lines: Iterable[str]) -> tuple[str, Iterator[str]]:
    """The format that the first line with content shows, and all the lines."""
    rest = iter(lines)
    first = []
    for line in rest:
        first.append(line)
        if line.strip():
            break
    return "jsonl" if first and _JSON_OBJECT.match(first[-1]) else "text", chain(first, rest)
