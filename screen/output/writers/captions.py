"""Makes SRT or WebVTT from any timed input. Cues keep the times of the input's cues or segments."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from screen.errors import InputError
from screen.input.readers import clock, labels
from screen.input.readers.captions.markup import escaped
from screen.output.writers.writing import Writer, cleaned_words, untimed
from screen.records import CueLine, Utterance, Word

_LINE_LENGTH = 42
_CUE_LENGTH = 78
_CUE_SECONDS = 7.0


class CaptionWriter(Writer):
    """Speakers' turns can overlap, so nothing is given before the end."""

    def __init__(self, format_name: str) -> None:
        self._format = format_name
        self._stream: str | None = None
        self._lines: dict[tuple[CueLine, str | None], list[str]] = defaultdict(list)

    def write(self, utterance: Utterance) -> str:
        if self._stream not in (None, utterance.stream):
            raise InputError(
                f"--to {self._format} gives the times of one recording, "
                f"and the input has several: {str(self._stream)[:40]!r} and {utterance.stream[:40]!r}"
            )
        self._stream = utterance.stream
        cues = utterance.cues if all(utterance.cues or [None]) else self._new_cues(utterance.words)
        for cue, text in zip(cues or (), cleaned_words(utterance), strict=True):
            if cue and text:
                self._lines[cue, utterance.speaker].append(text)
        return ""

    def finish(self) -> str:
        def cue_of(line: tuple[CueLine, str | None]) -> tuple[float, int, float]:
            return line[0].start, line[0].number, line[0].end

        lines = sorted(self._lines, key=lambda line: (cue_of(line), line[0].line, line[0].run))
        blocks = [self._block(number, list(cue)) for number, (_, cue) in enumerate(groupby(lines, cue_of), 1)]
        return "WEBVTT\n\n" * (self._format == "vtt") + "".join(blocks)

    def _block(self, number: int, lines: list[tuple[CueLine, str | None]]) -> str:
        cue, point = lines[0][0], "," if self._format == "srt" else "."
        rows = [str(number)] if self._format == "srt" else []
        rows.append(f"{clock.written(cue.start, point)} --> {clock.written(cue.end, point)}")
        for speaker, own in groupby(lines, lambda line: line[1]):
            texts = [text for line in own for text in self._wrapped(" ".join(self._lines[line]))]
            rows += [self._label(speaker) + texts[0], *texts[1:]]
        return "\n".join([*rows, "", ""])

    def _wrapped(self, text: str) -> list[str]:
        lines = textwrap.wrap(text, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
        return [escaped(line, self._format) for line in lines]

    def _label(self, speaker: str | None) -> str:
        if not speaker:
            return ""
        if self._format == "vtt":
            return f"<v {escaped(labels.shown(speaker), 'vtt')}>"
        return escaped(labels.written(speaker), "srt")

    def _new_cues(self, words: list[Word]) -> list[CueLine]:
        cues: list[CueLine] = []
        for group in _cue_sized(words):
            known = [time for word in group for time in (word.start, word.end) if time is not None]
            if len(known) < 2:
                raise untimed(group[-1], "a caption")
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
