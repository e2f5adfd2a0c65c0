"""The category part: four categories for each word, and where phrases start."""

from collections.abc import Sequence
from typing import Any

from screen_modules.arrays import Columns, Floats
from screen_modules.categories import CATEGORIES
from screen_modules.messages import Categories, Categorized, Sequenced
from screen_modules.model import Model
from screen_modules.networks.layers import Softmax, Winners
from screen_modules.networks.network import Network, Sheet
from screen_modules.networks.predictor import predictor
from screen_modules.networks.tape import Tape
from screen_modules.part import Part


class CategoryPart(Part[Tape, Sequenced, Categorized]):
    name = "category"
    receives, sends, initial = Sequenced, Categorized, Tape()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._lexicon, columns = model.lexicon, Columns()
        # BAS-SYN-DIS, BAS-SEM-DIS, ABS-SYN-CAT, ABS-SEM-CAT and PHRASE-START?
        self._predictor = predictor(model, "category", columns)
        self._softmax, self._winners = Softmax(CATEGORIES), Winners(CATEGORIES)
        self._network = Network(self._wire, columns)

    def _wire(self, sheet: Sheet) -> tuple[Floats, Any]:
        scores = self._predictor(sheet, sheet.words(self._lexicon.width))
        return self._softmax(sheet, scores), self._winners(sheet, scores).T

    def __call__(self, states: Sequence[Tape], messages: Sequence[Sequenced]) -> list[tuple[Tape, Categorized]]:
        words = b"".join([self._lexicon.row(word) for message in messages for word in message.path.words])
        edits = [message.path.edit for message in messages]
        tapes, layout, (activations, winners) = self._network(states, edits, words)
        syn, sem, group, role, opens = winners.tolist()

        answers = []
        for message, tape, rows in zip(messages, tapes, layout.new_shares, strict=True):
            found = Categories(syn[rows], sem[rows], group[rows], role[rows], opens[rows], activations[rows].tobytes())
            answers.append((tape, Categorized(path=message.path, categories=found)))
        return answers
