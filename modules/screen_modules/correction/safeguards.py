"""Overrules the repair networks where a verdict would make no sense, or cost too much if wrong."""

from collections.abc import Sequence
from itertools import takewhile

from screen_modules.categories import Reason
from screen_modules.correction.loops import may_be_first_copy
from screen_modules.correction.pauses import WORD_AFTER
from screen_modules.correction.said import Said

_LONGEST_HESITATION = 10
_NEVER_DOUBLED = frozenset("the my your our their we they she and but".split())


def mark_sure_stutters(said: Sequence[Said], errors: list[Reason | None], start: int) -> None:
    """Some words never stand twice in a row, even where the networks are wary because digits follow."""
    for at in range(start, len(said) - 1):
        word = said[at]
        if word.key in _NEVER_DOUBLED and word.key == said[at + 1].key and word.text[-1].isalpha():
            errors[at] = errors[at] or "repetition"


def keep_what_is_meant(said: Sequence[Said], errors: list[Reason | None], start: int, reach: int) -> None:
    """Works from index `start` on, and looks no further ahead than `reach`."""
    for at in range(start, len(said)):
        error = errors[at]
        if not error and at and errors[at - 1] in ("repair", "repetition") and _is_word_like_a_filler(said, at):
            # The networks take the "mm" of "6 mm" for a filler, and so leave it behind when the number goes.
            errors[at] = errors[at - 1]
        if not error or said[at].noise:
            continue
        only_in_a_slip = error == "editing-term" or (error == "repetition" and _is_dictated_again(said, at, reach))
        if (
            (only_in_a_slip and not _follows_a_slip(said, errors, at))
            or any(map(_is_abbreviation_like_a_filler, said[at : at + 2]))
            or may_be_first_copy(said, at)
        ):
            errors[at] = None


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
