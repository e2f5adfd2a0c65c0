"""The layers that the parts' networks are made of. A layer claims the columns that it needs to remember."""

from typing import Any

import numpy as np

from screen_modules.arrays import Columns, Floats, Weights, under
from screen_modules.categories import Outputs, units, width
from screen_modules.networks.tape import Sheet


class Linear:
    def __init__(self, *layers: Weights) -> None:
        """Several layers that read the same input are computed as one."""
        self.weight = np.ascontiguousarray(np.concatenate([layer["weight"] for layer in layers]).T)
        self.bias = np.concatenate([layer.get("bias", np.zeros(len(layer["weight"]), np.float32)) for layer in layers])

    def __call__(self, inputs: Floats) -> Floats:
        outputs: Floats = np.dot(inputs, self.weight)
        outputs += self.bias
        return outputs


class Recurrent:
    """A gated recurrent unit, with PyTorch's weights."""

    def __init__(self, weights: Weights, columns: Columns) -> None:
        self.size = size = weights["weight_hh_l0"].shape[1]
        self._state = columns.add(size)
        # The gates are negated so that a step can divide by 1 + exp(x), which is cheaper than a sigmoid.
        sign = np.repeat(np.array([-1, -1, 1], np.float32), size)
        self._recurrent = np.ascontiguousarray(weights["weight_hh_l0"].T * sign)
        gates, candidate = np.split(weights["weight_ih_l0"] * sign[:, None], [2 * size])
        input_bias, bias = weights["bias_ih_l0"] * sign, weights["bias_hh_l0"] * sign
        self._gates = Linear({"weight": gates, "bias": (input_bias + bias)[: 2 * size]})
        self._candidate = Linear({"weight": candidate, "bias": input_bias[2 * size :]})
        self._bias = bias[2 * size :]

    def __call__(self, sheet: Sheet, inputs: Floats) -> Floats:
        size, recurrent = self.size, self._recurrent
        last, order, undo, stretches = sheet.layout.schedule
        inputs = inputs.take(order, 0)
        offsets = np.empty((len(inputs), 3 * size), np.float32)
        # exp() of more than 88 overflows, and a gate is shut long before.
        np.minimum(self._gates(inputs), 40, out=offsets[:, : 2 * size])
        offsets[:, 2 * size :] = self._bias
        # Each word's row starts as its input to the candidate, and ends as its state.
        states = self._candidate(inputs)
        state, start = sheet.rows[last, self._state], 0
        dot, exp, tanh, subtract, one = np.dot, np.exp, np.tanh, np.subtract, np.ones((), np.float32)
        for steps, streams in stretches:
            rows = slice(start, start := start + steps * streams)
            state = state[:streams]
            sums = np.empty((streams, 3 * size), np.float32)
            gates, candidate = sums[:, : 2 * size], sums[:, 2 * size :]
            reset, update = sums[:, :size], sums[:, size : 2 * size]
            for offset, row in zip(
                offsets[rows].reshape(steps, streams, -1), states[rows].reshape(steps, streams, -1), strict=True
            ):
                dot(state, recurrent, sums)
                sums += offset
                exp(gates, gates)
                gates += one
                candidate /= reset
                candidate += row
                tanh(candidate, candidate)
                subtract(state, candidate, row)
                row /= update
                row += candidate
                state = row
        sheet.new[:, self._state] = states = states.take(undo, 0)
        return states


class Hindsight:
    """Lets each word give evidence on the labels of the `reach` words before it.

    A word's scores are its own plus all the evidence so far, so decisions sharpen and nothing is computed twice.
    """

    def __init__(self, weights: Weights, columns: Columns) -> None:
        self._distance = weights["distance"]
        self.reach, self._size = self._distance.shape
        self._outputs = len(weights["own.bias"])
        self._project = Linear(under("later", weights), under("earlier", weights), under("own", weights))
        self._equalities = Linear(under("equalities", weights)).weight if "equalities.weight" in weights else None
        self._evidence = Linear(under("evidence", weights)).weight
        self._onward = Linear(under("onward", weights)).weight
        self._spread = np.triu(np.full((self.reach, self.reach), 1 / self.reach, np.float32))
        self._earlier = columns.add(self._size)
        self._given = columns.add((self.reach + 1) * self._outputs)

    def __call__(self, sheet: Sheet, hidden: Floats, equalities: Floats | None = None) -> Floats:
        """The scores of every word on the sheet, stream by stream."""
        size, layout, outputs = self._size, sheet.layout, self._outputs
        projected = self._project(hidden)
        sheet.new[:, self._earlier] = projected[:, size : 2 * size]
        pairs = sheet.rows[layout.behind, self._earlier]
        pairs += projected[:, None, :size]
        pairs += self._distance
        flat = pairs.reshape(-1, size)
        if equalities is not None and self._equalities is not None:
            flat += np.dot(equalities.reshape(len(flat), len(self._equalities)), self._equalities)
        np.maximum(flat, 0, out=flat)
        by_distance = (len(hidden), self.reach, outputs)
        given = sheet.rows[:, self._given].reshape(len(sheet.rows), -1, outputs)
        given[layout.new, 0] = projected[:, 2 * size :]
        # Evidence that a repair starts at some word also bears on the words from there onward.
        onward = self._spread @ (np.dot(flat, self._onward).reshape(by_distance) * layout.present)
        np.add(np.dot(flat, self._evidence).reshape(by_distance), onward, out=given[layout.new, 1:])
        scores: Floats = np.add.reduce(given[layout.ahead])
        return scores


class Softmax:
    """Turns scores into activations that sum to 1 for each question."""

    def __init__(self, outputs: Outputs) -> None:
        self._same_question = np.zeros((width(outputs), width(outputs)), np.float32)
        for answers in units(outputs).values():
            self._same_question[answers, answers] = 1

    def __call__(self, scores: Floats) -> Floats:
        odds = np.exp(scores, dtype=np.float64)
        activations: Floats = (odds / np.dot(odds, self._same_question)).astype(np.float32)
        return activations


class Winners:
    """Picks each question's answer."""

    def __init__(self, outputs: Outputs) -> None:
        # Short inventories repeat their first answer, so that one argmax serves all the questions.
        most = max(map(len, outputs.values()))
        self._units = np.array([[*range(u.start, u.stop), *[u.start] * most][:most] for u in units(outputs).values()])
        self._answers = np.array([answer for answers in outputs.values() for answer in answers], object)
        self._first_units = self._units[:, :1]

    def __call__(self, scores: Floats) -> list[list[Any]]:
        """For each question, each word's answer."""
        answers: list[list[Any]] = self._answers[scores[:, self._units].argmax(2).T + self._first_units].tolist()
        return answers
