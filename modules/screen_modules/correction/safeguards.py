"""Overrules the repair networks where a verdict would make no sense, or cost too much if wrong."""

from collections.abc import Sequence
from itertools import takewhile

from screen_modules.categories import Reason
from screen_modules.correction.loops import may_be_first_copy
from screen_modules.correction.pauses import WORD_AFTER
from screen_modules.correction.said import EDITING_WORDS, Said
from screen_modules.lexicon import Lexicon

_LONGEST_HESITATION = 10
_LONGEST_REST_OF_A_SLIP = 12
_SURELY_MEANT = 0.9


def review(
    said: Sequence[Said], errors: list[Reason | None], sureness: list[float], reach: int, lexicon: Lexicon
) -> None:
    """Works on the last words, for which the networks are so sure that they stay. Looks `reach` words ahead at most."""
    for at, sure in enumerate(sureness, len(said) - len(sureness)):
        if at and errors[at - 1] and not errors[at]:
            errors[at] = _carried_on(said, errors[at - 1], at, sure)
        if not errors[at] or said[at].noise:
            continue
        if _is_meant(said, errors, at, reach, lexicon):
            errors[at] = None
        elif errors[at] == "repair" and _is_said_again(said, errors, at, reach):
            errors[at] = "repetition"


def _carried_on(said: Sequence[Said], before: Reason | None, at: int, sure: float) -> Reason | None:
    """The error that a word takes over from the deleted word before it."""
    # A slip runs on to its editing term, and has no holes.
    ahead = said[at : at + _LONGEST_REST_OF_A_SLIP]
    if before == "repair" and sure < _SURELY_MEANT and any(word.key in EDITING_WORDS for word in ahead):
        return before
    # The networks take the "mm" of "6 mm" for a filler, and so leave it behind when the number goes.
    return before if before in ("repair", "repetition") and _is_word_like_a_filler(said, at) else None


def _is_meant(said: Sequence[Said], errors: Sequence[Reason | None], at: int, reach: int, lexicon: Lexicon) -> bool:
    only_in_a_slip = (
        errors[at] == "editing-term"
        or (errors[at] == "repetition" and _is_dictated_again(said, at, reach))
        or (errors[at] == "repair" and _offers_a_choice(said[at : at + 3]))
        or _may_be_a_name(said[at : at + 3], lexicon)
    )
    return (
        (only_in_a_slip and not _follows_a_slip(said, errors, at))
        or any(map(_is_abbreviation_like_a_filler, said[at : at + 2]))
        or may_be_first_copy(said, at)
    )


def _is_said_again(said: Sequence[Said], errors: Sequence[Reason | None], at: int, reach: int) -> bool:
    """Whether the slip comes again word for word, which broken words in between can hide from the networks."""
    first = at
    while first > max(at - _LONGEST_REST_OF_A_SLIP, 0) and errors[first - 1] in ("repair", "repetition"):
        first -= 1
    keys = [word.key for word in said[first : at + reach] if not word.noise]
    again = (length for length in range(at - first + 1, len(keys)) if keys[length] == keys[0])
    return any(keys[:length] == keys[length : 2 * length] for length in again)


def _offers_a_choice(words: Sequence[Said]) -> bool:
    """As "tea or coffee" does, and "tea or rather coffee" does not."""
    if len(words) < 3 or words[1].key != "or" or words[2].noise:
        return False
    return words[2].key not in (*EDITING_WORDS, "i", "make", "better", "instead", words[0].key)


def _may_be_a_name(words: Sequence[Said], lexicon: Lexicon) -> bool:
    """An initial, or a rare word that is said twice in one breath, as in "Baden Baden"."""
    first, *others = words
    if not others or not first.text.isalpha() or others[0].noise:
        return False
    if len(first.key) == 1:
        return first.key not in "ai" and others[0].key != first.key and lexicon.is_rare(others[0].key)
    leads_to_a_word = len(others) > 1 and others[1].key.startswith(first.key)
    return first.key == others[0].key and not leads_to_a_word and lexicon.is_rare(first.key)


def _is_word_like_a_filler(said: Sequence[Said], at: int) -> bool:
    return said[at].key in WORD_AFTER and said[at - 1].category == WORD_AFTER[said[at].key] and not said[at - 1].loop


def _is_abbreviation_like_a_filler(word: Said) -> bool:
    """The networks do not see capitals, and so hear a hesitation in "at UM for a year"."""
    return not word.noise and word.key in ("um", "uh")


def _is_dictated_again(said: Sequence[Said], at: int, reach: int) -> bool:
    """Whether a numeral comes again within its own run of numerals, as in a telephone number."""
    run = takewhile(lambda word: word.category == "numeral" or word.noise, said[at + 1 : at + 1 + reach])
    return said[at].category == "numeral" and any(word.key == said[at].key for word in run)


def _follows_a_slip(said: Sequence[Said], errors: Sequence[Reason | None], at: int) -> bool:
    for before in range(at - 1, max(at - 1 - _LONGEST_HESITATION, -1), -1):
        if said[before].noise not in ("pause", "filler"):
            return bool(errors[before] or said[before].loop)
    return False
