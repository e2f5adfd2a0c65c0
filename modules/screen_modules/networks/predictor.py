"""A recurrent network that answers at once, and never changes its answer."""

from collections.abc import Sequence

from screen_modules.arrays import Columns, Floats, Weights, under
from screen_modules.networks.layers import Linear, Recurrent
from screen_modules.networks.tape import Edit, Sheet, Tape


class Predictor:
    def __init__(self, weights: Weights) -> None:
        self._columns = Columns()
        self._recurrent = Recurrent(under("recurrent", weights), self._columns)
        self._output = Linear(under("output", weights))

    def __call__(self, tapes: Sequence[Tape], edits: Sequence[Edit], inputs: Floats) -> tuple[list[Tape], Floats]:
        sheet = Sheet(tapes, edits, self._columns.width, reach=1)
        scores = self._output(self._recurrent(sheet, inputs))
        return sheet.tapes(), scores
