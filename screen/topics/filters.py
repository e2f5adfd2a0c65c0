"""Classifies whole phrases, or shows the classes after each word."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from screen.input.turns import in_batches
from screen.model_files import TopicSource, load_topics
from screen.records import Topic
from screen_modules.arrays import Floats, shares
from screen_modules.topic.model import TopicModel
from screen_modules.topic.network import PlausibilityNetwork
from screen_modules.topic.significance import words_of

BATCH_WORDS = 16_384


class Filter:
    """Answers with a trained topic model. It needs no extra, and threads can share it."""

    def __init__(self, model: TopicSource = "clinc") -> None:
        self.model = load_topics(model)
        self._network = PlausibilityNetwork(self.model)
        self.classes = self._network.classes

    def __reduce__(self) -> tuple[type["Filter"], tuple[TopicModel]]:
        return Filter, (self.model,)

    def classify(self, text: str) -> Topic:
        trace = self._network.traces([words_of(text)])
        return self.topics(trace[-1:] if len(trace) else self.plausibilities([text]))[0]

    def trace(self, text: str) -> list[Topic]:
        """The topic after each of the text's words."""
        return self.topics(next(self.traces([words_of(text)])))

    def pipe(self, texts: Iterable[str]) -> Iterator[Topic]:
        rest = iter(_several(texts))
        while batch := list(islice(rest, 2048)):
            yield from self.topics(self.plausibilities(batch))

    def plausibilities(self, texts: Iterable[str]) -> Floats:
        """For each text and each of `classes`, a number from 0 to 1. They need not add up to 1."""
        return self.after_last_words(map(words_of, _several(texts)))

    def after_last_words(self, phrases: Iterable[Sequence[str]]) -> Floats:
        rows = [np.zeros((0, len(self.classes)), np.float32)]
        for batch in _batches(phrases):
            lengths = np.array(list(map(len, batch)))
            rows.append(np.pad(self._network.traces(batch), ((1, 0), (0, 0)))[lengths.cumsum() * (lengths > 0)])
        return np.concatenate(rows)

    def traces(self, phrases: Iterable[Sequence[str]]) -> Iterator[Floats]:
        for batch in _batches(phrases):
            yield from map(self._network.traces(batch).__getitem__, shares(map(len, batch)))

    def topics(self, plausibilities: Floats) -> list[Topic]:
        return Topic.of_rows(self.classes, plausibilities)


def _several(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        raise TypeError("this takes several texts; for one, call classify()")
    return texts


def _batches(phrases: Iterable[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    return in_batches(phrases, lambda phrase: len(phrase) + 1, BATCH_WORDS)
