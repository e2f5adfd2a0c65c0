"""The correction part: marks pauses, fillers, broken words and repairs."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import Floats
from screen_modules.categories import REPAIRS, Reason
from screen_modules.correction import loops
from screen_modules.correction.language import Language
from screen_modules.correction.neighbours import NeighbourNetworks
from screen_modules.correction.pauses import pause_error
from screen_modules.correction.protection import Protection
from screen_modules.correction.repairs import RepairNetworks
from screen_modules.correction.safeguards import keep_what_is_meant
from screen_modules.correction.said import Said
from screen_modules.messages import Categorized, Corrected, Corrections
from screen_modules.model import Model
from screen_modules.networks.tape import Edit, Sheet, Tape
from screen_modules.part import Part, common_prefix
from screen_modules.spelling import spell

# By the unit of REPAIRS that won: WORD-ERROR? owns the first two kinds, and PHRASE-ERROR? the next three. The last
# is for a discourse marker.
_REASONS = np.array([None, "repetition", "repair", "repetition", "repair", "editing-term", "filler"], object)
_LIKELY_MARKER = 0.25
"""Low, because the user has asked for them to go, and a word that is meant scores close to 0."""
_LOOP = attrgetter("loop")


def repair_networks(model: Model) -> RepairNetworks | NeighbourNetworks:
    return NeighbourNetworks(model) if model.header.architecture == "paper" else RepairNetworks(model)


class CorrectionState(NamedTuple):
    tape: Tape = Tape()
    first: int = 0
    """The position at which the other fields begin."""
    said: tuple[Said, ...] = ()
    marks: tuple[int, ...] = ()
    errors: tuple[Reason | None, ...] = ()


class CorrectionPart(Part[CorrectionState, Categorized, Corrected]):
    name = "correction"
    receives, sends, initial = Categorized, Corrected, CorrectionState()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._networks = repair_networks(model)
        self._language = Language(model.lexicon)
        self._threshold = model.controls.threshold or model.header.deletion_threshold
        self._protection = Protection(model.controls.protect, self._networks.reach) if model.controls.protect else None

    def __call__(
        self, states: Sequence[CorrectionState], messages: Sequence[Categorized]
    ) -> list[tuple[CorrectionState, Corrected]]:
        edits = [Edit(message.path.start, len(message.path.words), message.path.settled()) for message in messages]
        sheet = Sheet([state.tape for state in states], edits, self._networks.columns.width, self._networks.reach)
        activations, equalities = self._networks(sheet, messages)
        activations, is_marker = activations[:, : len(REPAIRS)], activations[:, -1]
        verdicts = (activations[:, 1:].argmax(1) + 1) * (activations[:, 0] < 1 - self._threshold)
        if self.model.controls.drop_markers:
            verdicts[(verdicts == 0) & (is_marker > _LIKELY_MARKER)] = len(REPAIRS)
        repairs: list[Reason | None] = _REASONS[verdicts].tolist()

        answers = []
        for state, message, tape, new, rows in zip(
            states, messages, sheet.tapes(), sheet.layout.new_shares, sheet.layout.shares, strict=True
        ):
            after, corrections = self._decide(state, tape, message, repairs[rows], activations[rows])
            corrected = Corrected(
                path=message.path,
                categories=message.categories,
                corrections=corrections,
                equalities=equalities[new].tobytes(),
            )
            answers.append((after, corrected))
        return answers

    def _decide(
        self,
        state: CorrectionState,
        tape: Tape,
        message: Categorized,
        repairs: list[Reason | None],
        activations: Floats,
    ) -> tuple[CorrectionState, Corrections]:
        """Joins the networks' verdicts on the last words with those of the symbolic modules."""
        stop = message.path.start - state.first
        said, marks = self._heard(list(state.said[:stop]), list(state.marks[:stop]), message)
        start = len(said) - len(repairs)
        errors = list(state.errors[:start])
        errors += [
            word.noise or (repair and ("fragment" if spell(word.text).shape.broken else repair))
            for word, repair in zip(said[start:], repairs, strict=True)
        ]
        if message.path.english is None:
            self._language.keep_foreign_words(said, errors, start)
        if any(errors[max(start - 1, 0) :]):
            keep_what_is_meant(said, errors, activations[:, 0], self._networks.reach, self.model.lexicon)
        if any(map(_LOOP, said[max(start - 1, 0) :])):
            loops.mark_loops(said, errors, start)
        if self._protection:
            self._protection.spare(said, errors, start)
        if message.path.english is False:
            errors[start:] = [None] * len(repairs)
        changed = start + common_prefix(list(state.errors[start:stop]), errors[start:])
        corrections = Corrections(
            start=state.first + changed, errors=errors[changed:], activations=activations[changed - start :].tobytes()
        )
        old = max(tape.first - loops.HISTORY - loops.LONGEST_PHRASE - state.first, 0)
        return CorrectionState(
            tape, state.first + old, tuple(said[old:]), tuple(marks[old:]), tuple(errors[old:])
        ), corrections

    def _heard(self, said: list[Said], marks: list[int], message: Categorized) -> tuple[list[Said], list[int]]:
        previous, mark = (said[-1], marks[-1]) if said else (Said("", "", None, None), 0)
        for text, category in zip(message.path.words, message.categories.basic_syn, strict=True):
            key, noise, _ = spell(text)
            noise = noise and pause_error(text, previous.text, previous.category, self.model.lexicon)
            mark = loops.quick_mark(mark, key)
            loop = loops.loop_at(said, key) if mark in marks[-loops.LONGEST_PHRASE :] else None
            said.append(previous := Said(key, text, category, noise, loop))
            marks.append(mark)
        return said, marks
