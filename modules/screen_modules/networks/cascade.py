"""The paper's category modules: an Elman network for each question, which reads categories and no words."""

from collections.abc import Sequence

import numpy as np

from screen_modules.arrays import Columns, Floats, Weights, under
from screen_modules.categories import BASIC, Outputs, units
from screen_modules.lexicon import Lexicon
from screen_modules.networks.layers import Linear, Softmax
from screen_modules.networks.recurrent import Elman
from screen_modules.networks.tape import Edit, Sheet, Tape

READS = {
    "basic_syn": "basic_syn",
    "basic_sem": "basic_sem",
    "abstract_syn": "basic_syn",
    "abstract_sem": "basic_sem",
    "phrase_start": "basic_syn",
}
"""A basic module reads the categories that the lexicon allows. The others read what a basic module chose."""


class Cascade:
    def __init__(self, weights: Weights, lexicon: Lexicon, outputs: Outputs) -> None:
        self._possible, self._columns = lexicon.possible, Columns()
        self._networks = {
            name: (Elman(under(f"{name}.recurrent", weights), self._columns), Linear(under(f"{name}.output", weights)))
            for name in outputs
        }
        self._softmax = {name: Softmax({name: answers}) for name, answers in BASIC.items()}

    def __call__(self, tapes: Sequence[Tape], edits: Sequence[Edit], words: Floats) -> tuple[list[Tape], Floats]:
        sheet = Sheet(tapes, edits, self._columns.width, reach=1)
        scores: dict[str, Floats] = {}
        for name, (recurrent, output) in self._networks.items():
            read = READS[name]
            inputs = (
                words[:, self._possible][:, units(BASIC)[read]] if name in BASIC else self._softmax[read](scores[read])
            )
            scores[name] = output(recurrent(sheet, inputs))
        if "phrase_start" in scores:
            # Its one unit stands for "yes", against 0 for "no".
            scores["phrase_start"] = np.pad(scores["phrase_start"], ((0, 0), (1, 0)))
        return sheet.tapes(), np.concatenate(list(scores.values()), 1)
