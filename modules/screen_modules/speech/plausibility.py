"""How plausible a word is where it stands."""

from collections.abc import Iterable, Sequence

import numpy as np

from screen_modules.arrays import FLOAT, Columns, Floats
from screen_modules.categories import BASIC, width
from screen_modules.features import SPEECH_FEATURES
from screen_modules.model import Model
from screen_modules.networks.layers import Softmax
from screen_modules.networks.layout import Layout
from screen_modules.networks.network import Network, Sheet
from screen_modules.networks.predictor import predictor
from screen_modules.networks.tape import Edit, Tape

EXPECTED_CATEGORIES = slice(width(BASIC))


class Plausibility:
    def __init__(self, model: Model) -> None:
        self._lexicon, columns = model.lexicon, Columns()
        self._predictor, self._softmax = predictor(model, "speech", columns), Softmax(BASIC)
        self._network = Network(self._wire, columns)
        self._judged = slice(self._lexicon.possible.start, self._lexicon.embedding.stop)
        sizes = [0, *map(len, BASIC.values()), self._lexicon.embedding.stop - self._lexicon.embedding.start]
        self._sum = np.eye(SPEECH_FEATURES, dtype=FLOAT).repeat(sizes, 0)

    def _wire(self, sheet: Sheet) -> Floats:
        expected = self._predictor(sheet, sheet.words(self._lexicon.width))
        sheet.copy(self._softmax(sheet, expected[:, EXPECTED_CATEGORIES]), expected[:, EXPECTED_CATEGORIES])
        return expected

    def expect(
        self, tapes: Sequence[Tape], edits: Sequence[Edit], previous: Iterable[str]
    ) -> tuple[list[Tape], Layout, Floats]:
        """What may follow each of the `previous` words.

        A row holds the activations of BAS-SYN-PRE and BAS-SEM-PRE, and then LEX-WORD-PRE's vector, whose product with a
        word's embedding is high if the word is likely.
        """
        return self._network(tapes, edits, b"".join(map(self._lexicon.row, previous)))

    def judge(self, expected: Floats, words: Floats) -> Floats:
        """For rows of the lexicon: room for a pause, and the syntactic, semantic and lexical plausibility."""
        # SYN-SPEECH-ERROR and SEM-SPEECH-ERROR: how much of what was expected the lexicon allows this word to be.
        plausibility: Floats = (expected * words[:, self._judged]).dot(self._sum)
        return plausibility
