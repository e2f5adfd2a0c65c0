"""Builds lattices from a recognizer's alternatives, in the order in which the speech interface searches them."""

import heapq
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, pairwise
from math import copysign, log

from screen.errors import InputError
from screen.input.turns import message
from screen_modules.messages import MOST_ARCS, Arc, Hypotheses
from screen_modules.speech.sequence import Heard

LARGEST_LATTICE = 1_000_000
"""In arcs."""
_OVERLAP_SECONDS = 0.05
"""Words that overlap by less than this can follow each other."""
_SKIPPED_SPEECH = -30.0
"""The score of each second in which a path has no word though the recognizer heard one."""
_LEAST_CONFIDENCE = 1e-6
_LARGEST_SCORE = 1e8
"""Recognizers write -1e20 and the like for the log of zero. Beside that, every other score would be rounded away."""


@dataclass(frozen=True)
class Lattice:
    arcs: list[Arc]
    language_scored: bool

    def hypotheses(self) -> list[Hypotheses]:
        starts = range(0, len(self.arcs), MOST_ARCS)
        pieces = ((self.arcs[start : start + MOST_ARCS], start != starts[-1]) for start in starts)
        return [message(arcs=arcs, language_scored=self.language_scored, draft=more) for arcs, more in pieces]

    def later(self, seconds: float) -> "Lattice":
        def shifted(time: float | None) -> float | None:
            return None if time is None else round(time + seconds, 3)

        arcs = [
            arc._replace(acoustics=(shifted(arc.acoustics[0]), shifted(arc.acoustics[1]), arc.acoustics[2]))
            for arc in self.arcs
        ]
        return Lattice(arcs, self.language_scored)

    def after(self, word_count: int) -> "Lattice":
        """Without the first words of each path."""
        depths, arcs = {self.arcs[0].source: 0}, []
        for arc in self.arcs:
            depths[arc.target] = max(depths.get(arc.target, 0), depths[arc.source] + bool(arc.word))
            arcs.append(arc._replace(word="") if depths[arc.source] < word_count else arc)
        return Lattice(arcs, self.language_scored)


def check_size(arc_count: int) -> None:
    if arc_count > LARGEST_LATTICE:
        raise InputError(f"the lattice has more than {LARGEST_LATTICE:,} arcs, which is the limit")


def of_arcs(arcs: Sequence[Arc], start: int, end: int, *, language_scored: bool) -> Lattice:
    """Drops the arcs that are on no path from `start` to `end`, and numbers the nodes in the order of time."""
    check_size(len(arcs))
    leaving: dict[int, list[Arc]] = defaultdict(list)
    entering: dict[int, list[Arc]] = defaultdict(list)
    for arc in arcs:
        leaving[arc.source].append(arc)
        entering[arc.target].append(arc)
    useful = _reachable(start, leaving, 1) & _reachable(end, entering, 0)
    if end not in useful:
        raise InputError(f"the lattice has no path from its start, node {start}, to its end, node {end}")

    waiting = {node: sum(arc.source in useful for arc in entering[node]) for node in useful}
    ready = [] if waiting[start] else [(0.0, start)]
    numbers: dict[int, int] = {}
    while ready:
        time, node = heapq.heappop(ready)
        numbers[node] = len(numbers)
        for arc in leaving[node]:
            if arc.target in useful:
                waiting[arc.target] -= 1
                if not waiting[arc.target]:
                    # Without times, each word is taken to last a third of a second.
                    heapq.heappush(ready, (arc.acoustics[1] or time + 1 / 3, arc.target))
    if len(numbers) < len(useful):
        raise InputError(f"the lattice has a cycle, at or before node {min(useful - numbers.keys())}")
    ordered = [
        Arc(numbers[node], numbers[arc.target], arc.word, _bounded(arc.score), arc.acoustics)
        for node in numbers
        for arc in leaving[node]
        if arc.target in useful
    ]
    return Lattice(ordered or [Arc(0, 1, "", 0.0)], language_scored)


def _bounded(score: float) -> float:
    return score if abs(score) < _LARGEST_SCORE else copysign(_LARGEST_SCORE, score)


def _reachable(start: int, arcs: dict[int, list[Arc]], far_end: int) -> set[int]:
    found, unvisited = {start}, [start]
    while unvisited:
        for arc in arcs[unvisited.pop()]:
            if (node := (arc.source, arc.target)[far_end]) not in found:
                found.add(node)
                unvisited.append(node)
    return found


def of_n_best(alternatives: Sequence[tuple[Sequence[Heard], float]]) -> Lattice:
    """Each alternative has its words and a log score. They share their beginnings, as in a tree."""
    check_size(sum(len(words) + 1 for words, _ in alternatives))
    nodes, arcs = count(2), []
    children: dict[tuple[int, str], int] = {}
    reached: dict[int, float] = {0: 0.0}
    ranked = sorted(alternatives, key=lambda alternative: -alternative[1])
    for words, given in ranked:
        node, score = 0, _bounded(given - ranked[0][1])
        for text, acoustics in words:
            if (node, text) not in children:
                # The whole score counts from the first word that differs, so the beam can tell good from bad at once.
                children[node, text] = child = next(nodes)
                arcs.append(Arc(node, child, text, score - reached[node], acoustics))
                reached[child] = score
            node = children[node, text]
        arcs.append(Arc(node, 1, "", score - reached[node]))
    return of_arcs(arcs, 0, 1, language_scored=True)


def of_competing_words(words: Iterable[tuple[str, float, float, float]]) -> Lattice:
    """Each word has a start, an end and a confidence. One can follow another if it starts when that has ended."""
    timed = [(text, start, max(end, start), confidence) for text, start, end, confidence in words]
    check_size(len(timed))
    times = sorted({start for _, start, _, _ in timed})
    arcs = []
    for text, start, end, confidence in timed:
        source = bisect_left(times, start)
        target = max(bisect_left(times, end - _OVERLAP_SECONDS), source + 1)
        arcs.append(Arc(source, target, text, log_confidence(confidence), (start, end, confidence)))
    # A path may wait for the next word, at a price for the speech that it passes over.
    speech_ends = [0.0] * len(times)
    for arc in arcs:
        speech_ends[arc.source] = max(speech_ends[arc.source], arc.acoustics[1] or 0.0)
    heard_until = list(accumulate(speech_ends, max))
    for node, (time, later) in enumerate(pairwise([*times, max(speech_ends, default=0.0)])):
        skipped = max(min(later, heard_until[node]) - time, 0.0)
        arcs.append(Arc(node, node + 1, "", _SKIPPED_SPEECH * skipped))
    return of_arcs(arcs, 0, len(times), language_scored=True)


def log_confidence(confidence: float) -> float:
    return log(max(confidence, _LEAST_CONFIDENCE))
