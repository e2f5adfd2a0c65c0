"""Azure Speech: real-time results, batch transcription and fast transcription."""

from collections.abc import Iterator
from typing import Any

from screen.formats.conversation import Said, said_by
from screen.formats.results import Number, Shape, aligned, named, spanning, speaker_name
from screen.records import CueLine

_TICKS = 10_000_000


class _Timed(Shape):
    offset_ticks: Number = named("offsetInTicks", "Offset")
    duration_ticks: Number = named("durationInTicks", "Duration")
    offset_milliseconds: Number = named("offsetMilliseconds")
    duration_milliseconds: Number = named("durationMilliseconds")

    @property
    def times(self) -> tuple[float | None, float | None]:
        ticks, milliseconds = (
            (self.offset_ticks, self.duration_ticks, _TICKS),
            (self.offset_milliseconds, self.duration_milliseconds, 1000),
        )
        offset, duration, unit = milliseconds if self.offset_ticks is None else ticks
        return (
            (None, None)
            if offset is None
            else (offset / unit, None if duration is None else (offset + duration) / unit)
        )


class _Word(_Timed):
    word: str = named("word", "Word", "text", "displayText", default=...)
    confidence: Number = named("confidence", "Confidence")


class _Reading(Shape):
    text: str = named("display", "Display", "DisplayText", "text", "lexical", "Lexical", default="")
    words: list[_Word] | None = named("displayWords", "words", "Words")


class _Phrase(_Timed, _Reading):
    readings: list[_Reading] | None = named("nBest", "NBest")
    channel: str | None = named("channel", "Channel")
    speaker: str | None = named("speaker", "SpeakerId")


class _Transcript(Shape):
    phrases: list[_Phrase] = named("recognizedPhrases", "phrases", default=...)


def read(document: dict[str, Any]) -> Iterator[Said]:
    phrases = _Transcript.model_validate(document).phrases
    several_channels = len({phrase.channel for phrase in phrases}) > 1
    for number, phrase in enumerate(sorted(phrases, key=lambda phrase: phrase.times[0] or 0)):
        # The first reading is the best, though it need not have the highest confidence.
        best = phrase.readings[0] if phrase.readings else phrase
        start, end = phrase.times
        timed = [(word.word, (*word.times, word.confidence)) for word in best.words or []]
        words = aligned(best.text, timed) if timed else spanning(best.text, start, end)
        cue = None if start is None or end is None else CueLine(number, start, end)
        yield from said_by(speaker_name(phrase.channel if several_channels else None, phrase.speaker), words, cue)
