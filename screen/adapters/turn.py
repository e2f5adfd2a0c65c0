"""A caller's turn as voice frameworks build it: finals that are joined, and can never be taken back."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from screen.adapters.engine import Engine
from screen.records import Utterance
from screen_modules.spelling import spell

_MOST_FINALS = 100
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS)}


class Final(NamedTuple):
    said: str
    passed_on: str
    speaker: str | None = None
    language: str | None = None


class TurnCleaner:
    """Cleans each final by itself at once, and the whole turn again, from what was said, when it is complete."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._finals: deque[Final] = deque(maxlen=_MOST_FINALS)

    async def draft(self, text: str, language: str | None) -> str:
        """Never empty for a text that is not: frameworks wait for words before they end a turn."""
        utterance = await self.engine.analyze(text, language)
        return utterance.clean if utterance and utterance.clean.strip() else text

    async def final(self, text: str, speaker: str | None, language: str | None) -> str:
        passed_on = await self.draft(text, language)
        if text.strip():
            self._finals.append(Final(text, passed_on, speaker, language))
        return passed_on

    async def complete(self, message: str, for_good: bool = True) -> tuple[str, list[Utterance]]:
        """The message that the framework joined, as it was meant, and each speaker's utterance in it."""
        texts, utterances = [], []
        for (speaker, language), finals in groupby(self._finals_of(message, for_good), lambda final: final[2:]):
            said = " ".join(_without_restated([final.said.strip() for final in finals]))
            if (utterance := await self.engine.analyze(said, language)) is None:
                return message, []
            texts.append(utterance.clean)
            utterances.append(replace(utterance, speaker=speaker))
        return " ".join(filter(None, texts)) or message, utterances

    def _finals_of(self, message: str, for_good: bool) -> list[Final]:
        """The framework may have dropped some finals, and the next turn's may have come already."""
        wanted, finals = _bare(message), list(self._finals)
        for first in reversed(range(len(finals))):
            joined = ""
            for last in range(first, len(finals)):
                if not wanted.startswith(joined := joined + _bare(finals[last].passed_on)):
                    break
                if joined == wanted:
                    for _ in range((last + 1) * for_good):
                        self._finals.popleft()
                    return finals[first : last + 1]
        return [Final(message, message, language=finals[-1].language if finals else None)]


def _bare(text: str) -> str:
    return "".join(text.split())


def _without_restated(finals: Sequence[str]) -> list[str]:
    """Some recognizers close a turn with a final that has all of it again, formatted."""
    kept: list[str] = []
    for final in finals:
        words = _keys(final)
        for first in range(len(kept)):
            earlier = _keys(" ".join(kept[first:]))
            # Said twice, a lone word or a row of digits or letters may be meant twice.
            if (
                len(earlier) > 1
                and earlier == words[: len(earlier)]
                and any(len(key) > 1 and key.isalpha() for key in earlier)
            ):
                del kept[first:]
                break
        kept.append(final)
    return kept


def _keys(text: str) -> list[str]:
    return [_DIGITS.get(key, key) for key, noise, _ in map(spell, text.split()) if not noise]
