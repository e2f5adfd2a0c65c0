"""Plain text, with speakers' labels and time stamps or without."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from screen.errors import InputError, at_line
from screen.input import limits
from screen.input.readers import labels
from screen.input.readers.conversation import segment
from screen.input.readers.labels import INLINE_STAMP, Labels, LineStart
from screen.input.results import spanning
from screen.input.turns import Turn, check_length
from screen.punctuation import stop_mark
from screen.records import CueLine
from screen_modules.messages import Acoustics
from screen_modules.spelling import BULLET

_WRAPPED_LENGTH = 60
_LINES_TO_SETTLE_A_LABEL = 200


@dataclass(slots=True)
class _Stretch:
    """The text between two labels or stamps."""

    before: str
    """The label and the stamps, as they are written."""
    start: float | None
    end: float | None
    lines: list[str]


@dataclass(slots=True)
class _Passage:
    line: int
    speaker: str | None
    stretches: list[_Stretch]
    first_text: str
    last_text: str = ""
    length: int = 0

    def is_continued_by(self, text: str) -> bool:
        """Broadcasters' arrows and the mark of whisper.cpp tell that someone else speaks, but not who."""
        if text.startswith(">>") or self.last_text.endswith("[SPEAKER_TURN]"):
            return False
        return _goes_on(self.first_text, self.last_text, text)

    def add(self, line: str, opening: LineStart) -> None:
        self.length += len(line)
        with at_line(self.line):
            limits.check(self.length, limits.LONGEST_TEXT, "characters", "the passage")
        if opening.length or not self.stretches:
            self.stretches.append(_Stretch(line[: opening.length], opening.start, opening.end, []))
        at = opening.length
        for stamp in INLINE_STAMP.finditer(line, at) if ":" in line else ():
            self.stretches[-1].lines.append(line[at : stamp.start()])
            self.stretches.append(_Stretch(stamp[0], labels.time(stamp["start"]), labels.time(stamp["end"]), []))
            check_length(len(self.stretches))
            at = stamp.end()
        self.stretches[-1].lines.append(line[at:])
        self.last_text = line[at:].strip()


def read_lines(lines: Iterable[str]) -> Iterator[Turn]:
    """Each line is one utterance, even an empty one."""
    for number, line in enumerate(lines, 1):
        with at_line(number):
            turn = Turn.of_text(line.rstrip("\r\n"))
        yield turn


def read_text(lines: Iterable[str]) -> Iterator[Turn]:
    """Running text, in which the subclause part finds the utterances."""
    next_id, label = 0, ""
    header: _Stretch | None = None
    for passage in _passages(lines):
        first = passage.stretches[0]
        if header and first.start is None:
            first.start, first.end = header.start, header.end
        texts = ["".join(stretch.lines).strip() for stretch in passage.stretches]
        with at_line(passage.line):
            turn = Turn.of_text(" ".join(filter(None, texts)).replace("\r\n", "\n").replace("\r", "\n"))
        # A stamp on a line of its own times the words below it.
        header = None if texts[-1] or passage.stretches[-1].start is None else passage.stretches[-1]
        label = label or first.before.strip()
        if turn.words:
            turn = _timed(turn, passage.stretches, texts, next_id)
            yield replace(turn, speaker=passage.speaker, first_id=next_id, whole=False)
            next_id += len(turn.words)
    if label and not next_id:
        raise InputError(
            f"has only labels and stamps, such as {label[:40]!r}; to read them as words, give --from lines"
        )


def _timed(turn: Turn, stretches: list[_Stretch], texts: list[str], number: int) -> Turn:
    if all(stretch.start is None for stretch in stretches):
        return turn
    acoustics: list[Acoustics] = []
    cues: list[CueLine | None] = []
    for stretch, text in zip(stretches, texts, strict=True):
        words = spanning(text, stretch.start, stretch.end)
        cues += [segment(number + len(cues), stretch.start, stretch.end)] * len(words)
        acoustics += [heard for _, heard in words]
    return replace(turn, acoustics=acoustics, cues=cues if any(cues) else None)


def read_verbatim(lines: Iterable[str]) -> Iterator[Turn]:
    """The same turns with their labels and white space, so that their cleaned texts add up to the cleaned file."""
    for passage in _passages(lines):
        texts = ["".join(stretch.lines) for stretch in passage.stretches]
        with at_line(passage.line):
            turn = Turn.of_text(" ".join(texts))
        has_structure = any(stretch.before for stretch in passage.stretches)
        yield replace(turn, gaps=_gaps(passage.stretches, texts)) if has_structure else turn


def _gaps(stretches: list[_Stretch], texts: list[str]) -> list[str]:
    gaps = [""]
    for stretch, text in zip(stretches, texts, strict=True):
        own = Turn.of_text(text)
        first, *rest = own.gaps or Turn.single_spaces(len(own.words))
        gaps[-1] += stretch.before + first
        gaps += rest
    return gaps


def passage_texts(text: str) -> list[str]:
    """The text cut into its passages, each as it is written."""
    return [
        "".join(stretch.before + "".join(stretch.lines) for stretch in passage.stretches)
        for passage in _passages(text.splitlines(keepends=True))
    ]


def _passages(lines: Iterable[str]) -> Iterator[_Passage]:
    """Each line with those that it was wrapped onto. Other lines stay apart, lest one be taken to repair another."""
    passage: _Passage | None = None
    for number, (line, opening) in enumerate(_with_openings(lines), 1):
        text = line[opening.length :].strip()
        if not passage or opening.speaker or not passage.is_continued_by(text):
            if passage:
                yield passage
            passage = _Passage(number, opening.speaker or (passage.speaker if passage else None), [], text[:200])
        passage.add(line, opening)
    if passage:
        yield passage


def _with_openings(lines: Iterable[str]) -> Iterator[tuple[str, LineStart]]:
    """Reads ahead only for a doubtful label, so that a typed line gets its answer."""
    known, rest = Labels(), iter(lines)
    for first in rest:
        block = [first, *islice(rest, _LINES_TO_SETTLE_A_LABEL)] if known.in_doubt(first) else [first]
        known.learn(block)
        for line in block:
            yield line, known.opening(line)


def _goes_on(first: str, last: str, following: str) -> bool:
    if not last or not following or stop_mark(last.rsplit(None, 1)[-1]) or BULLET.fullmatch(following.split()[0]):
        return False
    written_as_prose = first[0].isupper() and not first.isupper()
    return last.endswith(",") or (written_as_prose and (following[0].islower() or len(last) >= _WRAPPED_LENGTH))
