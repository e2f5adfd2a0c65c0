"""What a recognizer said, in the terms that every format is turned into."""

from collections.abc import Sequence
from math import isfinite
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from screen.lattices import Lattice
from screen.turns import DEFAULT_STREAM, split_words
from screen_modules.messages import UNHEARD
from screen_modules.speech.sequence import Heard
from screen_modules.spelling import spell

Number = Annotated[
    float | None, AfterValidator(lambda number: number if number is not None and isfinite(number) else None)
]
"""Python's JSON writer gives NaN for a missing number."""


def named(*names: str, default: Any = None) -> Any:
    """A field that recognizers spell in several ways. The first name that is there counts."""
    return Field(default, validation_alias=AliasChoices(*names))


class Shape(BaseModel):
    """The part of a recognizer's JSON that we read."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class TimedWord(Shape):
    word: str = named("punctuated_word", "word", "text", default=...)
    start: Number = None
    end: Number = None
    confidence: Number = named("confidence", "conf", "probability", "score")
    speaker: str | None = None

    def heard(self) -> list[Heard]:
        return [(word, (self.start, self.end, self.confidence)) for word in split_words(self.word)]


def _as_items(spoken: object) -> object:
    """A text is a list of one item, and a bare word is an item with no times."""
    items = [spoken] if isinstance(spoken, str) else spoken
    if not isinstance(items, list | tuple):
        return items
    return [{"word": item} if isinstance(item, str) else item for item in items]


TimedWords = Annotated[list[TimedWord], BeforeValidator(_as_items)]


def heard(words: Sequence[TimedWord]) -> list[Heard]:
    return [one for word in words for one in word.heard()]


def spanning(text: str, start: float | None, end: float | None) -> list[Heard]:
    """The words of a stretch of which only the whole is timed. Nothing is made up for those inside it."""
    words = split_words(text)
    return [
        (word, (None if at else start, end if at == len(words) - 1 else None, None)) for at, word in enumerate(words)
    ]


def aligned(text: str, timed: Sequence[Heard]) -> list[Heard]:
    """The words of a formatted text, with the times of the bare words that they match."""
    keys = [spell(word).key for word, _ in timed]
    words, at, unmatched = [], 0, 0
    for word in split_words(text):
        # One written word, such as $1,250, can stand for many spoken ones.
        ahead, key = keys[at : at + min(2 + 8 * unmatched, 50)], spell(word).key
        if key in ahead:
            at, unmatched = at + ahead.index(key) + 1, 0
        else:
            unmatched += 1
        words.append((word, UNHEARD if unmatched else timed[at - 1][1]))
    return words


class Result(NamedTuple):
    """One step of a live stream."""

    kind: Literal["word", "partial", "final", "end"]
    said: Sequence[Heard] | Lattice = ()
    stream: str = DEFAULT_STREAM
    speaker: str | None = None
    """An end with no speaker is that of everyone on the stream."""
    english: bool | None = None


def speaker_name(channel: object, speaker: object) -> str | None:
    """Channels are kept apart as speakers are."""
    return " ".join([*[f"channel {channel}"] * (channel is not None), *[str(speaker)] * (speaker is not None)]) or None
