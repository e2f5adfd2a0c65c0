"""Whisper and its relatives: openai-whisper, whisperX, whisper-timestamped, OpenAI's verbose JSON and whisper.cpp."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field

from screen.formats.conversation import Said, said_by
from screen.formats.results import Number, Shape, TimedWord, aligned, heard, spanning
from screen.records import CueLine


class _Segment(Shape):
    start: Number = None
    end: Number = None
    text: str
    speaker: str | None = None
    words: list[TimedWord] | None = None


class _Transcript(Shape):
    text: str = ""
    segments: list[_Segment] | None = None
    words: list[TimedWord] | None = None


def read(document: dict[str, Any]) -> Iterator[Said]:
    transcript = _Transcript.model_validate(document)
    if transcript.words or not transcript.segments:
        # OpenAI's words are apart from its segments, and have no punctuation.
        words = heard(transcript.words or [])
        yield from said_by(None, aligned(transcript.text, words) or words)
    else:
        yield from _words_of(transcript.segments)


def _words_of(segments: Sequence[_Segment]) -> Iterator[Said]:
    for number, segment in enumerate(segments):
        cue = None if segment.start is None or segment.end is None else CueLine(number, segment.start, segment.end)
        speaker = segment.speaker
        if not segment.words:
            yield from said_by(speaker, spanning(segment.text, segment.start, segment.end), cue)
        for word in _joined(segment.words or []):
            speaker = word.speaker or speaker
            yield from said_by(speaker, word.heard(), cue)


def _joined(pieces: list[TimedWord]) -> list[TimedWord]:
    """Where pieces carry their leading spaces, one without a space goes on with the word before it."""
    if not any(piece.word.startswith(" ") for piece in pieces):
        return pieces
    words: list[TimedWord] = []
    for piece in pieces:
        if words and not piece.word.startswith(" "):
            words[-1].word += piece.word
            if any(map(str.isalnum, piece.word)):
                confidences = [one.confidence for one in (words[-1], piece) if one.confidence is not None]
                words[-1].end, words[-1].confidence = piece.end, min(confidences, default=None)
        else:
            words.append(piece)
    return words


class _Offsets(Shape):
    start: float = Field(alias="from")
    end: float = Field(alias="to")


class _Timed(Shape):
    text: str
    offsets: _Offsets | None = None

    @property
    def seconds(self) -> dict[str, Any]:
        return {"start": self.offsets.start / 1000, "end": self.offsets.end / 1000} if self.offsets else {}


class _Token(_Timed):
    p: Number = None


class _CppSegment(_Timed):
    tokens: list[_Token] = Field([])
    speaker: str | None = None
    speaker_turn_next: bool = False


class _CppTranscript(Shape):
    transcription: list[_CppSegment]


def read_cpp(document: dict[str, Any]) -> Iterator[Said]:
    parts = _CppTranscript.model_validate(document).transcription
    # tinydiarize tells only that the speaker changes, so each change gets a new name.
    counts_turns, turn = any(part.speaker_turn_next for part in parts), 1
    segments = []
    for part in parts:
        tokens = [token for token in part.tokens if not token.text.startswith("[_")]
        words = [TimedWord(word=token.text, confidence=token.p, **token.seconds) for token in tokens]
        speaker = f"turn {turn}" if counts_turns else part.speaker
        segments.append(_Segment(text=part.text, speaker=speaker, words=words, **part.seconds))
        turn += part.speaker_turn_next
    return _words_of(segments)
