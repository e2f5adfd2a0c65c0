"""Decides which of a turn's last words go, from the networks' activations and the table of rules."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from screen_modules.arrays import Floats
from screen_modules.categories import OUTPUTS, REPAIRS, Reason, units
from screen_modules.correction.pauses import may_be_a_word
from screen_modules.correction.repairs import Findings
from screen_modules.correction.rules import rules
from screen_modules.correction.said import Said
from screen_modules.correction.stretches import Stretch, Verdicts, stretch_at
from screen_modules.messages import Ruling
from screen_modules.model import Model

# By the unit of REPAIRS that won, after "none": WORD-ERROR? owns the first two kinds, and PHRASE-ERROR? the others.
_REASONS: tuple[Reason, ...] = ("repetition", "repair", "repetition", "repair", "editing-term")
_MEANT = REPAIRS.index("none")
MARKER, FILLER = (units(OUTPUTS["correction"])[name].stop - 1 for name in ("marker", "filler"))
_LIKELY_MARKER = 0.25
"""Low, because the user has asked for them to go, and a word that is meant scores close to 0."""
_EVEN = 0.5
_BULLET = re.compile(r"[-*+•>]|#+|\d+[.)]")


class Window(NamedTuple):
    """A turn's recent words, of which the last ones can still change."""

    said: Sequence[Said]
    first: int
    """The position of the first of them."""
    findings: Findings
    rows: slice
    """Those of the last ones among the findings."""
    meant: list[float]
    """For the word before those and for each of them, how likely it is meant, by all the evidence so far."""
    may_be_foreign: bool


class Judge:
    def __init__(self, model: Model) -> None:
        self._lexicon, self._reach = model.lexicon, model.reach("correction")
        self._threshold = model.controls.threshold or model.header.deletion_threshold
        self._drop_markers = model.controls.drop_markers
        self._rules = {may_be_foreign: rules(model, may_be_foreign) for may_be_foreign in (False, True)}

    def __call__(self, window: Window, settled: list[Ruling]) -> list[Ruling]:
        """The rulings on the words that can still change. Those that are `settled` began before them, and stand."""
        said, first, findings, rows, meant, _ = window
        activations = findings.activations[rows]
        start = len(said) - len(activations)
        least = 1 - self._threshold
        suspects = [row for row, word in enumerate(said[start:]) if word.noise or meant[row + 1] < least]
        if self._drop_markers:
            suspects = sorted({*suspects, *np.flatnonzero(activations[:, MARKER] > _LIKELY_MARKER).tolist()})
        rulings = []
        repair = next((one for one in reversed(settled) if one.module in ("WORD-ERROR?", "PHRASE-ERROR?")), None)
        free_from = repair.stop - first if repair else 0
        for row in suspects:
            at = start + row
            known = said[: at + self._reach + 1]
            is_structure = first + at == 0 and _BULLET.fullmatch(said[at].text)
            if at >= free_from and meant[row + 1] < least and said[at].noise != "pause" and not is_structure:
                repair = self._on_a_repair(window, known, at, row)
                if repair:
                    rulings.append(repair)
                    free_from = repair.stop - first
            if said[at].noise or (self._drop_markers and activations[row, MARKER] > _LIKELY_MARKER):
                rulings.append(self._on_a_noise(window, known, at, activations[row]))
        return rulings

    def _on_a_repair(self, window: Window, known: Sequence[Said], at: int, row: int) -> Ruling | None:
        rows = slice(window.rows.start + row, window.rows.start + row + len(known) - at)
        if rows.stop < window.rows.stop:
            activations = window.findings.as_of(rows.start, rows.stop)
        else:
            activations = window.findings.activations[rows, : len(REPAIRS)]
        doubts = (1 - activations[:, _MEANT]).tolist()
        winners = activations[:, 1:].argmax(1).tolist()
        kinds: list[Reason] = [
            "fragment" if word.shape.broken else _REASONS[winner]
            for word, winner in zip(known[at:], winners, strict=True)
        ]
        stretch = stretch_at(known, at, Verdicts(doubts, kinds, 1 - window.meant[row]), self._threshold)
        module = "WORD-ERROR?" if REPAIRS[winners[0] + 1].startswith("word") else "PHRASE-ERROR?"
        return stretch and self._ruling(window, module, stretch, self._threshold)

    def _on_a_noise(self, window: Window, known: Sequence[Said], at: int, activations: Floats) -> Ruling:
        word = known[at]
        if not word.noise:
            return self._ruling(window, "INTERJECTION?", Stretch(known, at, ["filler"], float(activations[MARKER])), 0)
        is_filler = word.noise == "filler"
        score = float(activations[FILLER]) if is_filler and may_be_a_word(word.text, self._lexicon) else 1.0
        module = "INTERJECTION?" if is_filler else "PAUSE-ERROR?"
        return self._ruling(window, module, Stretch(known, at, [word.noise], score), _EVEN)

    def _ruling(self, window: Window, module: str, stretch: Stretch, threshold: float) -> Ruling:
        rule = next(rule for rule in self._rules[window.may_be_foreign] if rule.fits(stretch))
        reasons = stretch.reasons
        if rule.name == "said again":
            reasons = ["repetition" if reason == "repair" else reason for reason in reasons]
        goes = rule.allows(stretch.score, threshold)
        return Ruling(module, window.first + stretch.start, reasons, round(stretch.score, 3), rule.name, goes)
