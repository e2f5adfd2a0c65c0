"""What the symbolic modules of the correction part remember of each word."""

from typing import NamedTuple

from screen_modules.categories import BasicSyn
from screen_modules.spelling import Noise

EDITING_WORDS = {"no", "sorry", "mean", "meant", "wait", "rather", "actually", "scratch"}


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
    spared: bool = False
    """Whether it belongs to a slip that stays, because the user protected one of its words."""
