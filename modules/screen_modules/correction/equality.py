"""The equality modules, which compare each new word with each of the words before it."""

import numpy as np

from screen_modules.arrays import Columns, Floats, Weights, under
from screen_modules.categories import CATEGORIES, units
from screen_modules.networks.layers import Linear
from screen_modules.networks.tape import Sheet

_SYMBOLIC = ("LEX-WORD-EQ?", "LEX-WORD-EQ? onset", "LEX-START-EQ?", "LEX-WORD-EQ? piece")
_CATEGORY_MODULES = {
    "basic_syn": "BAS-SYN-EQ?",
    "basic_sem": "BAS-SEM-EQ?",
    "abstract_syn": "ABS-SYN-EQ?",
    "abstract_sem": "ABS-SEM-EQ?",
}
_SIMILARITIES = ("word similarity", "context similarity 1", "context similarity 2")

EQUALITIES = (*_SYMBOLIC, *_CATEGORY_MODULES.values(), *_SIMILARITIES)
"""The symbolic ones are 0 or 1. The others run from -1 to 1, and are positive for equal words."""
FIRST_CATEGORY_EQUALITY = len(_SYMBOLIC)
COMPARED = {name: units(CATEGORIES)[name] for name in _CATEGORY_MODULES}
LEARNED = len(_SIMILARITIES)
_COMPARED_WIDTH = max(answers.stop for answers in COMPARED.values())


class Equality:
    def __init__(self, weights: Weights, columns: Columns) -> None:
        self.categories = np.zeros((_COMPARED_WIDTH, _COMPARED_WIDTH), np.float32)
        for name, answers in COMPARED.items():
            self.categories[answers, answers] = weights[f"categories.{name}"]
        self._word = Linear(under("word", weights)).weight
        self._context = Linear(under("query", weights), under("key", weights))
        sizes = [answers.stop - answers.start for answers in COMPARED.values()] + [self._word.shape[1]] * LEARNED
        # Sums the products of a query and a key over each comparison's own units.
        self._sum = np.repeat(np.eye(len(sizes), dtype=np.float32), sizes, axis=0) / 4
        self._keys = columns.add(sum(sizes))
        self._symbols = columns.add(3)
        self._ranks = columns.add(2)

    def __call__(self, sheet: Sheet, embedding: Floats, identity: Floats, categories: Floats, hidden: Floats) -> Floats:
        """For each new word, each word behind it and each of EQUALITIES, how equal the two are."""
        behind = sheet.layout.behind
        equalities = np.empty((*behind.shape, len(EQUALITIES)), np.float32)

        symbols = sheet.new[:, self._symbols]
        symbols[:, :2] = identity[:, :2]
        # NaN equals nothing, so only two words that both start a phrase can start it alike.
        symbols[:, 2] = np.where(categories[:, -1] > 0.5, identity[:, 0], np.nan)
        equalities[..., :3] = sheet.rows[behind, self._symbols] == symbols[:, None]
        # An earlier word is a piece of this one if this one's rank lies between its two.
        sheet.new[:, self._ranks] = identity[:, 2:]
        passed = sheet.rows[behind, self._ranks] <= identity[:, 2, None, None]
        equalities[..., 3] = passed[..., 0] > passed[..., 1]

        compared, word, context = categories[:, :_COMPARED_WIDTH], embedding.dot(self._word), self._context(hidden)
        half = context.shape[1] // 2
        queries = np.concatenate((compared.dot(self.categories), word, context[:, :half]), 1)
        np.concatenate((compared, word, context[:, half:]), 1, out=sheet.new[:, self._keys])
        products = sheet.rows[behind, self._keys]
        products *= queries[:, None]
        sums = products.reshape(-1, len(self._sum)).dot(self._sum)
        equalities[..., len(_SYMBOLIC) :] = np.tanh(sums).reshape(*behind.shape, self._sum.shape[1])
        return equalities
