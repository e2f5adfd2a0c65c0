"""Rev AI: finished transcripts, and the hypotheses of its streaming API."""

from collections.abc import Iterator
from typing import Any, Literal

from screen.formats.conversation import Said
from screen.formats.recognizers.declaring import Json, LiveFormat, LiveReader, Mark, TranscriptFormat
from screen.formats.recognizers.words import joined
from screen.formats.results import Number, Result, Shape


class _TranscriptMark(Mark):
    monologues: list[Any]


class _HypothesisMark(Mark):
    type: Literal["partial", "final"]
    elements: list[Any]


class _ConnectedMark(Mark):
    type: Literal["connected"]
    id: str


class _Element(Shape):
    type: str
    value: str
    ts: Number = None
    end_ts: Number = None
    confidence: Number = None
    speaker_id: str | None = None


class _Monologue(Shape):
    speaker: str | None = None
    elements: list[_Element]

    def said(self) -> list[Said]:
        return joined(
            Said(
                one.value if one.type == "punct" else f" {one.value}",
                (one.ts, one.end_ts, one.confidence),
                one.speaker_id or self.speaker,
            )
            for one in self.elements
        )


class _Transcript(Shape):
    monologues: list[_Monologue]


def _read(document: Json) -> Iterator[Said]:
    for monologue in _Transcript.model_validate(document).monologues:
        yield from monologue.said()


class _Reader(LiveReader):
    def read(self, message: Json) -> list[Result]:
        if message.get("type") == "connected":
            return []
        words = _Monologue.model_validate(message).said()
        return self.channel.final(words) if message.get("type") == "final" else self.channel.draft(words)


FORMATS = (TranscriptFormat((_TranscriptMark,), _read), LiveFormat((_HypothesisMark, _ConnectedMark), _Reader))
