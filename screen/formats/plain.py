"""Plain text."""

from collections.abc import Iterable, Iterator

from screen.errors import at_line
from screen.mending import stop_mark
from screen.turns import Turn

_WRAPPED_LENGTH = 60


def read_lines(lines: Iterable[str]) -> Iterator[Turn]:
    """Each line is one utterance, even an empty one."""
    for number, line in enumerate(lines, 1):
        with at_line(number):
            turn = Turn.of_text(line.rstrip("\r\n"))
        yield turn


def read_text(lines: Iterable[str]) -> Iterator[Turn]:
    """Running text, in which the subclause part finds the utterances."""
    next_id = 0
    for number, passage in _passages(lines):
        with at_line(number):
            turn = Turn.of_text(passage.strip().replace("\r\n", "\n"), first_id=next_id, whole=False)
        if turn.words:
            next_id += len(turn.words)
            yield turn


def read_verbatim(lines: Iterable[str]) -> Iterator[Turn]:
    """The same turns with all the white space, so that their cleaned texts add up to the cleaned file."""
    for number, passage in _passages(lines):
        with at_line(number):
            turn = Turn.of_text(passage)
        yield turn


def _passages(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line with those that it was wrapped onto. Other lines stay apart, lest one be taken to repair another."""
    passage: list[str] = []
    start = 1
    for number, line in enumerate(lines, 1):
        if passage and not _goes_on(passage[0].strip(), passage[-1].strip(), line.strip()):
            yield start, "".join(passage)
            passage, start = [], number
        passage.append(line)
    if passage:
        yield start, "".join(passage)


def _goes_on(first: str, last: str, following: str) -> bool:
    if not last or not following or stop_mark(last.rsplit(None, 1)[-1]):
        return False
    written_as_prose = first[0].isupper() and not first.isupper()
    return last.endswith(",") or (written_as_prose and (following[0].islower() or len(last) >= _WRAPPED_LENGTH))
