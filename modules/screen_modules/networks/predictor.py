"""Layers that read the words alone, answer at once, and never change their answer."""

from screen_modules.arrays import Columns, Floats, Weights, under
from screen_modules.categories import OUTPUTS
from screen_modules.lexicon import Lexicon
from screen_modules.model import Model
from screen_modules.networks.cascade import Cascade
from screen_modules.networks.layers import Linear
from screen_modules.networks.network import Sheet
from screen_modules.networks.recurrent import Gated


class Predictor:
    """Answers all of a part's questions from one recurrent layer."""

    def __init__(self, weights: Weights, lexicon: Lexicon, columns: Columns) -> None:
        self._form = lexicon.form
        self._recurrent = Gated(under("recurrent", weights), columns)
        self._output = Linear(under("output", weights))

    def __call__(self, sheet: Sheet, words: Floats) -> Floats:
        """From rows of the lexicon to scores."""
        return self._output(sheet, self._recurrent(sheet, words[:, self._form]))


def predictor(model: Model, part: str, columns: Columns) -> Predictor | Cascade:
    if model.header.architecture == "paper":
        return Cascade(model.network(part), model.lexicon, OUTPUTS[part], columns)
    return Predictor(model.network(part), model.lexicon, columns)
