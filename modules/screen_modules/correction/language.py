"""Tells text that plainly is not English, in which "er" and "um" are words and our networks know nothing."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap

from screen_modules.correction.pauses import may_be_a_word
from screen_modules.correction.said import Said
from screen_modules.lexicon import EVERYDAY, FREQUENCY, POSSIBLE, Lexicon

NEIGHBOURS = 12
_FOREIGN_ENOUGH = 2
_ONLY_ENGLISH = frozenset("the and to you my of it for how who why our his was get".split())


class Language:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._evidence = lru_cache(maxsize=1 << 15)(self._weigh)

    def is_foreign(self, said: Sequence[Said], at: int) -> bool:
        """Whether a word stands among foreign ones, and could be one of them."""
        word = said[at]
        if (
            word.noise == "pause"
            or word.key == "uh"
            or (word.noise == "filler" and not may_be_a_word(word.text, self._lexicon))
        ):
            return False
        around = said[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]
        words = [(word.key, word.text.istitle() and word is not said[0]) for word in around if not word.noise]
        return sum(starmap(self._evidence, words)) >= _FOREIGN_ENOUGH

    def _weigh(self, key: str, may_be_a_name: bool) -> int:
        """Positive for a word that speaks for another language."""
        if not key.replace("'", "").isalpha():
            return 0
        (row,) = self._lexicon.rows([key])
        if row[FREQUENCY] > EVERYDAY:
            # Short words, such as "in", "me" and "war", belong to many languages, and longer ones are borrowed.
            return -5 if key in _ONLY_ENGLISH else -3 if len(key) > 3 else -1
        return 0 if row[POSSIBLE].any() else 1 if may_be_a_name else 2
