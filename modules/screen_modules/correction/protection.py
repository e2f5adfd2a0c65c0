"""Keeps the words and phrases that the user protected."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from screen_modules.categories import Reason
from screen_modules.controls import LONGEST_PHRASE
from screen_modules.correction.said import EDITING_WORDS, Said
from screen_modules.spelling import spell


class Protection:
    def __init__(self, phrases: Iterable[str], reach: int) -> None:
        self._phrases = {tuple(spell(word).key for word in phrase.split()) for phrase in phrases}
        self._words = {word for phrase in self._phrases for word in phrase}
        self._lengths = {len(phrase) for phrase in self._phrases}
        self._ahead = reach - LONGEST_PHRASE

    def spare(self, said: list[Said], errors: list[Reason | None], start: int) -> None:
        """Works from index `start` on. A slip that holds a protected word stays whole, lest it turn to nonsense."""
        for at in range(start, len(said)):
            in_a_slip = errors[at] in ("repair", "editing-term")
            spared = bool(errors[at]) and (
                self._covers(said, at)
                or (in_a_slip and ((at > 0 and said[at - 1].spared) or self._leads_to_one(said, at)))
            )
            said[at] = said[at]._replace(spared=spared or (bool(said[at].noise) and at > 0 and said[at - 1].spared))
            if spared:
                errors[at] = None

    def _covers(self, said: Sequence[Said], at: int) -> bool:
        return said[at].key in self._words and any(
            tuple([word.key for word in said[first : first + length]]) in self._phrases
            for length in self._lengths
            for first in range(max(at + 1 - length, 0), at + 1)
        )

    def _leads_to_one(self, said: Sequence[Said], at: int) -> bool:
        """Whether a protected word comes between this one and an editing term."""
        ahead = range(at, min(at + self._ahead, len(said)))
        slip = list(takewhile(lambda later: said[later].key not in EDITING_WORDS, ahead))
        return len(slip) < len(ahead) and any(self._covers(said, later) for later in slip)
