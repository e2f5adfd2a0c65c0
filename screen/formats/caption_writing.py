"""Writes cleaned captions. Cues keep their times, and a line with nothing to delete stays as it was."""

import html
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from screen.formats.writing import Writer, untimed
from screen.mending import mended_words
from screen.records import CueLine, Utterance, Word

_LINE_LENGTH = 42
_CUE_LENGTH = 78
_CUE_SECONDS = 7.0


class Captions(Writer):
    """Speakers' turns can overlap, so nothing is given before the end."""

    def __init__(self, format_name: str) -> None:
        self._format = format_name
        self._lines: dict[CueLine, list[str]] = defaultdict(list)

    def write(self, utterance: Utterance) -> str:
        cues = utterance.cues if all(utterance.cues or [None]) else self._new_cues(utterance.words)
        for cue, text in zip(cues or (), mended_words(utterance), strict=True):
            if cue:
                self._lines[cue] += [text] * bool(text)
        return ""

    def finish(self) -> str:
        lines = sorted(
            (cue for cue, words in self._lines.items() if words), key=lambda cue: (cue.start, cue.number, cue.line)
        )
        cues = (list(group) for _, group in groupby(lines, lambda cue: (cue.start, cue.number)))
        return "WEBVTT\n\n" * (self._format == "vtt") + "".join(
            self._block(number, cue) for number, cue in enumerate(cues, 1)
        )

    def _block(self, number: int, lines: list[CueLine]) -> str:
        first = lines[0]
        timing = f"{self._clock(first.start)} --> {self._clock(first.end)}"
        if self._format == "srt":
            heading = [str(number), timing]
        else:
            own = first.source == "vtt"
            heading = [*[first.identifier] * bool(own and first.identifier), f"{timing} {first.settings * own}".strip()]
        return "\n".join([*heading, *(text for line in lines for text in self._texts(line)), "", ""])

    def _texts(self, line: CueLine) -> list[str]:
        text = " ".join(self._lines[line])
        own = line.source == self._format
        if own and text == line.text:
            return [line.markup]
        pieces = (
            [text] if line.source else textwrap.wrap(text, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
        )
        escaped = list(map(self._escaped, pieces))
        return [f"{line.opening}{piece}{line.closing}" for piece in escaped] if own else escaped

    def _escaped(self, text: str) -> str:
        return html.escape(text, quote=False) if self._format == "vtt" else text.replace("-->", "- ->")

    def _clock(self, seconds: float) -> str:
        whole, milliseconds = divmod(max(round(seconds * 1000), 0), 1000)
        point = "," if self._format == "srt" else "."
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"

    def _new_cues(self, words: list[Word]) -> list[CueLine]:
        cues: list[CueLine] = []
        for group in _cue_sized(words):
            known = [time for word in group for time in (word.start, word.end) if time is not None]
            if not known:
                raise untimed(group[0], "a caption")
            cues += [CueLine(len(self._lines) + len(cues), min(known), max(known))] * len(group)
        return cues


def _cue_sized(words: list[Word]) -> Iterator[list[Word]]:
    """A cue starts only at a word that has a time."""
    group: list[Word] = []
    length = 0
    for word in words:
        lasted = word.end - group[0].start if group and word.end is not None and group[0].start is not None else 0
        if (
            word.kept
            and word.start is not None
            and length
            and (length + len(word.text) > _CUE_LENGTH or lasted > _CUE_SECONDS)
        ):
            yield group
            group, length = [], 0
        group.append(word)
        length += (len(word.text) + 1) * word.kept
    if group:
        yield group
