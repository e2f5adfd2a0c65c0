"""A network that labels the kept words, and goes back when a repair changes which words those are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from screen_modules.arrays import Columns, Floats, shares, under
from screen_modules.categories import OUTPUTS
from screen_modules.features import describe
from screen_modules.messages import Corrected
from screen_modules.model import Model
from screen_modules.networks.layers import Hindsight, Softmax, Winners
from screen_modules.networks.recurrent import Elman, Gated
from screen_modules.networks.tape import Edit, Sheet, Tape, spliced
from screen_modules.part import common_prefix

Answers = tuple[Any, ...] | None
"""One for each of the network's questions, or None for a word that is not kept."""


class TaggerState(NamedTuple):
    features: Tape = Tape()
    """Of the words that a repair can still reach."""
    tape: Tape = Tape()
    answers: tuple[Answers, ...] = ()
    """For each row of the tape."""


class Tagged(NamedTuple):
    state: TaggerState
    start: int
    """The position of the first word whose answers may have changed."""
    answers: tuple[Answers, ...]
    activations: bytes


class KeptWordTagger:
    def __init__(self, model: Model, part: str) -> None:
        weights = model.network(part)
        self._lexicon = model.lexicon
        self._repair_reach = model.reach("correction")
        self._columns = Columns()
        self._recurrent = (Elman if model.header.architecture == "paper" else Gated)(
            under("recurrent", weights), self._columns
        )
        self._hindsight = Hindsight(under("hindsight", weights), self._columns)
        self._softmax, self._winners = Softmax(OUTPUTS[part]), Winners(OUTPUTS[part])

    def __call__(self, states: Sequence[TaggerState], messages: Sequence[Corrected]) -> list[Tagged]:
        edits = [
            Edit(message.corrections.start, len(message.corrections.errors), message.path.settled(self._repair_reach))
            for message in messages
        ]
        features, inputs = self._inputs(states, messages, edits)
        sheet = Sheet([state.tape for state in states], edits, self._columns.width, self._hindsight.reach)
        scores = self._hindsight(sheet, self._recurrent(sheet, inputs))
        activations, winners = self._softmax(scores), list(zip(*self._winners(scores), strict=True))

        results = []
        for state, message, kept_features, tape, remembered, rows in zip(
            states, messages, features, sheet.tapes(), sheet.remembered, sheet.layout.shares, strict=True
        ):
            stop = message.corrections.start - state.tape.first
            start = stop - remembered
            before = state.answers[start:stop]
            kept = [*before, *[not error for error in message.corrections.errors]]
            answers = tuple([won if is_kept else None for won, is_kept in zip(winners[rows], kept, strict=True)])
            same = common_prefix(before, answers)
            after = TaggerState(kept_features, tape, (state.answers[:start] + answers)[tape.first - state.tape.first :])
            results.append(
                Tagged(after, state.tape.first + start + same, answers[same:], activations[rows][same:].tobytes())
            )
        return results

    def _inputs(
        self, states: Sequence[TaggerState], messages: Sequence[Corrected], edits: list[Edit]
    ) -> tuple[list[Tape], Floats]:
        """The features to remember, and the inputs from each stream's first changed word on."""
        new = describe(messages, self._lexicon)[0]
        tapes, pieces = [], []
        for state, message, edit, rows in zip(
            states, messages, edits, shares([len(message.path.words) for message in messages]), strict=True
        ):
            start = message.path.start
            if edit.start < start:
                pieces.append(state.features.between(edit.start, start))
            pieces.append(new[rows])
            tapes.append(spliced(state.features, start, new[rows], edit.settled))
        errors = [error for message in messages for error in message.corrections.errors]
        inputs = np.zeros((len(errors), new.shape[1] + 1), np.float32)
        np.concatenate(pieces, out=inputs[:, :-1])
        if deleted := [row for row, error in enumerate(errors) if error]:
            inputs[deleted, :-1], inputs[deleted, -1] = 0, 1
        return tapes, inputs
