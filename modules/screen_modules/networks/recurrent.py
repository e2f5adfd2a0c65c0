"""Recurrent layers, with PyTorch's weights. Each keeps its state in the sheet."""

import numpy as np

from screen_modules.arrays import Columns, Floats, Weights, aligned
from screen_modules.networks.layers import Linear
from screen_modules.networks.tape import Sheet

_ONE = np.ones((), np.float32)


class Gated:
    """A gated recurrent unit."""

    def __init__(self, weights: Weights, columns: Columns) -> None:
        self._size = size = weights["weight_hh_l0"].shape[1]
        self._state = columns.add(size)
        # The gates are negated so that a step can divide by 1 + exp(x), which is cheaper than a sigmoid.
        sign = np.repeat(np.array([-1, -1, 1], np.float32), size)
        self._recurrent = aligned(weights["weight_hh_l0"].T * sign)
        bias = weights["bias_ih_l0"] + weights["bias_hh_l0"] * (sign < 0)
        self._input = Linear({"weight": weights["weight_ih_l0"] * sign[:, None], "bias": bias * sign})
        self._candidate_bias = weights["bias_hh_l0"][None, 2 * size :]

    def __call__(self, sheet: Sheet, inputs: Floats) -> Floats:
        size, recurrent = self._size, self._recurrent
        last, order, undo, stretches = sheet.layout.schedule
        offsets = self._input(inputs.take(order, 0))
        # Each word's row starts as its input to the candidate, and ends as its state.
        states = offsets[:, 2 * size :].copy()
        offsets[:, 2 * size :] = self._candidate_bias
        state = sheet.rows.take(last, 0)[:, self._state]
        exp, tanh, subtract = np.exp, np.tanh, np.subtract
        for streams, steps in stretches:
            state = state[:streams]
            sums = np.empty((streams, 3 * size), np.float32)
            gates, candidate = sums[:, : 2 * size], sums[:, 2 * size :]
            reset, update = sums[:, :size], sums[:, size : 2 * size]
            for step in steps:
                row = states[step]
                state.dot(recurrent, sums)
                sums += offsets[step]
                exp(gates, gates)
                gates += _ONE
                candidate /= reset
                candidate += row
                tanh(candidate, candidate)
                subtract(state, candidate, row)
                row /= update
                row += candidate
                state = row
        sheet.new[:, self._state] = states = states.take(undo, 0)
        return states


class Elman:
    """A hidden layer that also reads its own last states, the context layers. There may be none, one or several."""

    def __init__(self, weights: Weights, columns: Columns) -> None:
        self._from_contexts = weights["weight_hh_l0"].T
        self._contexts = columns.add(len(self._from_contexts))
        self._input = Linear({"weight": weights["weight_ih_l0"], "bias": weights["bias_ih_l0"] + weights["bias_hh_l0"]})

    def __call__(self, sheet: Sheet, inputs: Floats) -> Floats:
        last, order, undo, stretches = sheet.layout.schedule
        states = self._input(inputs.take(order, 0))
        context = sheet.rows.take(last, 0)[:, self._contexts]
        contexts = np.empty((len(states), context.shape[1]), np.float32)
        for streams, steps in stretches:
            for step in steps:
                states[step] = state = np.tanh(states[step] + context[:streams].dot(self._from_contexts))
                contexts[step] = context = np.concatenate((state, context[:streams]), 1)[:, : context.shape[1]]
        sheet.new[:, self._contexts] = contexts.take(undo, 0)
        return states.take(undo, 0)


class Fading:
    """The sum of all the inputs so far, in which the older ones fade."""

    def __init__(self, kept_share: Floats, columns: Columns) -> None:
        self._kept_share, self._sum = kept_share, columns.add(len(kept_share))

    def __call__(self, sheet: Sheet, inputs: Floats) -> Floats:
        last, order, undo, stretches = sheet.layout.schedule
        sums, before = inputs.take(order, 0), sheet.rows.take(last, 0)[:, self._sum]
        for streams, steps in stretches:
            for step in steps:
                sums[step] += before[:streams] * self._kept_share
                before = sums[step]
        sheet.new[:, self._sum] = sums = sums.take(undo, 0)
        return sums
