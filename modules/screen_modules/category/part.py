"""The category part: four categories for each word, and where phrases start."""

from collections.abc import Sequence

from screen_modules.categories import CATEGORIES, answers_by_unit
from screen_modules.messages import Categories, Categorized, Sequenced
from screen_modules.model import Model
from screen_modules.networks.tape import Tape
from screen_modules.part import Part

_ANSWERS = answers_by_unit(CATEGORIES)


class CategoryPart(Part[Tape, Sequenced, Categorized]):
    """BAS-SYN-DIS, BAS-SEM-DIS, ABS-SYN-CAT, ABS-SEM-CAT and PHRASE-START?"""

    name = "category"
    receives, sends, initial = Sequenced, Categorized, Tape()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._row, self._network = model.lexicon.row, model.network("category")

    def __call__(self, states: Sequence[Tape], messages: Sequence[Sequenced]) -> list[tuple[Tape, Categorized]]:
        paths = [message.path for message in messages]
        words = [list(map(self._row, path.words)) for path in paths]
        runs = self._network(states, [path.edit for path in paths], words)

        answers = []
        for path, (tape, (activations, winners), new, _) in zip(paths, runs, strict=True):
            syn, sem, group, role, opens = _ANSWERS.take(winners[new].T).tolist()
            found = Categories(syn, sem, group, role, opens, activations[new].tobytes())
            answers.append((tape, Categorized(path=path, categories=found)))
        return answers
