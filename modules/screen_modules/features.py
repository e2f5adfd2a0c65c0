"""What the later parts' networks read of each word: its form, its categories and how plausible it was."""

import numpy as np

from screen_modules.arrays import FLOAT, Columns, Floats
from screen_modules.categories import CATEGORIES, width
from screen_modules.lexicon import Lexicon
from screen_modules.messages import Categorized
from screen_modules.networks.plan import Plan

SPEECH_FEATURES = 4
LONGEST_PAUSE = 1.5
LEXICAL_SCALE = 0.2

_CATEGORY_BYTES, _SPEECH_BYTES = width(CATEGORIES) * FLOAT.itemsize, SPEECH_FEATURES * FLOAT.itemsize
_KEPT = bytes(FLOAT.itemsize)
_LIMIT = np.array([[LONGEST_PAUSE, np.inf, np.inf, np.inf]], FLOAT)
_SCALE = np.array([[1, 1, 1, LEXICAL_SCALE]], FLOAT)


class Features:
    """Describes a word by a row: the lexicon's, its categories, its plausibility, and whether it is deleted."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._row_of, columns = lexicon.row, Columns()
        columns.add(lexicon.width)
        self.categories, self._speech = columns.add(width(CATEGORIES)), columns.add(SPEECH_FEATURES)
        self._read = slice(lexicon.form.start, columns.add(1).stop)
        self.width = columns.width
        self.deleted = np.eye(self.width, dtype=FLOAT)[-1].tobytes()
        """All that is told of a word that is not kept."""

    def rows(self, message: Categorized) -> list[bytes]:
        categories, speech, rows = message.categories.activations, message.path.plausibility, []
        for at, word in enumerate(message.path.words):
            own_categories = categories[at * _CATEGORY_BYTES : (at + 1) * _CATEGORY_BYTES]
            own_speech = speech[at * _SPEECH_BYTES : (at + 1) * _SPEECH_BYTES]
            rows.append(b"".join((self._row_of(word), own_categories, own_speech, _KEPT)))
        return rows

    def __call__(self, plan: Plan, rows: Floats) -> Floats:
        """The columns that a recurrent layer reads."""
        speech = rows[:, self._speech]
        plan.do(np.minimum, speech, _LIMIT, out=speech)
        plan.do(np.multiply, speech, _SCALE, speech)
        return rows[:, self._read]
