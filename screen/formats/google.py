"""Google Cloud Speech-to-Text, versions 1 and 2, as the REST API and the client libraries write it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from screen.formats.conversation import Said, interleaved, said_by
from screen.formats.results import Number, Shape, TimedWord, named, spanning, speaker_name


class _Duration(Shape):
    seconds: float = 0
    nanos: float = 0


def _seconds(duration: object) -> object:
    if isinstance(duration, dict):
        parts = _Duration.model_validate(duration)
        return parts.seconds + parts.nanos / 1e9
    return duration.removesuffix("s") if isinstance(duration, str) else duration


_Time = Annotated[Number, BeforeValidator(_seconds)]


class _Word(TimedWord):
    start: _Time = named("startTime", "startOffset", "start_time", "start_offset")
    end: _Time = named("endTime", "endOffset", "end_time", "end_offset")
    speaker: str | None = named("speakerLabel", "speakerTag", "speaker_label", "speaker_tag")


class _Alternative(Shape):
    transcript: str = ""
    words: list[_Word] = Field([])


class _Result(Shape):
    alternatives: list[_Alternative] = Field([])
    channel: str | None = named("channelTag", "channel_tag")


class _Response(Shape):
    results: list[_Result]


def read(document: dict[str, Any]) -> Iterator[Said]:
    by_channel: dict[str | None, list[_Alternative]] = defaultdict(list)
    for result in _Response.model_validate(document.get("response", document)).results:
        by_channel[result.channel] += result.alternatives[:1]
    return interleaved(
        list(_words(said, channel if len(by_channel) > 1 else None)) for channel, said in by_channel.items()
    )


def _words(results: list[_Alternative], channel: str | None) -> Iterator[Said]:
    for word in (word for result in results for word in result.words):
        # Protocol buffers write a zero for what is not set, or leave a real zero out.
        word.speaker, word.confidence = None if word.speaker in ("", "0") else word.speaker, word.confidence or None
        word.start = 0.0 if word.start is None and word.end is not None else word.start
    # With diarization, the last result says every word again, with its speaker.
    timed = [result.words[0] for result in results if result.words]
    if len(timed) > 1 and timed[-1].speaker and (timed[-1].word, timed[-1].start) == (timed[0].word, timed[0].start):
        results = results[-1:]
    for result in results:
        if not result.words:
            yield from said_by(speaker_name(channel, None), spanning(result.transcript, None, None))
        for word in result.words:
            yield from said_by(speaker_name(channel, word.speaker), word.heard())
