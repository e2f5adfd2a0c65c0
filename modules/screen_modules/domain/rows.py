"""The row by which a domain's network knows a word: its vector, its spelling, its categories and what was asked."""

from functools import lru_cache

import numpy as np

from screen_modules.arrays import FLOAT, Floats
from screen_modules.categories import CATEGORIES, width
from screen_modules.domain.model import Domain
from screen_modules.features import DELETED_WORD, KEPT_WORD
from screen_modules.lexicon import affix_rows, entry_form
from screen_modules.spelling import Shape, spell, split

VECTOR = 64
SPELLING = len(Shape._fields) + 2
ASKED = 16
WIDTH = VECTOR + SPELLING + width(CATEGORIES) + ASKED + 2
"""The last two columns are those of `features`: whether the word is deleted, and that it is there."""


def spelling(token: str) -> tuple[bool, ...]:
    """Capitals tell names where a recognizer writes them."""
    word = split(token)[1]
    return *spell(token).shape, word.istitle(), len(word) > 1 and word.isupper()


class Rows:
    def __init__(self, domain: Domain) -> None:
        self._arrays = domain.arrays
        self._entries = {word: entry for entry, word in enumerate(domain.words)}
        self._slots = {slot: number for number, slot in enumerate(domain.header.slots)}
        self.word = lru_cache(1 << 15)(self._word)
        self.endings = lru_cache(256)(self._endings)

    def _word(self, token: str) -> bytes:
        """The first columns."""
        key = spell(token).key
        entry = self._entries.get(key) or self._entries.get(entry_form(key), 0)
        affixes = affix_rows(key, len(self._arrays["affixes.vectors"]))
        vector = self._vectors("words", [entry])[0] + self._vectors("affixes", affixes).sum(0)
        return np.concatenate((vector, spelling(token)), dtype=FLOAT).tobytes()

    def _endings(self, asked: tuple[str, ...]) -> tuple[bytes, bytes]:
        """The last columns, of a kept word and of a deleted one. A slot that the domain lacks tells nothing."""
        slots = sorted({self._slots[slot] for slot in asked if slot in self._slots})
        vector = self._arrays["asked"][slots].sum(0, dtype=FLOAT).tobytes()
        return vector + KEPT_WORD, vector + DELETED_WORD

    def _vectors(self, table: str, rows: list[int]) -> Floats:
        """They are stored as bytes, with a scale for each."""
        vectors: Floats = self._arrays[f"{table}.vectors"][rows] * self._arrays[f"{table}.scales"][rows].astype(FLOAT)
        return vectors
