"""A speaker's turn that is there in full, as files and texts give it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import ValidationError

from screen.errors import InputError, first_cause
from screen_modules.messages import Acoustics, Hypotheses

DEFAULT_STREAM = "default"
CHUNK_WORDS = 256
"""A long turn goes through the parts in pieces of this size, which bounds their memory and their time for a batch."""

_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class Turn:
    words: list[str]
    acoustics: list[Acoustics] | None = None
    gaps: list[str] | None = None
    """The white space before each word and after the last, unless it is single spaces between the words."""
    stream: str = DEFAULT_STREAM
    speaker: str | None = None
    first_id: int = 0
    whole: bool = False
    """Whether the turn is one utterance, however long it is."""

    @classmethod
    def of_text(cls, text: str, *, first_id: int = 0, whole: bool = True) -> "Turn":
        words = text.split()
        gaps = None if " ".join(words) == text else _WORD.split(text)
        return cls(words, gaps=gaps, first_id=first_id, whole=whole)

    def chunks(self, size: int = CHUNK_WORDS) -> Iterator[Hypotheses]:
        for start in range(0, max(len(self.words), 1), size):
            acoustics = self.acoustics and self.acoustics[start : start + size]
            yield hypotheses(self.words[start : start + size], acoustics, end=start + size >= len(self.words))


def hypotheses(words: list[str], acoustics: list[Acoustics] | None, *, draft: bool = False, end: bool = False) -> Hypotheses:
    try:
        return Hypotheses(words=words, acoustics=acoustics, draft=draft, end=end)
    except ValidationError as error:
        raise InputError(first_cause(error)) from None
