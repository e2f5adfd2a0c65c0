"""The paper's repair networks, which compare a word with the word before it, and a phrase with the phrase before it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screen_modules.arrays import FLOAT, Columns, Floats, Weights, under
from screen_modules.categories import CATEGORIES, OUTPUTS, REPAIRS, units, width
from screen_modules.correction.equality import COMPARED, EQUALITIES, FIRST_CATEGORY_EQUALITY
from screen_modules.correction.repairs import Findings
from screen_modules.features import Features
from screen_modules.model import NEIGHBOUR_REACH, Model
from screen_modules.networks.layout import Layout
from screen_modules.networks.network import Sheet

LEVELS = {"word_error": ("basic_syn", "basic_sem"), "phrase_error": ("abstract_syn", "abstract_sem")}
"""WORD-ERROR? and PHRASE-ERROR?, each with the categories whose equality it reads beside a lexical one."""
_LEXICAL = {"word_error": EQUALITIES.index("LEX-WORD-EQ?"), "phrase_error": EQUALITIES.index("LEX-START-EQ?")}
_REPAIR_UNIT = {"word_error": REPAIRS.index("word-repair"), "phrase_error": REPAIRS.index("phrase-repair")}


class Neighbours(NamedTuple):
    word: int | None = None
    phrase_end: int | None = None
    phrase_start: int | None = None
    own_start: int | None = None
    """Of the word's own phrase."""


def neighbours(is_noise: Sequence[object], opens_phrase: Sequence[object], at: int) -> Neighbours:
    """Pauses and fillers stand between no two neighbours."""
    words = [index for index in range(max(at - NEIGHBOUR_REACH, 0), at + 1) if not is_noise[index]]
    starts = [index for index in words if opens_phrase[index]]
    if len(starts) < 2:
        return Neighbours(*words[-2:-1])
    return Neighbours(words[-2], words[words.index(starts[-1]) - 1], *starts[-2:])


class FeedForward:
    def __init__(self, weights: Weights) -> None:
        self._hidden, self._output = under("hidden", weights), under("output", weights)

    def __call__(self, *inputs: Floats) -> Floats:
        """How active "yes" is against "no", from 0 to 1."""
        hidden = np.tanh(np.column_stack(inputs) @ self._hidden["weight"].T + self._hidden["bias"])
        no, yes = (hidden @ self._output["weight"].T + self._output["bias"]).T
        activation: Floats = (1 + np.tanh((yes - no) / 2)) / 2
        return activation


class NeighbourNetworks:
    def __init__(self, model: Model) -> None:
        self._lexicon, weights, self.columns = model.lexicon, model.network("correction"), Columns()
        self.features = Features(model.lexicon)
        self._modules = {name: FeedForward(under(name, weights)) for name in (*COMPARED, *LEVELS)}
        self._categories = self.columns.add(width(CATEGORIES))
        self._word, self._is_noise = self.columns.add(1).start, self.columns.add(1).start
        # Each holds the activation, whether the words are the same, and how far back the slip starts and ends.
        self._verdicts = {level: self.columns.add(4) for level in LEVELS}

    def __call__(self, sheet: Sheet, words: Floats) -> Findings:
        sheet.copy(words[:, self.features.categories], sheet.new[:, self._categories])
        sheet.copy(words[:, self._lexicon.identity.start], sheet.new[:, self._word])
        sheet.copy(words[:, self._lexicon.noise.start], sheet.new[:, self._is_noise])
        # The paper knows no discourse markers, and has no opinion on whether "mm" is a filler.
        activations = np.zeros((sheet.layout.new.stop, width(OUTPUTS["correction"])), FLOAT)
        activations[:, units(OUTPUTS["correction"])["filler"]] = 0.5
        equalities = sheet.empty(len(words), NEIGHBOUR_REACH, len(EQUALITIES))
        sheet.do(equalities.fill, 0)
        sheet.do(self._judge, sheet.rows, sheet.layout, activations, equalities)
        table, spoken_order = sheet.rows, sheet.layout.ahead[0]

        def as_of(start: int, stop: int) -> Floats:
            return self._activations(table[spoken_order[start:stop]])

        return Findings(activations, as_of, equalities.reshape(len(words), NEIGHBOUR_REACH * len(EQUALITIES)))

    def _judge(self, table: Floats, layout: Layout, activations: Floats, equalities: Floats) -> None:
        for new, all_rows in zip(layout.new_shares, layout.shares, strict=True):
            rows = table[places := layout.ahead[0, all_rows]]
            self._compare(rows, len(rows) - (new.stop - new.start), equalities[new])
            table[places] = rows
            activations[all_rows, : len(REPAIRS)] = self._activations(rows)

    def are_equal(self, category: str, earlier: Floats, later: Floats) -> NDArray[np.bool]:
        """What one equality module says of pairs of activations."""
        return self._modules[category](earlier, later) > 0.5

    def _compare(self, rows: Floats, first_new: int, equalities: Floats) -> None:
        is_noise, opens = rows[:, self._is_noise].tolist(), (rows[:, self._categories.stop - 1] > 0.5).tolist()
        found = [(at, neighbours(is_noise, opens, at)) for at in range(first_new, len(rows)) if not is_noise[at]]
        pairs = {
            "word_error": [(at, near.word, near.word, at) for at, near in found if near.word is not None],
            "phrase_error": [(at, *near[1:]) for at, near in found if near.phrase_end is not None],
        }
        for level, compared in LEVELS.items():
            later, end, start, own_start = np.array(pairs[level], np.intp).reshape(-1, 4).T
            same = (rows[start, self._word] == rows[own_start, self._word]).astype(np.float32)
            equal = [self._modules[name](rows[end, COMPARED[name]], rows[later, COMPARED[name]]) for name in compared]
            verdict = self._modules[level](same, *equal)
            rows[later, self._verdicts[level]] = np.column_stack((verdict, same, later - start, later - end))
            equalities[later - first_new, later - start - 1, _LEXICAL[level]] = same
            for name, activation in zip(compared, equal, strict=True):
                column = FIRST_CATEGORY_EQUALITY + list(COMPARED).index(name)
                equalities[later - first_new, later - end - 1, column] = 2 * activation - 1

    def _activations(self, rows: Floats) -> Floats:
        """A phrase is judged anew at each word of the next one, and the verdict at its right end stands."""
        errors = np.zeros((len(rows), len(REPAIRS)), np.float32)
        for level, unit in _REPAIR_UNIT.items():
            for at, (verdict, same, start, end) in enumerate(rows[:, self._verdicts[level]].tolist()):
                if end:
                    repeated = same and level == "word_error"
                    errors[max(at - int(start), 0) : max(at - int(end) + 1, 0), unit - bool(repeated)] = verdict
        strongest = errors.max(1, keepdims=True)
        errors *= np.arange(len(REPAIRS)) == errors.argmax(1)[:, None]
        errors[:, :1] = 1 - strongest
        return errors
