"""Joins the networks' verdicts on single words into stretches, each of which goes whole or stays whole.

A repair has three pieces: the slip (the reparandum), perhaps an editing term, and the words that replace the slip.

    to Boston,   uh, I mean   to Denver
    slip         term         replacement

A stretch is the first two. It opens at a word that the networks doubt, and runs on over pauses and over words that they
half doubt, up to the last word that they doubt. Its score is the mean of their doubts.

A stretch is judged by what was known when its first word had `reach` words after it, and by nothing later. That word
can change no more from then on, so neither may the rest. It is also why a stream and a file agree.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from screen_modules.categories import Reason
from screen_modules.correction.said import EDITING_WORDS, Said

HALF_DOUBTED = 0.15
_CONTENT = ("noun", "verb", "participle", "adjective", "numeral")
_SPARE_WORDS = 3
"""By how much a replacement may be longer than its slip."""


@dataclass
class Stretch:
    said: Sequence[Said]
    """The turn's recent words, up to the last that may be taken into account."""
    start: int
    reasons: list[Reason]
    """Why each of its words would go."""
    score: float
    doubt_before: float = 0
    doubt_after: float = 0
    """Of the words next to it."""

    @classmethod
    def opening_at(
        cls, said: Sequence[Said], start: int, doubts: list[float], kinds: list[Reason], threshold: float, before: float
    ) -> "Stretch":
        """`doubts` and `kinds` are the networks' verdicts on the words from `start` on."""
        length = 1
        for offset, (word, doubt) in enumerate(zip(said[start:], doubts, strict=True)):
            if doubt < HALF_DOUBTED and not word.noise:
                break
            if doubt > threshold or (word.key in EDITING_WORDS and kinds[offset] == "editing-term"):
                length = offset + 1
        spoken = [doubt for word, doubt in zip(said[start:], doubts, strict=True) if not word.noise]
        inside = sum(not word.noise for word in said[start : start + length])
        score = sum(spoken[:inside]) / inside if inside else doubts[0]
        return cls(said, start, kinds[:length], score, before, max(spoken[inside : inside + 1], default=0))

    @property
    def stop(self) -> int:
        return self.start + len(self.reasons)

    @property
    def words(self) -> Sequence[Said]:
        return self.said[self.start : self.stop]

    @cached_property
    def slip(self) -> list[Said]:
        return [word for word, reason in self._spoken if reason != "editing-term"]

    @cached_property
    def term(self) -> list[Said]:
        return [word for word, reason in self._spoken if reason == "editing-term"]

    @cached_property
    def following(self) -> list[Said]:
        return [word for word in self.said[self.stop :] if not word.noise]

    @cached_property
    def replacement(self) -> list[Said]:
        """The words that may replace the slip. They end with their sentence."""
        words = self.following[: len(self.slip) + _SPARE_WORDS]
        ends = (at + 1 for at, word in enumerate(words) if word.shape.stop or word.shape.question)
        return words[: next(ends, None)]

    @cached_property
    def lost(self) -> list[Said]:
        """The slip's content words and negations that are not said again, even in full after being broken off."""
        again = [word.key for word in self.replacement]
        return [word for word in self.slip if has_content(word) and not any(key.startswith(word.key) for key in again)]

    @cached_property
    def previous(self) -> Said | None:
        """The last word before it that is no pause or filler."""
        before = (self.said[at] for at in range(self.start - 1, -1, -1))
        return next((word for word in before if word.noise not in ("pause", "filler")), None)

    @cached_property
    def _spoken(self) -> list[tuple[Said, Reason]]:
        return [(word, reason) for word, reason in zip(self.words, self.reasons, strict=True) if not word.noise]


def has_content(word: Said) -> bool:
    return word.sem == "negation" or (word.syn in _CONTENT and word.sem not in ("aux", "state"))
