"""A network that labels the kept words, and goes back when a repair changes which words those are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from screen_modules.categories import OUTPUTS, answers_by_unit
from screen_modules.features import deleted_row, feature_rows
from screen_modules.messages import Corrected
from screen_modules.model import Model
from screen_modules.networks.network import Run
from screen_modules.networks.tape import EMPTY, Tape
from screen_modules.part import common_prefix

Answers = list[Any] | None
"""One for each of the network's questions, or None for a word that is not kept."""


class TaggerState(NamedTuple):
    features: Tape = Tape()
    """Of the words that a repair can still reach."""
    tape: Tape = Tape()
    answers: list[Answers] = []
    """For each row of the tape."""


Tagged = tuple[TaggerState, int, list[Answers], bytes, bytes]
"""The new state; the position of the first word whose answers changed; the answers and activations from there; and
whatever else the network gives for each word that it has read."""


class KeptWordTagger:
    def __init__(self, model: Model, part: str) -> None:
        self._network, self._answers = model.network(part), answers_by_unit(OUTPUTS[part])
        self._lexicon, self._repair_reach = model.lexicon, model.reach("correction")
        self._deleted = deleted_row(model.lexicon)

    def __call__(self, states: Sequence[TaggerState], messages: Sequence[Corrected]) -> list[Tagged]:
        features, edits, words = [], [], []
        for ((first, rows), _, _), message in zip(states, messages, strict=True):
            path, start, errors = message.path, message.corrections.start, message.corrections.errors
            rows = (*rows[: path.start - first], *feature_rows(self._lexicon, message))
            words.append([self._deleted if error else rows[at] for at, error in enumerate(errors, start - first)])
            settled = path.settled(self._repair_reach)
            features.append(EMPTY if settled is None else Tape(settled, rows[settled - first :]))
            edits.append((start, settled))
        runs = self._network([state.tape for state in states], edits, words)
        return list(map(self._tagged, states, messages, features, runs))

    def _tagged(self, state: TaggerState, message: Corrected, features: Tape, run: Run) -> Tagged:
        tape, (activations, winners, *others), new, recent = run
        answers: list[Answers] = self._answers.take(winners[recent]).tolist()
        first, known, errors = state.tape.first, state.answers, message.corrections.errors
        # The answers begin some words before the new ones, which have given evidence on them.
        stop = message.corrections.start - first
        start = stop - (len(answers) - len(errors))
        before = known[start:stop]
        if None in before or any(errors):
            kept = [*before, *[not error for error in errors]]
            answers = [won if is_kept else None for won, is_kept in zip(answers, kept, strict=True)]
        same = common_prefix(before, answers)
        more = others[0][new].tobytes() if others else b""
        after = TaggerState(features, tape, (known[:start] + answers)[tape.first - first :])
        return after, first + start + same, answers[same:], activations[recent][same:].tobytes(), more
