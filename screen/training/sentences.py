"""The labelled sentence that every corpus is turned into."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from screen_modules.spelling import spell

_NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


class Token(NamedTuple):
    """A whitespace-separated word with its labels.

    A label is None where the corpus does not tell, and the name of a set in mappings.toml where it tells only a part.
    """

    text: str
    basic_syn: str | None = None
    basic_sem: str | None = None
    abstract_syn: str | None = None
    role: str | None = None
    phrase_start: bool | None = None
    slot_start: bool | None = None
    boundary: str | None = "within-utterance"
    edit: str = "kept"
    """Or why it goes: "reparandum", "editing-term", or "noise" for pauses, fillers and broken words."""
    value: str | None = None
    """The kind of value that the word belongs to. A generated repair swaps it for another of its kind."""
    marker: bool = False
    """Whether it is a discourse marker, such as "well" or "you know"."""
    spontaneous: bool = False
    """Whether it stands in a conversation, and not in a request or in prose."""
    doubt: float | None = None
    """How likely the teacher finds it that the word is taken back."""


Sentence = list[Token]


def unlabelled(text: str) -> Sentence:
    return [Token(word) for word in text.split()]


def keys(tokens: Iterable[Token]) -> list[str]:
    return [spell(token.text).key for token in tokens]


def is_fluent(sentence: Sentence) -> bool:
    return all(token.edit != "reparandum" for token in sentence)


def letters(text: str) -> str:
    """What two copies of a sentence share, however each is tokenized and punctuated."""
    return _NOT_LETTER_OR_DIGIT.sub("", text.lower())


def fingerprint(sentence: Sentence) -> str:
    return letters("".join(token.text for token in sentence))
