"""The layers that the parts' networks are made of. A layer claims the columns that it needs to remember."""

from typing import Any

import numpy as np

from screen_modules.arrays import Columns, Floats, Weights, aligned, under
from screen_modules.categories import Outputs, units, width
from screen_modules.networks.tape import Sheet

_ZERO = np.zeros((), np.float32)


class Linear:
    def __init__(self, *layers: Weights) -> None:
        """Several layers that read the same input are computed as one."""
        self.weight = aligned(np.concatenate([layer["weight"] for layer in layers]).T)
        self._bias = np.concatenate(
            [layer.get("bias", np.zeros(len(layer["weight"]), np.float32)) for layer in layers]
        )[None]

    def __call__(self, inputs: Floats) -> Floats:
        outputs: Floats = inputs.dot(self.weight)
        outputs += self._bias
        return outputs


class Hindsight:
    """Lets each word give evidence on the labels of the `reach` words before it.

    A word's scores are its own plus all the evidence so far, so decisions sharpen and nothing is computed twice.
    """

    def __init__(self, weights: Weights, columns: Columns) -> None:
        self._distance = weights["distance"][None]
        self.reach, self._size = reach, _ = weights["distance"].shape
        self._outputs = len(weights["own.bias"])
        self._project = Linear(under("later", weights), under("earlier", weights), under("own", weights))
        self._equalities = Linear(under("equalities", weights)).weight if "equalities.weight" in weights else None
        self._evidence = Linear(under("evidence", weights), under("onward", weights)).weight
        # Evidence that a repair starts at some word also bears on the words from there onward.
        spread = np.eye(reach), np.triu(np.full((reach, reach), 1 / reach))
        self._spread = np.stack(spread, 2, dtype=np.float32).reshape(reach, 2 * reach)
        self._earlier = columns.add(self._size)
        self._given = columns.add((reach + 1) * self._outputs)

    def __call__(self, sheet: Sheet, hidden: Floats, equalities: Floats | None = None) -> Floats:
        """The scores of every word on the sheet, stream by stream."""
        size, layout, outputs, rows = self._size, sheet.layout, self._outputs, sheet.rows
        projected = self._project(hidden)
        earlier = rows[:, self._earlier]
        earlier[layout.new] = projected[:, size : 2 * size]
        earlier[-1] = -np.inf  # so that a pair with the blank before a stream gives no evidence
        pairs = earlier[layout.behind]
        pairs += projected[:, None, :size]
        pairs += self._distance
        flat = pairs.reshape(-1, size)
        if equalities is not None and self._equalities is not None:
            flat += equalities.reshape(len(flat), len(self._equalities)).dot(self._equalities)
        np.maximum(flat, _ZERO, out=flat)
        given = rows[:, self._given].reshape(len(rows), -1, outputs)
        given[layout.new, 0] = projected[:, 2 * size :]
        given[layout.new, 1:] = self._spread @ flat.dot(self._evidence).reshape(len(hidden), 2 * self.reach, outputs)
        scores: Floats = np.add.reduce(given[layout.ahead])
        return scores


class Softmax:
    """Turns scores into activations that sum to 1 for each question."""

    def __init__(self, outputs: Outputs) -> None:
        self._same_question = np.zeros((width(outputs), width(outputs)))
        for answers in units(outputs).values():
            self._same_question[answers, answers] = 1

    def __call__(self, scores: Floats) -> Floats:
        # In double precision no score overflows, so none has to be shifted.
        odds = np.exp(scores.astype(np.float64))
        odds /= odds.dot(self._same_question)
        return odds.astype(np.float32)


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
        answers: list[list[Any]] = self._answers.take(
            scores.take(self._units, 1).argmax(2).T + self._first_units
        ).tolist()
        return answers
