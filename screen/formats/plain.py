"""Plain text, with "Name:" before a speaker's lines or without."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from screen.errors import at_line
from screen.mending import stop_mark
from screen.turns import Turn

_NAME = r"[A-ZÀ-Þ][\w.'’-]{0,30}(?:\s[A-ZÀ-Þ\d][\w.'’-]{0,30}){0,3}|(?:speaker|spk|channel|turn)[\s_]?\w{1,3}"
LABEL = re.compile(rf"(?P<name>{_NAME}):(?:\s+|$)")

_TIME = re.compile(r"\s*(?:[\[(]?\d\d?(?::\d\d){1,2}(?:[.,]\d+)?[\])]?\s+)?")
_WRAPPED_LENGTH = 60


class _Passage(NamedTuple):
    line: int
    speaker: str | None
    label: str
    lines: list[str]


def read_lines(lines: Iterable[str]) -> Iterator[Turn]:
    """Each line is one utterance, even an empty one."""
    for number, line in enumerate(lines, 1):
        with at_line(number):
            turn = Turn.of_text(line.rstrip("\r\n"))
        yield turn


def read_text(lines: Iterable[str]) -> Iterator[Turn]:
    """Running text, in which the subclause part finds the utterances."""
    next_id = 0
    for passage in _passages(lines):
        with at_line(passage.line):
            turn = Turn.of_text("".join(passage.lines).strip().replace("\r\n", "\n").replace("\r", "\n"))
        if turn.words:
            yield replace(turn, speaker=passage.speaker, first_id=next_id, whole=False)
            next_id += len(turn.words)


def read_verbatim(lines: Iterable[str]) -> Iterator[Turn]:
    """The same turns with their labels and white space, so that their cleaned texts add up to the cleaned file."""
    for passage in _passages(lines):
        with at_line(passage.line):
            turn = Turn.of_text("".join(passage.lines))
        first, *gaps = turn.gaps or Turn.single_spaces(len(turn.words))
        yield replace(turn, gaps=[passage.label + first, *gaps]) if passage.label else turn


def passage_texts(text: str) -> list[str]:
    return [passage.label + "".join(passage.lines) for passage in _passages(text.splitlines(keepends=True))]


def _passages(lines: Iterable[str]) -> Iterator[_Passage]:
    """Each line with those that it was wrapped onto. Other lines stay apart, lest one be taken to repair another."""
    passage = _Passage(1, None, "", [])
    for number, line in enumerate(lines, 1):
        time = _TIME.match(line)
        label = LABEL.match(line.rstrip("\r\n"), time.end() if time else 0)
        if (
            passage.lines
            and not label
            and _goes_on(passage.lines[0].lstrip()[:200], passage.lines[-1].strip(), line.strip())
        ):
            passage.lines.append(line)
            continue
        if passage.lines:
            yield passage
        spoken = label.end() if label else 0
        passage = _Passage(
            number, " ".join(label["name"].split()) if label else passage.speaker, line[:spoken], [line[spoken:]]
        )
    if passage.lines:
        yield passage


def _goes_on(first: str, last: str, following: str) -> bool:
    if not last or not following or stop_mark(last.rsplit(None, 1)[-1]):
        return False
    written_as_prose = first[0].isupper() and not first.isupper()
    return last.endswith(",") or (written_as_prose and (following[0].islower() or len(last) >= _WRAPPED_LENGTH))
