"""The correction part: marks pauses, fillers, broken words and repairs."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import Floats, Indices
from screen_modules.categories import REPAIRS, Reason
from screen_modules.correction import loops, safeguards
from screen_modules.correction.language import Language
from screen_modules.correction.neighbours import NeighbourNetworks
from screen_modules.correction.pauses import pause_error
from screen_modules.correction.protection import Protection
from screen_modules.correction.repairs import RepairNetworks
from screen_modules.correction.said import Said
from screen_modules.messages import Categorized, Corrected, Corrections
from screen_modules.model import Model
from screen_modules.networks.network import Network, Sheet
from screen_modules.networks.tape import Tape
from screen_modules.part import Part, common_prefix
from screen_modules.spelling import spell

# By the unit of REPAIRS that won, after "none": WORD-ERROR? owns the first two kinds, and PHRASE-ERROR? the others.
_REASONS: tuple[Reason, ...] = ("repetition", "repair", "repetition", "repair", "editing-term")
_LIKELY_MARKER = 0.25
"""Low, because the user has asked for them to go, and a word that is meant scores close to 0."""
_LOOP = attrgetter("loop")
_REMEMBERED = loops.HISTORY + loops.LONGEST_PHRASE
_SILENCE = Said("", "", None, None)


def repair_networks(model: Model) -> RepairNetworks | NeighbourNetworks:
    return NeighbourNetworks(model) if model.header.architecture == "paper" else RepairNetworks(model)


class CorrectionState(NamedTuple):
    tape: Tape = Tape()
    first: int = 0
    """The position at which the other fields begin."""
    said: list[Said] = []
    marks: list[int] = []
    errors: list[Reason | None] = []


class _Verdicts(NamedTuple):
    """The networks' outputs for every word on a sheet."""

    meant: Floats
    kinds: Indices
    """The likeliest kind of repair, if the word is not meant."""
    marker: Floats
    activations: Floats
    equalities: Floats
    """Of the new words only."""


class CorrectionPart(Part[CorrectionState, Categorized, Corrected]):
    name = "correction"
    receives, sends, initial = Categorized, Corrected, CorrectionState()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._repairs, self._reach = repair_networks(model), model.reach(self.name)
        self._network = Network(self._wire, self._repairs.columns, self._reach)
        self._language = Language(model.lexicon)
        self._doubt = 1 - (model.controls.threshold or model.header.deletion_threshold)
        self._protection = Protection(model.controls.protect, self._reach) if model.controls.protect else None

    def _wire(self, sheet: Sheet) -> _Verdicts:
        activations, equalities = self._repairs(sheet, sheet.words(self._repairs.features.width))
        kinds = np.empty(len(activations), np.intp)
        sheet.do(activations[:, 1 : len(REPAIRS)].argmax, 1, kinds)
        return _Verdicts(activations[:, 0], kinds, activations[:, -1], activations[:, : len(REPAIRS)], equalities)

    def __call__(
        self, states: Sequence[CorrectionState], messages: Sequence[Categorized]
    ) -> list[tuple[CorrectionState, Corrected]]:
        tapes, edits, words = [state.tape for state in states], [message.path.edit for message in messages], []
        for message in messages:
            words += self._repairs.features.rows(message)
        tapes, layout, found = self._network(tapes, edits, b"".join(words))
        sureness = found.meant.tolist()
        repairs = self._verdicts(sureness, found)

        answers = []
        for state, message, tape, new, rows in zip(
            states, messages, tapes, layout.new_shares, layout.shares, strict=True
        ):
            after, start, errors = self._decide(state, tape, message, repairs[rows], sureness[rows])
            activations = found.activations[rows.stop - len(errors) : rows.stop].tobytes()
            corrected = Corrected(
                path=message.path,
                categories=message.categories,
                corrections=Corrections(start, errors, activations),
                equalities=found.equalities[new].tobytes(),
            )
            answers.append((after, corrected))
        return answers

    def _verdicts(self, sureness: list[float], found: _Verdicts) -> list[Reason | None]:
        doubt, kinds = self._doubt, found.kinds.tolist()
        repairs = [_REASONS[kinds[at]] if meant < doubt else None for at, meant in enumerate(sureness)]
        if self.model.controls.drop_markers:
            for at in np.flatnonzero(found.marker > _LIKELY_MARKER):
                repairs[at] = repairs[at] or "filler"
        return repairs

    def _decide(
        self,
        state: CorrectionState,
        tape: Tape,
        message: Categorized,
        repairs: list[Reason | None],
        sureness: list[float],
    ) -> tuple[CorrectionState, int, list[Reason | None]]:
        """Joins the networks' verdicts on the last words with those of the symbolic modules.

        Returns the new state, the position of the first word whose error changed, and the errors from there.
        """
        _, first, said, marks, known = state
        english, stop = message.path.english, message.path.start - first
        said, marks = said[:stop], marks[:stop]
        self._hear(said, marks, message)
        start = len(said) - len(repairs)
        errors = known[:start]
        for word, repair in zip(said[start:], repairs, strict=True):
            errors.append(word.noise or (repair and ("fragment" if spell(word.text).shape.broken else repair)))
        recent = start and start - 1
        if any(errors[recent:]):
            if english is None:
                self._language.keep_foreign_words(said, errors, start)
            safeguards.review(said, errors, sureness, self._reach, self.model.lexicon)
        if any(map(_LOOP, said[recent:])):
            loops.mark_loops(said, errors, start)
        if self._protection:
            self._protection.spare(said, errors, start)
        if english is False:
            errors[start:] = [None] * len(repairs)
        changed = start + common_prefix(known[start:stop], errors[start:])
        old = max(tape.first - _REMEMBERED - first, 0)
        after = CorrectionState(tape, first + old, said[old:], marks[old:], errors[old:])
        return after, first + changed, errors[changed:]

    def _hear(self, said: list[Said], marks: list[int], message: Categorized) -> None:
        previous, mark = (said[-1], marks[-1]) if said else (_SILENCE, 0)
        for text, category in zip(message.path.words, message.categories.basic_syn, strict=True):
            key, noise, _ = spell(text)
            noise = noise and pause_error(text, previous.text, previous.category, self.model.lexicon)
            mark = loops.quick_mark(mark, key)
            loop = loops.loop_at(said, key) if mark in marks[-loops.LONGEST_PHRASE :] else None
            said.append(previous := Said(key, text, category, noise, loop))
            marks.append(mark)
