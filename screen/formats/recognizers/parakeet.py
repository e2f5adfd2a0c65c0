"""The JSON of parakeet-mlx: sentences made of timed pieces of words."""

from collections.abc import Iterator
from typing import Any

from screen.formats.conversation import Said
from screen.formats.recognizers.declaring import First, Json, Mark, TranscriptFormat
from screen.formats.recognizers.segments import Segment, words_of
from screen.formats.results import Shape, TimedWord, named


class _SentenceMark(Mark):
    tokens: list[Any]


class _TranscriptMark(Mark):
    sentences: First[_SentenceMark]


class _Sentence(Segment):
    words: list[TimedWord] | None = named("tokens")


class _Transcript(Shape):
    sentences: list[_Sentence]


def _read(document: Json) -> Iterator[Said]:
    yield from words_of(_Transcript.model_validate(document).sentences)


FORMATS = (TranscriptFormat((_TranscriptMark,), _read),)
