"""CON-SEQU-HYPS: chains the recognizer's hypotheses into one sequence, and finds where it changed."""

from itertools import pairwise
from typing import NamedTuple

from screen_modules.messages import UNHEARD, Acoustics, Hypotheses
from screen_modules.spelling import spell

LONGEST_DRAFT = 100
"""In words. The oldest words of a longer draft are fixed."""
PAUSE_TOKEN_SECONDS = 0.5
_LONGEST_SILENCE = 3600.0
_DRIFT = (0, -1, 1, -2, 2, -3, 3)

Heard = tuple[str, Acoustics]


class Sequence(NamedTuple):
    fixed: int = 0
    heard: tuple[Heard, ...] = (("", UNHEARD),)
    """The last fixed word, and then the draft."""
    overflow: int = 0
    """How many words at the start of the recognizer's draft are fixed already, because it grew too long."""


def extend(sequence: Sequence, hypotheses: Hypotheses) -> tuple[Sequence, int, tuple[Heard, ...]]:
    """The new sequence, the position of its first changed word, and its words from the one before that."""
    skipped = _restated(sequence, hypotheses.words) if sequence.overflow else 0
    acoustics = hypotheses.acoustics or [UNHEARD] * len(hypotheses.words)
    heard = (sequence.heard[0], *zip(hypotheses.words[skipped:], acoustics[skipped:], strict=True))
    same, shared = 1, min(len(heard), len(sequence.heard))
    while same < shared and heard[same] == sequence.heard[same]:
        same += 1
    if hypotheses.draft and not hypotheses.end:
        fixing = max(len(heard) - 1 - LONGEST_DRAFT, 0)
        after = Sequence(sequence.fixed + fixing, heard[fixing:], skipped + fixing)
    else:
        after = Sequence(sequence.fixed + len(heard) - 1, heard[-1:])
    return after, sequence.fixed + same - 1, heard[same - 1 :]


def _restated(sequence: Sequence, words: list[str]) -> int:
    """How many of the words say again what was fixed early. The recognizer may have added or dropped a few."""
    last = spell(sequence.heard[0][0]).key
    counts = (count for drift in _DRIFT if 0 < (count := sequence.overflow + drift) <= len(words))
    unsure = sequence.overflow if len(words) > sequence.overflow + 1 else 0
    return next((count for count in counts if spell(words[count - 1]).key == last), unsure)


def pauses(heard: tuple[Heard, ...]) -> list[float]:
    """The seconds of silence before each word but the first."""
    return [
        min(start - ended, _LONGEST_SILENCE)
        if start is not None and ended is not None and start > ended
        else PAUSE_TOKEN_SECONDS * (spell(previous).noise == "pause")
        for (previous, (_, ended, _)), (_, (start, _, _)) in pairwise(heard)
    ]
