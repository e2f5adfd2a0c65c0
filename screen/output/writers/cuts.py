"""The times of deleted words, as the label track that Audacity imports: start, end and a text."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from math import inf
from typing import NamedTuple

from screen.input.readers import labels
from screen.input.turns import DEFAULT_STREAM
from screen.output.writers.writing import Writer, untimed
from screen.records import Utterance, Word

_Span = tuple[float, float]


class _Cut(NamedTuple):
    start: float
    end: float
    words: list[Word]


class _Speech:
    """Stretches of time that no cut may touch."""

    def __init__(self, spans: list[_Span]) -> None:
        spans = sorted(spans)
        self._starts = [start for start, _ in spans]
        self._latest_ends = list(accumulate((end for _, end in spans), max))

    def overlaps(self, start: float, end: float) -> bool:
        return self.last_end_before(end) > start

    def last_end_before(self, time: float) -> float:
        """Of the stretches that start before the time."""
        count = bisect_left(self._starts, time)
        return self._latest_ends[count - 1] if count else -inf

    def next_start(self, time: float) -> float:
        at = bisect_left(self._starts, time)
        return self._starts[at] if at < len(self._starts) else inf


@dataclass
class _Recording:
    kept: dict[str | None, list[_Span]] = field(default_factory=lambda: defaultdict(list))
    deleted: list[tuple[str | None, list[Word]]] = field(default_factory=list)


class Cuts(Writer):
    """Another speaker's words may come later and overlap a cut, so nothing is given before the end."""

    def __init__(self, padding: float = 0.0) -> None:
        """`padding` widens each cut by so many seconds at both ends, as far as no kept word is there."""
        self._padding = padding
        self._recordings: dict[str, _Recording] = defaultdict(_Recording)
        self._untimed: list[Word] = []
        self._overlapped = 0

    def write(self, utterance: Utterance) -> str:
        recording = self._recordings[utterance.stream]
        recording.kept[utterance.speaker] += _kept_spans(utterance)
        runs = groupby(utterance.words, _must_stay)
        recording.deleted += [(utterance.speaker, list(run)) for stays, run in runs if not stays]
        return ""

    def finish(self) -> str:
        rows = [row for name, recording in self._recordings.items() for row in self._rows(name, recording)]
        if self._untimed and not rows and not any(any(one.kept.values()) for one in self._recordings.values()):
            raise untimed(self._untimed[0], "a cut")
        return "".join(rows)

    @property
    def warnings(self) -> list[str]:
        reasons = {
            "the input gives no times for them": len(self._untimed),
            "someone else speaks then": self._overlapped,
        }
        return [f"deleted words left uncut, because {reason}: {count:,}" for reason, count in reasons.items() if count]

    def _rows(self, name: str, recording: _Recording) -> list[str]:
        everyone = _Speech([span for spans in recording.kept.values() for span in spans])
        speakers = {speaker: _Speech(spans) for speaker, spans in recording.kept.items()}
        rows = []
        for speaker, run in recording.deleted:
            for cut in self._cuts(run, speaker, speakers, everyone):
                start, end = self._padded(cut, everyone)
                if start < end:
                    rows.append((start, f"{start:.3f}\t{end:.3f}\t{_label(cut.words, name, speaker)}\n"))
        return [row for _, row in sorted(rows)]

    def _cuts(
        self, run: list[Word], speaker: str | None, speakers: dict[str | None, _Speech], everyone: _Speech
    ) -> Iterator[_Cut]:
        """The run as one cut, or else those of its words during which nobody else speaks."""

        def is_free(cut: _Cut) -> bool:
            others = (speech for name, speech in speakers.items() if name != speaker)
            return not everyone.overlaps(*cut[:2]) or not any(speech.overlaps(*cut[:2]) for speech in others)

        whole = self._timed(run)
        if whole and is_free(whole):
            yield whole
        elif whole:
            for cut in filter(None, (self._timed([word]) for word in whole.words)):
                if is_free(cut):
                    yield cut
                else:
                    self._overlapped += 1

    def _timed(self, words: list[Word]) -> _Cut | None:
        """From the first word with a start to the last with an end."""
        starts = [(at, word.start) for at, word in enumerate(words) if word.start is not None]
        ends = [(at, word.end) for at, word in enumerate(words) if word.end is not None]
        if not starts or not ends or ends[-1][0] < starts[0][0]:
            self._untimed += words
            return None
        (first, start), (last, end) = starts[0], ends[-1]
        self._untimed += words[:first] + words[last + 1 :]
        return _Cut(start, end, words[first : last + 1])

    def _padded(self, cut: _Cut, everyone: _Speech) -> _Span:
        """Times are not exact, so the speaker's own kept words may reach into the cut too."""
        middle = (cut.start + cut.end) / 2
        start = max(cut.start - self._padding, everyone.last_end_before(middle), 0.0)
        return start, min(cut.end + self._padding, everyone.next_start(middle))


def _must_stay(word: Word) -> bool:
    """A recognizer's loop stands where something else was said."""
    return word.kept or word.error == "loop"


def _kept_spans(utterance: Utterance) -> Iterator[_Span]:
    """A word with no time of its own may lie anywhere between the times around it."""
    words, cues = utterance.words, utterance.cues or [None] * len(utterance.words)
    known = [(at, time) for at, word in enumerate(words) for time in (word.start, word.end) if time is not None]
    places = [at for at, _ in known]
    for at, (word, cue) in enumerate(zip(words, cues, strict=True)):
        if not _must_stay(word):
            continue
        start, end = word.start, word.end
        if start is None:
            before = bisect_left(places, at)
            start = known[before - 1][1] if before else cue.start if cue else end
        if end is None:
            after = bisect_right(places, at)
            end = known[after][1] if after < len(known) else cue.end if cue else start
        if start is not None and end is not None:
            yield start, end


def _label(words: list[Word], recording: str, speaker: str | None) -> str:
    names = [labels.shown(name) for name in (speaker,) if name]
    if recording != DEFAULT_STREAM:
        names.insert(0, " ".join(recording.split()))
    text = f"{words[0].error}: {' '.join(word.text for word in words)}"
    return f"{text} [{', '.join(names)}]" if names else text
