"""The equality modules, which compare each new word with each of the words before it."""

import numpy as np

from screen_modules.arrays import FLOAT, Columns, Floats, Weights, under
from screen_modules.categories import CATEGORIES, units, width
from screen_modules.lexicon import Lexicon
from screen_modules.networks.layers import Linear
from screen_modules.networks.network import Sheet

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
_SATURATING = 20
"""Its tanh is exactly 1."""
_TESTS = 2 * len(_SYMBOLIC)


class Equality:
    """Each word gets a key, which it leaves on the sheet, and a query, which it holds against the keys before it.

    A learned comparison sums the products of its own units. A symbolic one has two units, and asks whether the query's
    number lies from the key's first number up to its second.
    """

    def __init__(self, weights: Weights, lexicon: Lexicon, columns: Columns) -> None:
        self.categories = np.zeros((width(CATEGORIES), _COMPARED_WIDTH), FLOAT)
        for name, answers in COMPARED.items():
            self.categories[answers, answers] = weights[f"categories.{name}"]
        self._of_categories = np.concatenate((np.eye(*self.categories.shape, dtype=FLOAT), self.categories), 1)
        self._of_context = Linear(under("key", weights), under("query", weights))
        self._of_word, self._read = _word_layer(weights["word.weight"], lexicon), slice(lexicon.embedding.stop)

        size = len(weights["word.weight"])
        sizes = {_CATEGORY_MODULES[name]: answers.stop - answers.start for name, answers in COMPARED.items()}
        sizes |= dict.fromkeys((*_SIMILARITIES[1:], _SIMILARITIES[0]), size)
        sizes |= dict.fromkeys((*_SYMBOLIC[:2], _SYMBOLIC[3], _SYMBOLIC[2]), 2)
        columns_of_units = np.repeat([EQUALITIES.index(name) for name in sizes], list(sizes.values()))
        self._sum = np.eye(len(EQUALITIES), dtype=FLOAT)[columns_of_units]
        self._sum[:-_TESTS] /= 4
        self._sum[-_TESTS:] *= np.resize([_SATURATING, -_SATURATING], _TESTS)[:, None]
        self._keys = columns.add(len(self._sum))

    def __call__(self, sheet: Sheet, words: Floats, categories: Floats, hidden: Floats) -> Floats:
        """A row for each new word and each word behind it: how equal the two are, by each of EQUALITIES."""
        pieces = (
            sheet.dot(categories, self._of_categories),
            self._of_context(sheet, hidden),
            self._of_word(sheet, words[:, self._read]),
        )
        both = sheet.join(*[piece.reshape(len(words), 2, piece.shape[1] // 2) for piece in pieces])
        # Only two words that both start a phrase can start it alike.
        starts_phrase = sheet.empty(len(words), 1, 1)
        sheet.do(np.rint, categories[:, -1:, None], starts_phrase)
        sheet.do(np.multiply, both[:, :, -2:], starts_phrase, both[:, :, -2:])
        sheet.copy(both[:, 0], sheet.new[:, self._keys])

        keys, queries = sheet.behind(self._keys), both[:, 1:]
        products = sheet.empty(*keys.shape)
        sheet.do(np.multiply, keys, queries, products)
        sheet.do(np.less_equal, *[table[:, :, -_TESTS:] for table in (keys, queries, products)])
        equalities = sheet.dot(products.reshape(-1, len(self._sum)), self._sum)
        sheet.do(np.tanh, equalities, equalities)
        return equalities


def _word_layer(similarity: Floats, lexicon: Lexicon) -> Linear:
    """From a row of the lexicon, the key and the query of the word's similarity and of the symbolic comparisons."""
    column = np.eye(lexicon.width, dtype=FLOAT)
    word, onset, rank, rank_after = column[lexicon.identity]
    projected = similarity @ column[lexicon.embedding]
    # An earlier word is a piece of this one if this one's rank lies between its two.
    key = np.array([*projected, word, word, onset, onset, rank, rank_after, word, word])
    query = np.array([*projected, word, word, onset, onset, rank, rank, word, word])
    one_more = np.array([*[0] * len(projected), 0, 1, 0, 1, 0, 0, 0, 1], FLOAT)
    return Linear({"weight": key, "bias": one_more}, {"weight": query})
