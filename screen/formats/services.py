"""The finished transcripts of Deepgram, AWS Transcribe, AssemblyAI and IBM Watson."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from screen.errors import InputError
from screen.formats.conversation import Said, interleaved, said_by
from screen.formats.live import DeepgramChannel, WatsonResult
from screen.formats.results import Number, Shape, TimedWord, named, spanning, speaker_name


class _DeepgramResults(Shape):
    channels: list[DeepgramChannel]


class _Deepgram(Shape):
    results: _DeepgramResults


def read_deepgram(document: dict[str, Any]) -> Iterator[Said]:
    channels = _Deepgram.model_validate(document).results.channels
    return interleaved(
        [
            said
            for word in channel.words
            for said in said_by(speaker_name(number if channels[1:] else None, word.speaker), word.heard())
        ]
        for number, channel in enumerate(channels)
    )


class _AwsContent(Shape):
    content: str
    confidence: Number = None


class _AwsSpoken(Shape):
    start_time: Number = None
    speaker_label: str | None = None


class _AwsItem(_AwsSpoken):
    type: str
    end_time: Number = None
    alternatives: list[_AwsContent] = Field(min_length=1)


class _AwsChannel(Shape):
    channel_label: str | None = None
    items: list[_AwsItem]


class _AwsSegment(Shape):
    items: list[_AwsSpoken] = Field([])


class _AwsSpeakers(Shape):
    segments: list[_AwsSegment] = Field([])


class _AwsChannels(Shape):
    channels: list[_AwsChannel]


class _AwsResults(_AwsChannel):
    speaker_labels: _AwsSpeakers | None = None
    channel_labels: _AwsChannels | None = None


class _Aws(Shape):
    results: _AwsResults


def read_aws(document: dict[str, Any]) -> Iterator[Said]:
    results = _Aws.model_validate(document).results
    segments = results.speaker_labels.segments if results.speaker_labels else []
    speakers = {item.start_time: item.speaker_label for segment in segments for item in segment.items}

    def words_of(channel: _AwsChannel) -> list[Said]:
        words: list[Said] = []
        for item in channel.items:
            best = item.alternatives[0]
            if item.type != "punctuation":
                speaker = speaker_name(channel.channel_label, item.speaker_label or speakers.get(item.start_time))
                word = TimedWord(
                    word=best.content, start=item.start_time, end=item.end_time, confidence=best.confidence
                )
                words += said_by(speaker, word.heard())
            elif words:
                words[-1] = words[-1]._replace(text=words[-1].text + best.content.strip())
        return words

    return interleaved(map(words_of, results.channel_labels.channels if results.channel_labels else [results]))


class _AssemblyWord(TimedWord):
    channel: str | None = None


class _AssemblyAi(Shape):
    status: str = "completed"
    error: str | None = None
    text: str | None = None
    words: list[_AssemblyWord] | None = None


def read_assemblyai(document: dict[str, Any]) -> Iterator[Said]:
    transcript = _AssemblyAi.model_validate(document)
    if transcript.status != "completed":
        raise InputError(
            f"the transcript's status is {transcript.status!r}: {transcript.error or 'it has no words yet'}"
        )
    if not transcript.words:
        yield from said_by(None, spanning(transcript.text or "", None, None))
    several_channels = len({word.channel for word in transcript.words or []} - {None}) > 1
    for word in transcript.words or []:
        word.start, word.end = (time and time / 1000 for time in (word.start, word.end))
        yield from said_by(speaker_name(word.channel if several_channels else None, word.speaker), word.heard())


class _WatsonLabel(Shape):
    start: float = named("from", default=...)
    speaker: str


class _Watson(Shape):
    results: list[WatsonResult]
    speaker_labels: list[_WatsonLabel] = Field([])


def read_watson(document: dict[str, Any]) -> Iterator[Said]:
    transcript = _Watson.model_validate(document)
    speakers: dict[float | None, str] = {label.start: label.speaker for label in transcript.speaker_labels}
    return (
        Said(text, times, speakers.get(times[0])) for result in transcript.results for text, times in result.heard()
    )
