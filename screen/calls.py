"""The calls that are the same in process and on the graph, but for being awaited there."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from os import PathLike
from typing import Generic, TypeVar

from screen.dictation import END, Spoken, pushed, updated
from screen.formats import live, reading
from screen.formats.results import Result
from screen.switchboard import Listener, Switchboard
from screen.turns import DEFAULT_STREAM, Turn, is_english

Utterances = TypeVar("Utterances")
Events = TypeVar("Events")


class Analyzing(ABC, Generic[Utterances, Listener]):
    """Analyses texts, files and streams."""

    @abstractmethod
    def utterances(self, turns: Iterable[Turn]) -> Utterances:
        """The utterances of whole turns, in order."""

    @abstractmethod
    def _listener(self, who: Turn, ids: Iterator[int]) -> Listener:
        """A stream for this speaker, whose words take their ids from `ids`."""

    def pipe(self, texts: Iterable[str], *, language: str | None = None) -> Utterances:
        """One utterance for each text, in order. The texts are read ahead and analysed in batches."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes several texts; for one, call analyze()")
        return self.utterances(Turn.of_text(text, language) for text in texts)

    def read(
        self,
        file: str | PathLike[str],
        format: str | None = None,
        encoding: str = "utf-8",
        *,
        language: str | None = None,
    ) -> Utterances:
        """The utterances of a recognizer's file. Its content tells its format, unless `format` does."""
        return self.utterances(turn.in_language(language) for turn in reading.read(file, format, encoding))

    def stream(
        self, name: str = DEFAULT_STREAM, *, speaker: str | None = None, language: str | None = None
    ) -> Listener:
        return self._listener(Turn([], stream=name, speaker=speaker).in_language(language), count())


class Dictated(ABC, Generic[Events]):
    """One speaker's words as they come. Each call returns the events that it causes."""

    @abstractmethod
    def take(self, result: Result) -> Events: ...

    def push(
        self, word: str, start: float | None = None, end: float | None = None, confidence: float | None = None
    ) -> Events:
        """Adds one fixed word, in place of any draft."""
        return self.take(pushed(word, (start, end, confidence)))

    def update(self, words: Spoken, final: bool = False) -> Events:
        """Sets the recognizer's draft of what follows the fixed words. `final` fixes it."""
        return self.take(updated(words, final))

    def end(self) -> Events:
        """Ends the turn: fixes any draft and commits every word. The stream can go on with a new turn."""
        return self.take(END)


class Routing(ABC, Generic[Events, Listener]):
    """Takes a live recognizer's messages as it sends them, and keeps their streams, channels and speakers apart."""

    def __init__(
        self, listener: Callable[[Turn, Iterator[int]], Listener], format_name: str | None, language: str | None
    ) -> None:
        self._format, english = format_name, is_english(language)
        ids: dict[str, Iterator[int]] = defaultdict(count)
        self._switchboard = Switchboard(
            lambda name, speaker: listener(Turn([], stream=name, speaker=speaker, english=english), ids[name])
        )

    @abstractmethod
    def _deliver(self, routed: list[tuple[Listener, Result]]) -> Events: ...

    def take(self, message: object) -> Events:
        """`message` is a JSON object, as text or parsed."""
        return self._deliver(self.route(message))

    def end(self) -> Events:
        """Ends every open turn."""
        return self._deliver(self.hang_up())

    def route(self, message: object) -> list[tuple[Listener, Result]]:
        """What `take` delivers to each stream, for a caller that delivers it by itself."""
        results = live.results_of(message, self._format)
        return [pair for result in results for pair in self._switchboard.route(result)]

    def hang_up(self) -> list[tuple[Listener, Result]]:
        """What `end` delivers to each stream."""
        return list(self._switchboard.hang_up())
