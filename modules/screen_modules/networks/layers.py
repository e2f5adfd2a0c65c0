"""The layers that the parts' networks are made of.

Calling a layer adds its steps to a plan. A layer claims the columns of the sheet that it needs to remember.
"""

from typing import Any

import numpy as np

from screen_modules.arrays import FLOAT, Columns, Floats, Indices, Weights, aligned, shares, under
from screen_modules.categories import Outputs, units, width
from screen_modules.networks.network import Sheet
from screen_modules.networks.plan import Plan

_DOUBLE = np.dtype(np.float64)


class Linear:
    def __init__(self, *layers: Weights) -> None:
        """Several layers that read the same input are computed as one."""
        self.weight = aligned(np.concatenate([layer["weight"] for layer in layers]).T)
        self.bias = np.concatenate([layer.get("bias", np.zeros(len(layer["weight"]), FLOAT)) for layer in layers])[None]

    def __call__(self, plan: Plan, *inputs: Floats) -> Floats:
        """The tables stand side by side. Inputs that are left off at the end count as zeros."""
        outputs = self.bias
        for table, weights in zip(inputs, shares([table.shape[1] for table in inputs]), strict=True):
            product = plan.dot(table, self.weight[weights])
            plan.do(np.add, product, outputs, outputs := product)
        return outputs


class Hindsight:
    """Lets each word give evidence on the labels of the `reach` words before it.

    A word's scores are its own plus all the evidence so far, so decisions sharpen and nothing is computed twice.
    """

    def __init__(self, weights: Weights, columns: Columns) -> None:
        self.reach, self._size = reach, size = weights["distance"].shape
        self._outputs = outputs = len(weights["own.bias"])
        self._project = Linear(under("later", weights), under("earlier", weights), under("own", weights))
        self._equalities = Linear(under("equalities", weights)).weight if "equalities.weight" in weights else None
        self._evidence = Linear(under("evidence", weights), under("onward", weights)).weight
        # Evidence that a repair starts at some word also bears on the words from there onward.
        spread = np.eye(reach), np.triu(np.full((reach, reach), 1 / reach))
        self._spread = np.stack(spread, 2, dtype=FLOAT).reshape(reach, 2 * reach)
        self._distance, self._ones = weights["distance"].reshape(1, -1), np.ones((1, reach + 1), FLOAT)
        self._zeros = np.zeros_like(self._distance)
        # A pair with the blank before a stream gives no evidence.
        self._earlier = columns.add(size, blank=-np.inf)
        self._given = columns.add((reach + 1) * outputs)
        """The word's own scores, and then its evidence on each word before it."""

    def __call__(self, sheet: Sheet, hidden: Floats, equalities: Floats | None = None) -> Floats:
        """The scores of every word on the sheet, stream by stream."""
        return self.sums(sheet, self.evidence(sheet, hidden, equalities))

    def sums(self, sheet: Sheet, evidence: Floats) -> Floats:
        return sheet.dot(self._ones[:, : len(evidence)], evidence.reshape(len(evidence), -1)).reshape(-1, self._outputs)

    def evidence(self, sheet: Sheet, hidden: Floats, equalities: Floats | None = None) -> Floats:
        """For each distance from 0 on, the evidence on every word from the word that far ahead."""
        size, outputs, count, near = self._size, self._outputs, len(hidden), sheet.layout.near
        projected = self._project(sheet, hidden)
        sheet.copy(projected[:, size:], sheet.new[:, self._earlier.start : self._given.start + outputs])

        pairs = sheet.empty(count, near, size)
        by_word, by_pair = pairs.reshape(count, near * size), pairs.reshape(count * near, size)
        sheet.do(np.add, sheet.behind(self._earlier), projected[:, None, :size], pairs)
        sheet.do(np.add, by_word, self._distance[:, : near * size], by_word)
        if equalities is not None and self._equalities is not None:
            sheet.do(np.add, by_pair, sheet.dot(equalities, self._equalities), by_pair)
        sheet.do(np.maximum, by_word, self._zeros[:, : near * size], out=by_word)
        evidence = sheet.dot(by_pair, self._evidence).reshape(count, 2 * near, outputs)

        given = sheet.rows[:, self._given].reshape(len(sheet.rows), self.reach + 1, outputs)
        sheet.do(np.matmul, self._spread[:near, : 2 * near], evidence, given[sheet.layout.new, 1 : near + 1])
        cells = sheet.join(given[:, : near + 1]).reshape(-1, outputs)
        return sheet.take(cells, sheet.layout.ahead * (near + 1) + np.arange(near + 1)[:, None])


class Softmax:
    """Turns scores into activations that sum to 1 for each question."""

    def __init__(self, outputs: Outputs) -> None:
        self._same_question = np.zeros((width(outputs), width(outputs)))
        for answers in units(outputs).values():
            self._same_question[answers, answers] = 1

    def __call__(self, plan: Plan, scores: Floats) -> Floats:
        # In double precision no score overflows, so none has to be shifted.
        odds = plan.copy(scores, plan.empty(*scores.shape, dtype=_DOUBLE))
        plan.do(np.exp, odds, odds)
        plan.do(np.divide, odds, plan.dot(odds, self._same_question), odds)
        return plan.copy(odds, plan.empty(*scores.shape))


class Winners:
    """Picks each question's answer."""

    def __init__(self, outputs: Outputs) -> None:
        # Short inventories repeat their first answer, so that one argmax serves all the questions.
        most = max(map(len, outputs.values()))
        self._units = np.array([[*range(u.start, u.stop), *[u.start] * most][:most] for u in units(outputs).values()])
        self._answers = np.array([answer for answers in outputs.values() for answer in answers], object)

    def __call__(self, plan: Plan, scores: Floats) -> Any:
        """A table of objects: for each word, each question's answer."""
        winners: Indices = np.empty((len(scores), len(self._units)), np.intp)
        plan.do(plan.take(scores, self._units, 1).argmax, 2, winners)
        plan.do(np.add, winners, self._units[None, :, 0].repeat(len(scores), 0), winners)
        plan.do(self._answers.take, winners, 0, answers := np.empty(winners.shape, object), "clip")
        return answers
