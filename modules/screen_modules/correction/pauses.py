"""PAUSE? and PAUSE-ERROR?: the sounds that are no words, as far as their spelling tells."""

from screen_modules.lexicon import Lexicon
from screen_modules.spelling import HOMOGRAPHS, Noise, spell

_WHOLE_WORD_LENGTH = 3


def noise_of(token: str, lexicon: Lexicon) -> Noise | None:
    key, noise, _ = spell(token)
    if key in lexicon.fillers:
        return "filler"
    # "pre-" may wait for its "and post-war", and "Anna-" may only be followed by a dash. The networks decide.
    if noise == "fragment" and len(key) >= _WHOLE_WORD_LENGTH and lexicon.is_common(key):
        return None
    return noise


def may_be_a_word(filler: str, lexicon: Lexicon) -> bool:
    """Whether only its context can tell, as with "mm", but not with "[mm]", "äh" or a filler of the user's."""
    key = spell(filler).key
    return key in HOMOGRAPHS and key not in lexicon.fillers and filler.isascii() and filler[0] not in "[%"
