"""A recurrent network that answers at once, and never changes its answer."""

from collections.abc import Sequence

from screen_modules.arrays import Columns, Floats, Weights, under
from screen_modules.categories import OUTPUTS
from screen_modules.lexicon import Lexicon
from screen_modules.model import Model
from screen_modules.networks.cascade import Cascade
from screen_modules.networks.layers import Linear
from screen_modules.networks.recurrent import Gated
from screen_modules.networks.tape import Edit, Sheet, Tape


class Predictor:
    """Answers all of a part's questions from one recurrent layer."""

    def __init__(self, weights: Weights, lexicon: Lexicon) -> None:
        self._form, self._columns = lexicon.form, Columns()
        self._recurrent = Gated(under("recurrent", weights), self._columns)
        self._output = Linear(under("output", weights))

    def __call__(self, tapes: Sequence[Tape], edits: Sequence[Edit], words: Floats) -> tuple[list[Tape], Floats]:
        """`words` are rows of the lexicon."""
        sheet = Sheet(tapes, edits, self._columns.width, reach=1)
        scores = self._output(self._recurrent(sheet, words[:, self._form]))
        return sheet.tapes(), scores


def predictor(model: Model, part: str) -> Predictor | Cascade:
    if model.header.architecture == "paper":
        return Cascade(model.network(part), model.lexicon, OUTPUTS[part])
    return Predictor(model.network(part), model.lexicon)
