"""The messages of live recognizers: our own JSON lines, Vosk, Deepgram and IBM Watson."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, Self

from pydantic import Field, FiniteFloat, model_validator

from screen import lattices
from screen.errors import InputError, naming_the_field
from screen.formats.json_values import values
from screen.formats.languages import declared_in
from screen.formats.results import Result, Shape, TimedWord, TimedWords, heard, named, spanning, speaker_name
from screen.records import ErrorEvent
from screen.turns import DEFAULT_STREAM, split_words
from screen_modules.speech.sequence import Heard

_RANK_SCORE = -1.0


class Named(Shape):
    stream: str = Field(DEFAULT_STREAM, max_length=1000)
    speaker: str | None = Field(None, max_length=1000)


class _Alternative(Shape):
    words: TimedWords = named("words", "result", "text", default=...)
    score: FiniteFloat | None = None
    confidence: FiniteFloat | None = None


class _Competing(Shape):
    word: str = Field(pattern=r"^\S+$")
    start: FiniteFloat
    end: FiniteFloat
    confidence: FiniteFloat = 1.0


class _Line(Named):
    """Our own line. Vosk's results, and our utterance records, are such lines under other names."""

    word: str | None = None
    start: FiniteFloat | None = None
    end: FiniteFloat | None = None
    confidence: FiniteFloat | None = None
    partial: TimedWords | None = named("partial_result", "partial")
    final: TimedWords | None = named("final", "result", "words", "text")
    alternatives: list[_Alternative] | None = None
    competing: list[_Competing] | None = None
    end_of_turn: bool | None = None

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        given = [
            name
            for name in ("word", "partial", "final", "alternatives", "competing")
            if getattr(self, name) is not None
        ]
        if len(given) > 1:
            raise ValueError(f"a line has both {given[0]!r} and {given[1]!r}")
        if not given and self.end_of_turn is None:
            raise ValueError("a line needs 'word', 'partial', 'final', 'alternatives', 'competing' or 'end_of_turn'")
        return self


def own(message: dict[str, Any]) -> Iterator[Result]:
    line = _Line.model_validate(message)
    who = line.stream, line.speaker
    if line.word is not None:
        yield Result("word", [(word, (line.start, line.end, line.confidence)) for word in split_words(line.word)], *who)
    elif line.partial is not None:
        yield Result("partial", heard(line.partial), *who)
    elif line.final is not None:
        yield Result("final", heard(line.final), *who)
    elif line.alternatives is not None:
        yield Result("final", _n_best(line.alternatives) if line.alternatives else [], *who)
    elif line.competing is not None:
        words = ((one.word, one.start, one.end, one.confidence) for one in line.competing)
        yield Result("final", lattices.of_competing_words(words), *who)
    if line.end_of_turn or "frames" in message:
        yield Result("end", (), *who)


def _n_best(alternatives: list[_Alternative]) -> lattices.Lattice:
    given = [one.confidence if one.score is None else one.score for one in alternatives]
    scores = [score for score in given if score is not None]
    if len(scores) < len(given):
        scores = [rank * _RANK_SCORE for rank in range(len(given))]
    elif alternatives[0].score is None and all(0 <= score <= 1 for score in scores):
        # Vosk's confidences are log likelihoods already, in the hundreds.
        scores = list(map(lattices.log_confidence, scores))
    return lattices.of_n_best([(heard(one.words), score) for one, score in zip(alternatives, scores, strict=True)])


class DeepgramAlternative(Shape):
    transcript: str = ""
    words: list[TimedWord] = Field(default=[])


class DeepgramChannel(Shape):
    alternatives: list[DeepgramAlternative]

    @property
    def words(self) -> list[TimedWord]:
        best = self.alternatives[0] if self.alternatives else DeepgramAlternative()
        return best.words or [TimedWord(word=best.transcript)]


class _DeepgramResults(Named):
    channel: DeepgramChannel
    channel_index: list[int] = Field(default=[])
    is_final: bool = True
    from_finalize: bool = False


