"""Runs the parts in a row, in this process."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, count
from os import PathLike
from typing import Any

from screen.dictation import END, Dictation, Spoken, pushed, updated
from screen.errors import naming_the_field
from screen.formats import live, reading
from screen.formats.results import Result
from screen.model_files import ModelSource, TopicSource, load_model, load_topics
from screen.records import Event, Utterance
from screen.switchboard import Switchboard
from screen.transcript import Transcript
from screen.turns import DEFAULT_STREAM, Turn, batched, in_batches, is_english
from screen_modules.controls import Controls
from screen_modules.graph import GRAPH, Graph, with_topics
from screen_modules.messages import MOST_WORDS, Framed, Hypotheses
from screen_modules.model import Model

READ_AHEAD_WORDS = 16_384
_BATCH_WORDS = 1024

States = tuple[Any, ...]
"""One stream's state in each part."""


class Analyzer:
    """Analyses texts and streams with one model. It keeps no state of its own, so threads can share it."""

    def __init__(
        self,
        model: ModelSource = "default",
        graph: Graph = GRAPH,
        *,
        protect: Iterable[str] = (),
        lexicon: Mapping[str, str] | None = None,
        drop_markers: bool = False,
        threshold: float | None = None,
        topics: TopicSource | None = None,
    ) -> None:
        """`protect` lists words and phrases that are never deleted, and `lexicon` gives new words their categories."""
        self.model = load_model(model)
        self._graph = graph = with_topics(graph) if topics else graph
        if protect or lexicon or drop_markers or threshold is not None or topics:
            with naming_the_field():
                given = {
                    "protect": protect,
                    "lexicon": lexicon or {},
                    "drop_markers": drop_markers,
                    "threshold": threshold,
                }
                controls = Controls.model_validate(given)
            self.model = self.model.set_up(controls, load_topics(topics) if topics else None)
        self._parts = [part(self.model) for part in graph]
        self.initial: States = tuple(part.initial for part in self._parts)

    def __reduce__(self) -> tuple[type["Analyzer"], tuple[Model, Graph]]:
        return Analyzer, (self.model, self._graph)

    def analyze(self, text: str, *, language: str | None = None) -> Utterance:
        return next(self.pipe([text], language=language))

    def clean(self, text: str, *, language: str | None = None) -> str:
        return self.analyze(text, language=language).clean

    def pipe(self, texts: Iterable[str], *, language: str | None = None) -> Iterator[Utterance]:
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
    ) -> Iterator[Utterance]:
        """The utterances of a recognizer's file. Its content tells its format, unless `format` does."""
        return self.utterances(turn.in_language(language) for turn in reading.read(file, format, encoding))

    def stream(
        self, name: str = DEFAULT_STREAM, *, speaker: str | None = None, language: str | None = None
    ) -> "Stream":
        return Stream(self, Turn([], stream=name, speaker=speaker).in_language(language), count())

    def session(self, format: str | None = None, *, language: str | None = None) -> "Session":
        return Session(self, format, language)

    def utterances(self, turns: Iterable[Turn], read_ahead: int = READ_AHEAD_WORDS) -> Iterator[Utterance]:
        """The utterances of whole turns, in order."""
        errors: list[Exception] = []
        for some in batched(turns, read_ahead, errors):
            yield from self._in_order(some)
        for error in errors:
            raise error

    def answers(self, turns: Sequence[Turn], words: int = MOST_WORDS) -> Iterator[tuple[int, Framed]]:
        """Each turn's index and answers, when it is given so many words at a time."""
        loads = [min(turn.load, words + 1) for turn in turns]
        # Turns of one length keep each step of a recurrent layer full.
        for batch in in_batches(sorted(range(len(turns)), key=loads.__getitem__), loads.__getitem__, _BATCH_WORDS):
            running = [(index, turns[index].hypotheses(words), self.initial) for index in batch]
            while running:
                indices, messages, before = zip(*running, strict=True)
                states, found = self.advance(before, list(map(next, messages)))
                yield from zip(indices, found, strict=True)
                running = list(compress(zip(indices, messages, states, strict=True), [not a.path.end for a in found]))

    def advance(self, states: Sequence[States], inputs: Sequence[Hypotheses]) -> tuple[list[States], Sequence[Framed]]:
        """One step of the whole graph, for each of several streams."""
        messages: Sequence[Any] = inputs
        new_states = []
        for part, own_states in zip(self._parts, zip(*states, strict=True), strict=True):
            after, messages = zip(*part(own_states, messages), strict=True)
            new_states.append(after)
        return list(zip(*new_states, strict=True)), messages

    def _in_order(self, turns: list[Turn]) -> Iterator[Utterance]:
        transcripts: list[Transcript | None] = list(map(Transcript, turns))
        finished: list[list[Utterance]] = [[] for _ in turns]
        due = 0
        for index, answer in self.answers(turns):
            if transcript := transcripts[index]:
                finished[index] += transcript.utterances(answer)
            if answer.path.end:
                transcripts[index] = None
            while due < len(turns):
                yield from finished[due]
                finished[due].clear()
                if transcripts[due]:
                    break
                due += 1


class Stream:
    """One speaker's words as they come. Each call returns the events that it causes."""

    def __init__(self, analyzer: Analyzer, who: Turn, ids: Iterator[int]) -> None:
        self._analyzer, self._who, self._ids = analyzer, who, ids
        self._dictation = Dictation(who.english)
        self._states, self._transcript = analyzer.initial, Transcript(who, ids)

    def push(
        self, word: str, start: float | None = None, end: float | None = None, confidence: float | None = None
    ) -> list[Event]:
        """Adds one fixed word, in place of any draft."""
        return self.take(pushed(word, (start, end, confidence)))

    def update(self, words: Spoken, final: bool = False) -> list[Event]:
        """Sets the recognizer's draft of what follows the fixed words. `final` fixes it."""
        return self.take(updated(words, final))

    def end(self) -> list[Event]:
        """Ends the turn: fixes any draft and commits every word. The stream can go on with a new turn."""
        return self.take(END)

    def take(self, result: Result) -> list[Event]:
        events = []
        for message in self._dictation.take(result):
            (self._states,), (answer,) = self._analyzer.advance([self._states], [message])
            events += self._transcript.events(answer)
        if result.kind == "end":
            self._states, self._transcript = self._analyzer.initial, Transcript(self._who, self._ids)
        return events


class Session:
    """Takes a live recognizer's messages as it sends them, and keeps their streams, channels and speakers apart."""

    def __init__(self, analyzer: Analyzer, format_name: str | None, language: str | None) -> None:
        self._format, english = format_name, is_english(language)
        ids: dict[str, Iterator[int]] = defaultdict(count)
        self._switchboard = Switchboard(
            lambda name, speaker: Stream(analyzer, Turn([], stream=name, speaker=speaker, english=english), ids[name])
        )

    def take(self, message: object) -> list[Event]:
        """`message` is a JSON object, as text or parsed."""
        routed = [pair for result in live.results_of(message, self._format) for pair in self._switchboard.route(result)]
        return [event for stream, result in routed for event in stream.take(result)]

    def end(self) -> list[Event]:
        """Ends every open turn."""
        return [event for stream, result in self._switchboard.hang_up() for event in stream.take(result)]


_default_analyzer = cache(Analyzer)


def analyze(text: str, *, language: str | None = None) -> Utterance:
    """Analyses a text as one utterance, with the default model."""
    return _default_analyzer().analyze(text, language=language)


def clean(text: str, *, language: str | None = None) -> str:
    """The text without its pauses, fillers and repaired slips."""
    return analyze(text, language=language).clean
