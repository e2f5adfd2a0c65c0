"""Keeps dictated numbers whole."""

from collections.abc import Sequence
from itertools import takewhile

from screen_modules.categories import Reason
from screen_modules.correction.loops import Said


def keep_repeated_digits(said: Sequence[Said], errors: list[Reason | None], start: int, reach: int) -> None:
    """A numeral that comes again within one run of numerals is no stutter, unless it is inside a longer slip."""
    for at in range(start, len(said)):
        if errors[at] != "repetition" or said[at].category != "numeral":
            continue
        inside_slip = at and not said[at - 1].noise and (errors[at - 1] or said[at - 1].loop)
        run = takewhile(lambda word: word.category == "numeral" or word.noise, said[at + 1 : at + 1 + reach])
        if not inside_slip and any(word.key == said[at].key for word in run):
            errors[at] = None
