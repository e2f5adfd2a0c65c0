"""PAUSE?, INTERJECTION? and PAUSE-ERROR?: the sounds that are no words, told by their spelling and the word before."""

from screen_modules.categories import BasicSyn
from screen_modules.lexicon import Lexicon
from screen_modules.spelling import Noise, spell, split

WORD_AFTER: dict[str, BasicSyn] = {"mm": "numeral", "ah": "numeral", "er": "determiner"}
"""Fillers that are words after a certain category: 6 mm, 50 Ah, the ER."""
_WHOLE_WORD_LENGTH = 3


def pause_error(token: str, previous: str, previous_category: BasicSyn | None, lexicon: Lexicon) -> Noise | None:
    """Why a token surely is no word. Where that is in doubt, the repair networks decide."""
    key, noise, _ = spell(token)
    if noise == "filler":
        return "filler" if _is_interjection(token, previous, previous_category) else None
    # "pre-" may wait for its "and post-war", and "Anna-" may only be followed by a dash.
    if noise == "fragment" and len(key) >= _WHOLE_WORD_LENGTH and lexicon.is_common(key):
        return None
    return noise


def _is_interjection(token: str, previous: str, previous_category: BasicSyn | None) -> bool:
    key, _, shape = spell(token)
    before, word, _ = split(token)
    if before.endswith(("[", "%")):
        return True
    if word.isupper() and (previous != previous.upper() or (not previous and key in WORD_AFTER and not shape.comma)):
        return False  # an abbreviation, since the text around it is not in capitals
    if key == "er":
        return shape.comma or previous.lower() not in ("the", "an")
    return not (previous[-1:].isalnum() and key in WORD_AFTER and previous_category == WORD_AFTER[key])
