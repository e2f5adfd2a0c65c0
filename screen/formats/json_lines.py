"""Our own JSON lines: one hypothesis a line, or one utterance record a line."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Generic, Protocol, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, model_validator

from screen.dictation import Dictation, Spoken, TimedWords
from screen.errors import InputError, at_line, first_cause
from screen.turns import DEFAULT_STREAM, Turn
from screen_modules.messages import UNHEARD, Acoustics, Hypotheses, Seconds

Result = TypeVar("Result")


class _Named(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    stream: str = Field(DEFAULT_STREAM, max_length=1000)
    speaker: str | None = None


class Line(_Named):
    word: str | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: FiniteFloat | None = None
    partial: TimedWords | None = None
    final: TimedWords | None = None
    end_of_turn: bool | None = None
    text: str | None = None
    """With `words`, this is how an utterance record begins. It is a whole turn."""
    words: TimedWords | None = None

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        given = [name for name in ("word", "partial", "final") if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(f"a line has both {given[0]!r} and {given[1]!r}")
        if not given and self.end_of_turn is None and self.text is None:
            raise ValueError("a line needs 'word', 'partial', 'final' or 'end_of_turn'")
        return self


def parse(line: str | bytes) -> Line:
    try:
        return Line.model_validate_json(line.strip())
    except ValidationError as error:
        raise InputError(first_cause(error)) from None


def stream_of(line: bytes) -> str:
    """The stream that a bad line belongs to, as far as that can be told."""
    try:
        return _Named.model_validate_json(line).stream
    except ValidationError:
        return DEFAULT_STREAM


class Listener(Protocol[Result]):
    def push(self, word: str, start: float | None, end: float | None, confidence: float | None) -> list[Result]: ...

    def update(self, words: Spoken, final: bool) -> list[Result]: ...

    def end(self) -> list[Result]: ...


class Speakers(Generic[Result]):
    """Hands each line to the open turn of its stream and speaker."""

    def __init__(self, open_turn: Callable[[str, str | None], Listener[Result]]) -> None:
        self._open_turn = open_turn
        self._streams: dict[str, dict[str | None, Listener[Result]]] = {}

    def take(self, line: Line) -> list[Result]:
        results: list[Result] = []
        if line.word is not None:
            results = self._turn(line).push(line.word, line.start, line.end, line.confidence)
        elif line.partial is not None:
            results = self._turn(line).update(line.partial, final=False)
        elif line.final is not None:
            results = self._turn(line).update(line.final, final=True)
        elif line.text is not None:
            return self._turn(line).update(line.words or line.text, final=True) + self._end(line.stream, [line.speaker])
        if line.end_of_turn:
            # With no speaker named, the turn is over for everyone on the stream.
            results += self._end(
                line.stream, list(self._streams.get(line.stream, ())) if line.speaker is None else [line.speaker]
            )
        return results

    def end_all(self) -> list[Result]:
        return [result for stream, turns in list(self._streams.items()) for result in self._end(stream, list(turns))]

    def _turn(self, line: Line) -> Listener[Result]:
        turns = self._streams.setdefault(line.stream, {})
        if line.speaker not in turns:
            turns[line.speaker] = self._open_turn(line.stream, line.speaker)
        return turns[line.speaker]

    def _end(self, stream: str, speakers: list[str | None]) -> list[Result]:
        turns = self._streams.get(stream, {})
        results = [result for speaker in speakers if speaker in turns for result in turns.pop(speaker).end()]
        if not turns:
            self._streams.pop(stream, None)
        return results


class _Collector:
    """Listens as a stream would, but only keeps the fixed words."""

    def __init__(self, stream: str, speaker: str | None) -> None:
        self._dictation = Dictation()
        self._acoustics: list[Acoustics] = []
        self._turn = Turn([], self._acoustics, stream=stream, speaker=speaker)

    def push(self, word: str, start: float | None, end: float | None, confidence: float | None) -> list[Turn]:
        return self._keep(self._dictation.push(word, (start, end, confidence)))

    def update(self, words: Spoken, final: bool) -> list[Turn]:
        return self._keep(self._dictation.update(words, final))

    def end(self) -> list[Turn]:
        self._keep(self._dictation.end())
        return [self._turn] if self._turn.words else []

    def _keep(self, messages: list[Hypotheses]) -> list[Turn]:
        for message in messages:
            if not message.draft:
                self._turn.words.extend(message.words)
                self._acoustics += message.acoustics or [UNHEARD] * len(message.words)
        return []


def read(lines: Iterable[str]) -> Iterator[Turn]:
    """The turns, in the order in which they end."""
    next_ids: Counter[str] = Counter()
    for turn in _turns(lines):
        yield replace(turn, first_id=next_ids[turn.stream])
        next_ids[turn.stream] += len(turn.words)


def _turns(lines: Iterable[str]) -> Iterator[Turn]:
    speakers = Speakers(_Collector)
    for number, line in enumerate(lines, 1):
        if line.strip():
            with at_line(number):
                ended = speakers.take(parse(line))
            yield from ended
    yield from speakers.end_all()
