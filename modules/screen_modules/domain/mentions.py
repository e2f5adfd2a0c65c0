"""Joins the network's labels of single words into mentions of slots."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import rows_of
from screen_modules.domain.model import DomainHeader
from screen_modules.messages import Mention

STARTS, WITHDRAWN, NO_SLOT = 0, 1, 2
"""The network's first output units. One for each slot follows."""
LONGEST_MENTION = 32
_RIVAL = 0.2
"""Another slot is a rival if it is at least so likely."""


class Label(NamedTuple):
    is_kept: bool
    slot: int
    """The likeliest. 0 is none."""
    starts: float
    activations: bytes


def mentions(header: DomainHeader, first: int, labels: Sequence[Label]) -> Iterator[Mention]:
    """Of the words from position `first` on. A deleted word belongs to none, and parts none."""
    positions: list[int] = []
    for position, (is_kept, slot, starts, _) in enumerate(labels, first):
        # Where the slot seems to change, a little doubt is enough to begin a new mention.
        goes_on = positions and slot and starts < (0.5 if slot == labels[positions[-1] - first].slot else 0.15)
        if positions and ((is_kept and not goes_on) or position - positions[0] >= LONGEST_MENTION):
            yield _mention(header, positions, [labels[at - first].activations for at in positions])
            positions = []
        if is_kept and slot:
            positions.append(position)
    if positions:
        yield _mention(header, positions, [labels[at - first].activations for at in positions])


def _mention(header: DomainHeader, positions: list[int], activations: list[bytes]) -> Mention:
    """Its words choose their slot together. Its last word has seen most of what follows, and tells if it stands."""
    rows, names = rows_of(activations, NO_SLOT + 1 + len(header.slots)), list(header.slots)
    votes = np.add.reduce(rows)[NO_SLOT + 1 :].tolist()
    best, *others = sorted(range(len(votes)), key=votes.__getitem__, reverse=True)[:4]
    likely = [best, *(slot for slot in others if votes[slot] >= _RIVAL * len(positions))]
    slots = [(names[slot], header.slots[names[slot]]) for slot in likely]
    return Mention(positions, slots, withdrawn=bool(rows[-1, WITHDRAWN] > 0.5))
