"""Runs the parts in a row, in this process."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import compress, count
from os import PathLike
from typing import Any

from screen.input import lines
from screen.input.dictation import END, Dictation, Spoken, pushed, updated
from screen.input.live import LiveInput
from screen.input.readers import reading
from screen.input.results import Result
from screen.input.turns import DEFAULT_STREAM, Turn, batched, in_batches, of_texts
from screen.model_files import ModelSource, TopicSource, set_up
from screen.output.transcript import Transcript
from screen.records import Event, Utterance
from screen_modules.arrays import shares
from screen_modules.graph import GRAPH, Graph, with_topics
from screen_modules.messages import MOST_WORDS, Framed, Hypotheses
from screen_modules.model import Model

READ_AHEAD_WORDS = 8192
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
        fillers: Iterable[str] = (),
        drop_markers: bool = False,
        threshold: float | None = None,
        topics: TopicSource | None = None,
    ) -> None:
        """Words in `protect` never go, those in `fillers` always do, and `lexicon` gives new words their categories."""
        self.model = set_up(
            model,
            topics,
            protect=protect,
            lexicon=lexicon,
            fillers=fillers,
            drop_markers=drop_markers,
            threshold=threshold,
        )
        self._graph = graph = with_topics(graph) if topics else graph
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
        return self.utterances(of_texts(texts, language))

    def read(
        self,
        file: str | PathLike[str],
        format: str | None = None,
        encoding: str = "utf-8",
        *,
        language: str | None = None,
    ) -> Iterator[Utterance]:
        """The utterances of a recognizer's file. Its content tells its format, unless `format` does."""
        return self.utterances(reading.read(file, format, encoding, language))

    def stream(
        self, name: str = DEFAULT_STREAM, *, speaker: str | None = None, language: str | None = None
    ) -> "Stream":
        return Stream(self, Turn([], stream=name, speaker=speaker).in_language(language), count())

    def session(self, format: str | None = None, *, language: str | None = None) -> "Session":
        return Session(LiveInput(partial(Stream, self), format, language))

    def utterances(self, turns: Iterable[Turn], read_ahead: int = READ_AHEAD_WORDS) -> Iterator[Utterance]:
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

    def _in_order(self, whole_turns: list[Turn]) -> Iterator[Utterance]:
        """Gives each utterance as soon as it and all those before it are finished."""
        parted = list(map(lines.apart, whole_turns))
        turns = [line for own_lines in parted for line in own_lines]
        transcripts: list[Transcript | None] = list(map(Transcript, turns))
        finished: list[list[Utterance]] = [[] for _ in turns]
        due = deque(shares(map(len, parted)))
        for index, answer in self.answers(turns):
            if transcript := transcripts[index]:
                finished[index] += transcript.utterances(answer)
            if answer.path.end:
                transcripts[index] = None
            while due:
                first, running = finished[due[0].start], any(transcripts[due[0]])
                if len(finished[due[0]]) == 1:
                    yield from first
                    first.clear()
                elif not running:
                    yield lines.together([utterance for (utterance,) in finished[due[0]]])
                if running:
                    break
                due.popleft()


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
        return [event for events in self.steps(result) for event in events]

    def steps(self, result: Result) -> Iterator[list[Event]]:
        """The events of `take`, a few hundred words at a time."""
        for message in self._dictation.take(result):
            (self._states,), (answer,) = self._analyzer.advance([self._states], [message])
            yield self._transcript.events(answer)
        if result.kind == "end":
            self._states, self._transcript = self._analyzer.initial, Transcript(self._who, self._ids)


class Session:
    """Takes a live recognizer's messages as it sends them, and keeps their streams, channels and speakers apart."""

    def __init__(self, input: LiveInput[Stream]) -> None:
        self.input = input

    def take(self, message: object) -> list[Event]:
        """`message` is a JSON object, as text or parsed."""
        return self._deliver(self.input.route(message))

    def end(self) -> list[Event]:
        """Ends every open turn."""
        return self._deliver(self.input.hang_up())

    def _deliver(self, routed: list[tuple[Stream, Result]]) -> list[Event]:
        return [event for stream, result in routed for event in stream.take(result)]


_default_analyzer = cache(Analyzer)


def analyze(text: str, *, language: str | None = None) -> Utterance:
    """Analyses a text as one utterance, with the default model."""
    return _default_analyzer().analyze(text, language=language)


def clean(text: str, *, language: str | None = None) -> str:
    """The text without its pauses, fillers and repaired slips."""
    return analyze(text, language=language).clean
