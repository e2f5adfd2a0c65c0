"""What the correction networks find of a stream's last words."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import Floats
from screen_modules.categories import REPAIRS
from screen_modules.features import feature_rows
from screen_modules.messages import Categorized
from screen_modules.model import Model
from screen_modules.networks.tape import Tape


class Findings(NamedTuple):
    tape: Tape
    activations: Floats
    """For the new words, and those before them that are still within reach."""
    as_of: Callable[[int, int], Floats]
    """The activations of REPAIRS from one of those rows up to another, before any later word came."""
    equalities: Floats
    """For each new word and each word behind it: how equal the two are, by each of EQUALITIES."""


class RepairNetworks:
    def __init__(self, model: Model) -> None:
        self._lexicon, self._network = model.lexicon, model.network("correction")

    def __call__(self, tapes: Sequence[Tape], messages: Sequence[Categorized]) -> list[Findings]:
        words = [feature_rows(self._lexicon, message) for message in messages]
        found = []
        for tape, outputs, new, recent in self._network(tapes, [message.path.edit for message in messages], words):
            activations, evidence, equalities = outputs
            found.append(Findings(tape, activations[recent], partial(_as_of, evidence, *recent), equalities[new]))
        return found


def _as_of(evidence: Floats, stream: int, recent: slice, start: int, stop: int) -> Floats:
    by_delay = evidence[stream, :, recent][:, start:stop, : len(REPAIRS)]
    was_heard = np.arange(len(by_delay))[:, None] + np.arange(start, stop) < stop
    scores = (by_delay * was_heard[..., None]).sum(0)
    odds = np.exp(scores - scores.max(1, keepdims=True))
    activations: Floats = odds / odds.sum(1, keepdims=True)
    return activations
