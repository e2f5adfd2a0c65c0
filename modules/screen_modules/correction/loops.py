"""Finds where a recognizer said one phrase over and over, and keeps exactly one copy."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from screen_modules.categories import BasicSyn, Reason
from screen_modules.spelling import Noise, spell

LONGEST_PHRASE = 40
LEAST_REPEATED = 10
MOST_REPEATED = 20
"""A loop is certain after three more copies of its phrase, counted in words and held between these two."""
HISTORY = LONGEST_PHRASE + MOST_REPEATED


class Loop(NamedTuple):
    """Positions count from the word that proved the loop, so they hold however much of the past is remembered."""

    period: int
    age: int = 0
    """Words since that word."""


class Said(NamedTuple):
    key: str
    text: str
    category: BasicSyn | None
    noise: Noise | None
    loop: Loop | None = None


def quick_mark(previous: int, key: str) -> int:
    """A number made from the last six words. Few words find theirs nearby, and only they can be in a loop."""
    return (previous << 8 ^ crc32(key.encode()) & 0xFF) & 0xFFFF_FFFF_FFFF


def loop_at(said: Sequence[Said], key: str) -> Loop | None:
    """The loop that a new word continues or proves."""
    loop = said[-1].loop if said else None
    if loop and said[-loop.period].key == key:
        return Loop(loop.period, loop.age + 1)
    keys = [*(earlier.key for earlier in said[-HISTORY:]), key]
    for period in range(1, min(LONGEST_PHRASE, len(keys) - LEAST_REPEATED) + 1):
        needed = _repeated(period)
        if keys[-1 - period] == key and keys[-needed:] == keys[-needed - period : -period]:
            return None if all(map(_is_dictated, said[-period:])) else Loop(period)
    return None


def _is_dictated(word: Said) -> bool:
    return word.category == "numeral" or len(word.key) == 1 or word.key[0].isdigit()


def mark_loops(said: Sequence[Said], errors: list[Reason | None], start: int) -> None:
    """Overrules the repair networks from index `start` on. The errors before it are final."""
    for at in range(start, len(said)):
        loop, before = said[at].loop, said[at - 1].loop if at else None
        if before and not (loop and loop.age):
            _restore_unfinished_copy(said, errors, max(start, at - MOST_REPEATED), at, before)
        if loop:
            proof = at - loop.age
            first = proof + 1 - _repeated(loop.period) - loop.period
            # If the networks deleted the first copy's beginning for good, the second copy is the one to keep.
            reachable = max(first, proof - MOST_REPEATED)
            lost = loop.age <= loop.period and reachable > first >= 0 and all(errors[first:reachable])
            kept = range(first + loop.period * lost, first + loop.period * (lost + 1))
            for index in range(at if loop.age else max(reachable, start), at + 1):
                errors[index] = said[index].noise or (None if index in kept else "loop")


def _restore_unfinished_copy(
    said: Sequence[Said], errors: list[Reason | None], start: int, stop: int, loop: Loop
) -> None:
    """The "see you" after a loop of "see you soon" may be the start of "see you tomorrow"."""
    unfinished = (loop.age + _repeated(loop.period)) % loop.period
    if stop - unfinished >= stop - MOST_REPEATED and not spell(said[stop - 1].text).shape.stop:
        for index in range(max(stop - unfinished, start), stop):
            errors[index] = said[index].noise


def _repeated(period: int) -> int:
    return min(max(3 * period, LEAST_REPEATED), MOST_REPEATED)
