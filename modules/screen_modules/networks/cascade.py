"""The paper's category modules: an Elman network for each question, which reads categories and no words."""

import numpy as np

from screen_modules.arrays import Columns, Floats, Weights, under
from screen_modules.categories import BASIC, Outputs, units
from screen_modules.lexicon import Lexicon
from screen_modules.networks.layers import Linear, Softmax
from screen_modules.networks.network import Sheet
from screen_modules.networks.recurrent import Elman

READS = {
    "basic_syn": "basic_syn",
    "basic_sem": "basic_sem",
    "abstract_syn": "basic_syn",
    "abstract_sem": "basic_sem",
    "phrase_start": "basic_syn",
}
"""A basic module reads the categories that the lexicon allows. The others read what a basic module chose."""


class Cascade:
    def __init__(self, weights: Weights, lexicon: Lexicon, outputs: Outputs, columns: Columns) -> None:
        self._possible = lexicon.possible
        self._networks = {
            name: (Elman(under(f"{name}.recurrent", weights), columns), Linear(under(f"{name}.output", weights)))
            for name in outputs
        }
        self._softmax = {name: Softmax({name: answers}) for name, answers in BASIC.items()}

    def __call__(self, sheet: Sheet, words: Floats) -> Floats:
        possible = words[:, self._possible]
        scores: dict[str, Floats] = {}
        for name, (recurrent, output) in self._networks.items():
            read = READS[name]
            inputs = possible[:, units(BASIC)[read]] if name in BASIC else self._softmax[read](sheet, scores[read])
            scores[name] = output(sheet, recurrent(sheet, inputs))
        if "phrase_start" in scores:
            # Its one unit stands for "yes", against 0 for "no".
            scores["phrase_start"] = sheet.join(np.zeros_like(scores["phrase_start"]), scores["phrase_start"])
        return sheet.join(*scores.values())