def deepgram(message: dict[str, Any]) -> Iterator[Result]:
    """`speech_final` ends nothing: by default it marks any pause of 10 ms, such as the one before a repair."""
    if message.get("type", "Results") != "Results":
        if message["type"] in ("UtteranceEnd", "Metadata"):
            yield Result("end", (), Named.model_validate(message).stream)
        return
    results = _DeepgramResults.model_validate(message)
    index, channels = [*results.channel_index, 1, 1][:2]
    for speaker, words in groupby(results.channel.words, lambda word: word.speaker):
        # An interim's speakers are guesses, and a draft left with the wrong one would be said twice.
        if results.is_final or speaker is None:
            name = speaker_name(index if channels > 1 else None, speaker or results.speaker)
            yield Result("final" if results.is_final else "partial", heard(list(words)), results.stream, name)
    if results.from_finalize:
        yield Result("end", (), results.stream)


class _WatsonAlternative(Shape):
    transcript: str
    timestamps: list[tuple[str, FiniteFloat, FiniteFloat]] | None = None
    word_confidence: list[tuple[str, FiniteFloat]] = Field(default=[])


class WatsonResult(Shape):
    final: bool = True
    alternatives: list[_WatsonAlternative] = Field(min_length=1)

    def heard(self) -> list[Heard]:
        best = self.alternatives[0]
        if not best.timestamps:
            return spanning(best.transcript, None, None)
        confidences = dict(enumerate(confidence for _, confidence in best.word_confidence))
        return [
            (word, (start, end, confidences.get(at)))
            for at, (text, start, end) in enumerate(best.timestamps)
            for word in split_words(text)
        ]


class _WatsonResults(Named):
    results: list[WatsonResult] = Field(default=[])


def watson(message: dict[str, Any]) -> Iterator[Result]:
    said = _WatsonResults.model_validate(message)
    for final, results in groupby(said.results, lambda result: result.final):
        words = [word for result in results for word in result.heard()]
        yield Result("final" if final else "partial", words, said.stream, said.speaker)


READERS: dict[str, Callable[[dict[str, Any]], Iterator[Result]]] = {
    "jsonl": own,
    "vosk": own,
    "deepgram": deepgram,
    "watson": watson,
}
_DEEPGRAM_TYPES = ("Results", "UtteranceEnd", "SpeechStarted", "Metadata")


def results_of(message: object, format_name: str | None = None) -> list[Result]:
    """`message` is a JSON object, its text, or the error that `live_values` gave in its place."""
    if format_name not in (None, *READERS):
        raise InputError(f"there is no live format {format_name!r}; there are {', '.join(READERS)}")
    if isinstance(message, InputError):
        raise message
    if isinstance(message, str) and message.lstrip().startswith("{"):
        return [result for _, value in values(message) for result in results_of(value, format_name)]
    if not isinstance(message, dict):
        raise InputError("a message is a JSON object")
    if format_name is None:
        is_deepgram = message.get("type") in _DEEPGRAM_TYPES or isinstance(message.get("channel"), dict)
        is_watson = bool(message.keys() & {"results", "result_index", "speaker_labels"}) or message.keys() == {"state"}
        format_name = "deepgram" if is_deepgram else "watson" if is_watson else "jsonl"
    with naming_the_field():
        results = list(READERS[format_name](message))
    english = declared_in(message)
    return results if english is None else [result._replace(english=english) for result in results]


def error_event(line: int, message: object, error: Exception) -> ErrorEvent:
    """For the stream that a bad message belongs to, as far as that can be told."""
    if isinstance(message, str):
        with suppress(InputError, StopIteration):
            _, message = next(values(message))
    name = message.get("stream") if isinstance(message, dict) else None
    known = isinstance(name, str | int) and str(name).isprintable()
    return ErrorEvent("error", str(name) if known else DEFAULT_STREAM, line, str(error))
