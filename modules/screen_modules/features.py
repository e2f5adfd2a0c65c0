"""What the later parts' networks read of each word: its form, its categories and how plausible it was."""

from collections.abc import Sequence

import numpy as np

from screen_modules.arrays import Floats
from screen_modules.categories import CATEGORIES, width
from screen_modules.lexicon import Lexicon
from screen_modules.messages import Categorized, rows_of

SPEECH_FEATURES = 4
LONGEST_PAUSE = 1.5
LEXICAL_SCALE = 0.2

_SCALE = np.array([[1, 1, 1, LEXICAL_SCALE]], np.float32)
_LIMIT = np.array([[LONGEST_PAUSE, np.inf, np.inf, np.inf]], np.float32)


def describe(messages: Sequence[Categorized], lexicon: Lexicon) -> tuple[Floats, Floats, Floats]:
    """For the new words of all the messages: their features, and apart their lexicon rows and their categories."""
    words = lexicon.rows([word for message in messages for word in message.path.words])
    categories = rows_of([message.categories.activations for message in messages], width(CATEGORIES))
    speech = rows_of([message.path.plausibility for message in messages], SPEECH_FEATURES)
    features = np.concatenate((words[:, lexicon.form], categories, np.minimum(speech, _LIMIT) * _SCALE), 1)
    return features, words, categories
