"""The words that a live recognizer gives, in the forms that users pass them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from screen.errors import InputError, first_cause
from screen.turns import hypotheses
from screen_modules.messages import UNHEARD, Acoustics, Hypotheses, Seconds

LONGEST_UPDATE = 10_000
"""In words, for one call."""


class TimedWord(BaseModel):
    word: str = Field(validation_alias=AliasChoices("word", "text"))
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: Seconds | None = None


Spoken = str | Sequence[str | TimedWord | Mapping[str, Any]]
"""A text, or its words, each with its times or without."""

_TIMED_WORDS = TypeAdapter(list[TimedWord])


def of_word(text: str, acoustics: Acoustics) -> Hypotheses:
    return _checked([(word, acoustics) for word in text.split()], draft=False)


def of_update(spoken: Spoken, *, draft: bool) -> Hypotheses:
    if isinstance(spoken, str):
        return _checked([(word, UNHEARD) for word in spoken.split()], draft)
    try:
        timed = _TIMED_WORDS.validate_python([{"word": word} if isinstance(word, str) else word for word in spoken])
    except ValidationError as error:
        raise InputError(f"word {first_cause(error)}") from None
    return _checked([(word, (one.start, one.end, one.confidence)) for one in timed for word in one.word.split()], draft)


def ending(last: Hypotheses | None) -> Hypotheses:
    """What ends a turn whose last input was this: its draft, if it was one, is fixed as it stands."""
    return hypotheses(last.words, last.acoustics, end=True) if last and last.draft else hypotheses([], None, end=True)


def _checked(heard: list[tuple[str, Acoustics]], draft: bool) -> Hypotheses:
    if len(heard) > LONGEST_UPDATE:
        raise InputError(f"one update has {len(heard):,} words, and the limit is {LONGEST_UPDATE:,}")
    acoustics = [acoustics for _, acoustics in heard]
    timed = acoustics.count(UNHEARD) < len(heard)
    return hypotheses([word for word, _ in heard], acoustics if timed else None, draft=draft)
