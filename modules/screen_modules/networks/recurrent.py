"""Recurrent layers, with PyTorch's weights. Each keeps its state in the sheet."""

import numpy as np
from numpy import add, divide, exp, subtract, tanh

from screen_modules.arrays import FLOAT, Columns, Floats, Weights, aligned
from screen_modules.networks.layers import Linear
from screen_modules.networks.network import Sheet

_ONE = np.ones((), FLOAT)


class Gated:
    """A gated recurrent unit."""

    def __init__(self, weights: Weights, columns: Columns) -> None:
        self._size = size = weights["weight_hh_l0"].shape[1]
        self._state = columns.add(size)
        # The gates are negated so that a step can divide by 1 + exp(x), which is cheaper than a sigmoid.
        sign = np.repeat(np.array([-1, -1, 1], FLOAT), size)
        self._recurrent = aligned(weights["weight_hh_l0"].T * sign)
        bias = weights["bias_ih_l0"] + weights["bias_hh_l0"] * (sign < 0)
        self._input = Linear({"weight": weights["weight_ih_l0"] * sign[:, None], "bias": bias * sign})
        self._candidate_bias = weights["bias_hh_l0"][None, 2 * size :]

    def __call__(self, sheet: Sheet, inputs: Floats) -> Floats:
        size, (_, order, undo, stretches) = self._size, sheet.layout.schedule
        offsets = self._input(sheet, sheet.pick(inputs, order))
        # Each word's row starts as its input to the candidate, and ends as its state.
        states = sheet.copy(offsets[:, 2 * size :], sheet.empty(len(inputs), size))
        sheet.copy(self._candidate_bias, offsets[:, 2 * size :])
        state = sheet.before(self._state)
        room = [sheet.empty(len(state), blocks * size) for blocks in (3, 2, 1)]
        for streams, steps in stretches:
            sums, gates, candidate = (table[:streams] for table in room)
            blocks = sums[:, : 2 * size], sums[:, 2 * size :], gates[:, :size], gates[:, size:]
            words = [(offsets[step], states[step]) for step in steps]
            sheet.do(self._advance, state[:streams], words, sums, gates, candidate, blocks)
            state = words[-1][1]
        states = sheet.pick(states, undo)
        sheet.copy(states, sheet.new[:, self._state])
        return states

    def _advance(
        self,
        state: Floats,
        words: list[tuple[Floats, Floats]],
        sums: Floats,
        gates: Floats,
        candidate: Floats,
        blocks: tuple[Floats, ...],
    ) -> None:
        for_gates, for_candidate, reset, update = blocks
        for offsets, row in words:
            state.dot(self._recurrent, sums)
            add(sums, offsets, sums)
            exp(for_gates, gates)
            add(gates, _ONE, gates)
            divide(for_candidate, reset, candidate)
            add(candidate, row, candidate)
            tanh(candidate, candidate)
            subtract(state, candidate, row)
            divide(row, update, row)
            state = add(row, candidate, row)


class Elman:
    """A hidden layer that also reads its own last states, the context layers. There may be none, one or several."""

    def __init__(self, weights: Weights, columns: Columns) -> None:
        self._from_contexts = weights["weight_hh_l0"].T
        self._contexts = columns.add(len(self._from_contexts))
        self._input = Linear({"weight": weights["weight_ih_l0"], "bias": weights["bias_ih_l0"] + weights["bias_hh_l0"]})

    def __call__(self, sheet: Sheet, *inputs: Floats) -> Floats:
        _, order, undo, stretches = sheet.layout.schedule
        states = sheet.pick(self._input(sheet, *inputs), order)
        contexts = sheet.empty(len(states), len(self._from_contexts))

        def advance(context: Floats) -> None:
            for streams, steps in stretches:
                for step in steps:
                    states[step] = state = tanh(states[step] + context[:streams].dot(self._from_contexts))
                    contexts[step] = context = np.concatenate((state, context[:streams]), 1)[:, : context.shape[1]]

        sheet.do(advance, sheet.before(self._contexts))
        sheet.copy(sheet.pick(contexts, undo), sheet.new[:, self._contexts])
        return sheet.pick(states, undo)


class Fading:
    """The sum of all the inputs so far, in which the older ones fade."""

    def __init__(self, kept_share: Floats, columns: Columns) -> None:
        self._kept_share, self._sum = kept_share[None], columns.add(len(kept_share))

    def __call__(self, sheet: Sheet, inputs: Floats) -> Floats:
        _, order, undo, stretches = sheet.layout.schedule
        sums = sheet.take(inputs, order)

        def advance(before: Floats) -> None:
            for streams, steps in stretches:
                for step in steps:
                    before = add(row := sums[step], before[:streams] * self._kept_share, row)

        sheet.do(advance, sheet.before(self._sum))
        sheet.copy(as_spoken := sheet.pick(sums, undo), sheet.new[:, self._sum])
        return as_spoken
