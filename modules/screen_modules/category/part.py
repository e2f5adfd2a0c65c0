"""The category part: four categories for each word, and where phrases start."""

from collections.abc import Sequence

from screen_modules.arrays import shares
from screen_modules.categories import CATEGORIES
from screen_modules.messages import Categories, Categorized, Sequenced
from screen_modules.model import Model
from screen_modules.networks.layers import Softmax, Winners
from screen_modules.networks.predictor import predictor
from screen_modules.networks.tape import Edit, Tape
from screen_modules.part import Part


class CategoryPart(Part[Tape, Sequenced, Categorized]):
    name = "category"
    receives, sends, initial = Sequenced, Categorized, Tape()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        # BAS-SYN-DIS, BAS-SEM-DIS, ABS-SYN-CAT, ABS-SEM-CAT and PHRASE-START?
        self._network = predictor(model, "category")
        self._softmax, self._winners = Softmax(CATEGORIES), Winners(CATEGORIES)

    def __call__(self, states: Sequence[Tape], messages: Sequence[Sequenced]) -> list[tuple[Tape, Categorized]]:
        paths = [message.path for message in messages]
        edits = [Edit(path.start, len(path.words), path.settled()) for path in paths]
        words = self.model.lexicon.rows([word for path in paths for word in path.words])
        tapes, scores = self._network(states, edits, words)
        activations = self._softmax(scores)
        basic_syn, basic_sem, abstract_syn, abstract_sem, phrase_start = self._winners(scores)

        answers = []
        for path, tape, rows in zip(paths, tapes, shares([edit.count for edit in edits]), strict=True):
            categories = Categories(
                basic_syn=basic_syn[rows],
                basic_sem=basic_sem[rows],
                abstract_syn=abstract_syn[rows],
                abstract_sem=abstract_sem[rows],
                phrase_start=phrase_start[rows],
                activations=activations[rows].tobytes(),
            )
            answers.append((tape, Categorized(path=path, categories=categories)))
        return answers
