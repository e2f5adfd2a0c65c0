"""A speaker's turn, and the messages that carry its words to the speech interface."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from screen.errors import InputError, naming_the_field
from screen.records import CueLine
from screen_modules.messages import LONGEST_WORD, MOST_WORDS, UNHEARD, Acoustics, Hypotheses

DEFAULT_STREAM = "default"

_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class Turn:
    """A turn that is there in full, as files and texts give it."""

    words: list[str]
    acoustics: list[Acoustics] | None = None
    gaps: list[str] | None = None
    """The white space before each word and after the last, unless it is single spaces between the words."""
    stream: str = DEFAULT_STREAM
    speaker: str | None = None
    first_id: int = 0
    whole: bool = False
    """Whether the turn is one utterance, however long it is."""
    cues: list[CueLine | None] | None = None
    messages: list[Hypotheses] | None = None
    """In place of words, for a turn that has alternatives."""

    @property
    def size(self) -> int:
        """How many words it has, at most."""
        return len(self.words) + sum(len(one.arcs or one.words) for one in self.messages or ())

    @property
    def load(self) -> int:
        """What it adds to a batch: one message's words at most, and something even for none."""
        return min(self.size, MOST_WORDS) + 1

    @staticmethod
    def single_spaces(word_count: int) -> list[str]:
        return ["", *[" "] * (word_count - 1), ""][: word_count + 1]

    @classmethod
    def of_text(cls, text: str) -> "Turn":
        words = split_words(text)
        gaps = None if " ".join(words) == text else _WORD.split(text)
        return cls(words, gaps=gaps, whole=True)

    def hypotheses(self, size: int = MOST_WORDS) -> Iterator[Hypotheses]:
        return chain(self.messages or (), in_pieces(self.words, self.acoustics, size, end=True))

    def saying(self, fixed: list[Hypotheses]) -> "Turn":
        """This speaker's turn, with what these messages fix."""
        if any(one.arcs for one in fixed):
            return replace(self, messages=[one.model_copy(update={"end": False}) for one in fixed])
        acoustics = [heard for one in fixed for heard in one.acoustics or [UNHEARD] * len(one.words)]
        return replace(self, words=[word for one in fixed for word in one.words], acoustics=acoustics)


def until_error(turns: Iterable[Turn], errors: list[Exception]) -> Iterator[Turn]:
    """Ends at a bad turn and keeps its error, so that the turns read ahead of it can be finished first."""
    try:
        yield from turns
    except Exception as error:
        errors.append(error)


def split_words(text: str) -> list[str]:
    if not isinstance(text, str):
        raise TypeError(f"expected text, and got {type(text).__name__}")
    words = text.split()
    if len(text) > LONGEST_WORD and (longest := max(map(len, words), default=0)) > LONGEST_WORD:
        raise InputError(f"a word has {longest:,} characters, and the limit is {LONGEST_WORD:,}")
    return words


def in_pieces(
    words: list[str],
    acoustics: list[Acoustics] | None,
    size: int = MOST_WORDS,
    *,
    draft: bool = False,
    end: bool = False,
) -> Iterator[Hypotheses]:
    """At least one message, even for no words."""
    for start in range(0, max(len(words), 1), size):
        heard = acoustics[start : start + size] if acoustics else []
        yield message(
            words=words[start : start + size],
            acoustics=heard if heard.count(UNHEARD) < len(heard) else None,
            draft=draft,
            end=end and start + size >= len(words),
        )


def message(**fields: Any) -> Hypotheses:
    with naming_the_field():
        return Hypotheses(**fields)
