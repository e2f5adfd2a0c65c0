"""Turns a live recognizer's words, drafts and finals into the messages that the speech interface takes."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, FiniteFloat, TypeAdapter, ValidationError

from screen.errors import InputError, first_cause
from screen.turns import in_pieces, split_words
from screen_modules.messages import Acoustics, Hypotheses, Seconds
from screen_modules.spelling import spell

LONGEST_DRAFT = 100
"""In words. The oldest words of a longer draft are fixed."""
_DRIFT = (0, -1, 1, -2, 2, -3, 3)


class TimedWord(BaseModel):
    word: str = Field(validation_alias=AliasChoices("word", "text"))
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: FiniteFloat | None = None


Spoken = str | Sequence[str | TimedWord | Mapping[str, Any]]
"""A text, or its words, each with its times or without."""


def _as_items(spoken: object) -> object:
    """A text is a list of one item, and a bare word is an item with no times."""
    items = [spoken] if isinstance(spoken, str) else spoken
    return (
        [{"word": item} if isinstance(item, str) else item for item in items]
        if isinstance(items, list | tuple)
        else items
    )


TimedWords = Annotated[list[TimedWord], BeforeValidator(_as_items)]
_TIMED_WORDS = TypeAdapter(TimedWords)


class Dictation:
    """Remembers one stream's draft. A call that raises changes nothing."""

    def __init__(self) -> None:
        self._draft: Hypotheses | None = None
        self._overflow = 0
        """How many words at the start of the recognizer's draft are fixed already, because it grew too long."""
        self._last_fixed = ""

    def push(self, text: str, acoustics: Acoustics) -> list[Hypotheses]:
        words = split_words(text)
        return self._fixed(list(in_pieces(words, [acoustics] * len(words))))

    def update(self, spoken: Spoken, final: bool) -> list[Hypotheses]:
        words, acoustics = _heard(spoken)
        start = self._restated(words) if self._overflow else 0
        if final:
            return self._fixed(list(in_pieces(words[start:], acoustics[start:])))
        stop = max(len(words) - LONGEST_DRAFT, start)
        fixed = list(in_pieces(words[start:stop], acoustics[start:stop])) if stop > start else []
        (self._draft,) = in_pieces(words[stop:], acoustics[stop:], draft=True)
        if stop:
            self._overflow, self._last_fixed = stop, words[stop - 1]
        return [*fixed, self._draft]

    def end(self) -> list[Hypotheses]:
        words, acoustics = (self._draft.words, self._draft.acoustics) if self._draft else ([], None)
        return self._fixed(list(in_pieces(words, acoustics, end=True)))

    def _fixed(self, messages: list[Hypotheses]) -> list[Hypotheses]:
        self._draft, self._overflow = None, 0
        return messages

    def _restated(self, words: list[str]) -> int:
        """How many of the words say again what was fixed early. The recognizer may have added or dropped a few."""
        last = spell(self._last_fixed).key
        counts = (count for drift in _DRIFT if 0 < (count := self._overflow + drift) <= len(words))
        unsure = self._overflow if len(words) > self._overflow + LONGEST_DRAFT // 2 else 0
        return next((count for count in counts if spell(words[count - 1]).key == last), unsure)


def _heard(spoken: Spoken) -> tuple[list[str], list[Acoustics]]:
    try:
        timed = _TIMED_WORDS.validate_python(spoken)
    except ValidationError as error:
        raise InputError(f"words: {first_cause(error)}") from None
    heard = [(word, (one.start, one.end, one.confidence)) for one in timed for word in split_words(one.word)]
    return [word for word, _ in heard], [acoustics for _, acoustics in heard]
