"""The correction part: marks pauses, fillers, broken words and repairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import Columns, shares, under
from screen_modules.categories import OUTPUTS, BasicSyn, Reason
from screen_modules.correction.equality import Equality
from screen_modules.correction.pauses import pause_error
from screen_modules.features import describe
from screen_modules.messages import Categorized, Corrected, Corrections
from screen_modules.model import Model
from screen_modules.networks.layers import Hindsight, Recurrent, Softmax
from screen_modules.networks.tape import Edit, Sheet, Tape
from screen_modules.part import Part, common_prefix
from screen_modules.spelling import Noise, spell

# By the unit of REPAIRS that won: WORD-ERROR? owns the first two kinds, and PHRASE-ERROR? the others.
_REASONS = np.array([None, "repetition", "repair", "repetition", "repair", "editing-term"], object)


class Said(NamedTuple):
    text: str
    category: BasicSyn | None
    noise: Noise | None


class CorrectionState(NamedTuple):
    tape: Tape = Tape()
    said: tuple[Said, ...] = ()
    """For each row of the tape."""
    errors: tuple[Reason | None, ...] = ()


class CorrectionPart(Part[CorrectionState, Categorized, Corrected]):
    name = "correction"
    receives, sends, initial = Categorized, Corrected, CorrectionState()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        weights = model.network("correction")
        self._columns = Columns()
        self._first = Recurrent(under("first", weights), self._columns)
        self._equality = Equality(under("equality", weights), self._columns)
        self._second = Recurrent(under("second", weights), self._columns)
        self._hindsight = Hindsight(under("hindsight", weights), self._columns)
        self._softmax = Softmax(OUTPUTS["correction"])

    def __call__(
        self, states: Sequence[CorrectionState], messages: Sequence[Categorized]
    ) -> list[tuple[CorrectionState, Corrected]]:
        lexicon = self.model.lexicon
        edits = [Edit(message.path.start, len(message.path.words), message.path.settled()) for message in messages]
        sheet = Sheet([state.tape for state in states], edits, self._columns.width, self._hindsight.reach)
        features, words, categories = describe(messages, lexicon)
        hidden = self._first(sheet, features)
        equalities = self._equality(sheet, words[:, lexicon.embedding], words[:, lexicon.identity], categories, hidden)
        flat = equalities.reshape(len(hidden), equalities.shape[1] * equalities.shape[2])
        hidden = self._second(sheet, np.concatenate((hidden, flat), 1))
        activations = self._softmax(self._hindsight(sheet, hidden, equalities))
        deleted = activations[:, 0] < 1 - self.model.header.deletion_threshold
        repairs: list[Reason | None] = _REASONS[(activations[:, 1:].argmax(1) + 1) * deleted].tolist()

        answers = []
        for state, message, tape, remembered, new, rows in zip(
            states,
            messages,
            sheet.tapes(),
            sheet.remembered,
            shares([edit.count for edit in edits]),
            sheet.shares(),
            strict=True,
        ):
            stop = message.path.start - state.tape.first
            start = stop - remembered
            said = self._heard(state.said[:stop], message)
            errors = tuple(
                [
                    noise or (repair and (spell(text).noise or repair))
                    for (text, _, noise), repair in zip(said[start:], repairs[rows], strict=True)
                ]
            )
            same = common_prefix(state.errors[start:stop], errors)
            corrections = Corrections(
                start=state.tape.first + start + same,
                errors=list(errors[same:]),
                activations=activations[rows][same:].tobytes(),
            )
            forgotten = tape.first - state.tape.first
            answers.append(
                (
                    CorrectionState(tape, said[forgotten:], (state.errors[:start] + errors)[forgotten:]),
                    Corrected(
                        path=message.path,
                        categories=message.categories,
                        corrections=corrections,
                        equalities=equalities[new].tobytes(),
                    ),
                )
            )
        return answers

    def _heard(self, before: tuple[Said, ...], message: Categorized) -> tuple[Said, ...]:
        said = list(before)
        previous = before[-1] if before else Said("", None, None)
        for text, category in zip(message.path.words, message.categories.basic_syn, strict=True):
            noise = spell(text).noise and pause_error(text, previous.text, previous.category, self.model.lexicon)
            said.append(previous := Said(text, category, noise))
        return tuple(said)
