"""A network that labels the kept words, and goes back when a repair changes which words those are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from screen_modules.arrays import Columns, Floats, under
from screen_modules.categories import OUTPUTS
from screen_modules.features import Features
from screen_modules.messages import Corrected
from screen_modules.model import Model
from screen_modules.networks.layers import Hindsight, Softmax, Winners
from screen_modules.networks.network import Network, Sheet
from screen_modules.networks.recurrent import Elman, Gated
from screen_modules.networks.tape import Tape
from screen_modules.part import common_prefix

Answers = list[Any] | None
"""One for each of the network's questions, or None for a word that is not kept."""


class TaggerState(NamedTuple):
    features: Tape = Tape()
    """Of the words that a repair can still reach."""
    tape: Tape = Tape()
    answers: list[Answers] = []
    """For each row of the tape."""


Tagged = tuple[TaggerState, int, list[Answers], bytes]
"""The new state, the position of the first word whose answers changed, and the answers and activations from there."""


class KeptWordTagger:
    def __init__(self, model: Model, part: str) -> None:
        weights, columns = model.network(part), Columns()
        self._features, self._repair_reach = Features(model.lexicon), model.reach("correction")
        self._recurrent = (Elman if model.header.architecture == "paper" else Gated)(
            under("recurrent", weights), columns
        )
        self._hindsight = Hindsight(under("hindsight", weights), columns)
        self._softmax, self._winners = Softmax(OUTPUTS[part]), Winners(OUTPUTS[part])
        self._network = Network(self._wire, columns, self._hindsight.reach)

    def _wire(self, sheet: Sheet) -> tuple[Floats, Any]:
        features = self._features(sheet, sheet.words(self._features.width))
        scores = self._hindsight(sheet, self._recurrent(sheet, features))
        return self._softmax(sheet, scores), self._winners(sheet, scores)

    def __call__(self, states: Sequence[TaggerState], messages: Sequence[Corrected]) -> list[Tagged]:
        features, tapes, edits, inputs, deleted = [], [], [], [], self._features.deleted
        for ((first, rows), tape, _), message in zip(states, messages, strict=True):
            path, start, errors = message.path, message.corrections.start, message.corrections.errors
            rows = (*rows[: path.start - first], *self._features.rows(message))
            inputs += [deleted if error else rows[at] for at, error in enumerate(errors, start - first)]
            settled = path.settled(self._repair_reach)
            features.append(Tape() if settled is None else Tape(settled, rows[settled - first :]))
            tapes.append(tape)
            edits.append((start, len(errors), settled))
        tapes, layout, (activations, winners) = self._network(tapes, edits, b"".join(inputs))
        found: list[Answers] = winners.tolist()

        results = []
        for (_, (first, _), known), message, kept_features, tape, own in zip(
            states, messages, features, tapes, layout.shares, strict=True
        ):
            answers, errors = found[own], message.corrections.errors
            stop = message.corrections.start - first
            start = stop - len(answers) + len(errors)
            before = known[start:stop]
            if None in before or any(errors):
                kept = [*before, *[not error for error in errors]]
                answers = [won if is_kept else None for won, is_kept in zip(answers, kept, strict=True)]
            same = common_prefix(before, answers)
            after = TaggerState(kept_features, tape, (known[:start] + answers)[tape.first - first :])
            changed = activations[own.start + same : own.stop].tobytes()
            results.append((after, first + start + same, answers[same:], changed))
        return results
