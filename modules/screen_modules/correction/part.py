"""The correction part: marks pauses, fillers, broken words and repairs."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from screen_modules.categories import REPAIRS, Reason
from screen_modules.correction import loops
from screen_modules.correction.judge import Judge, Window
from screen_modules.correction.neighbours import NeighbourNetworks
from screen_modules.correction.pauses import noise_of
from screen_modules.correction.protection import Protection
from screen_modules.correction.repairs import Findings, RepairNetworks
from screen_modules.correction.said import Said
from screen_modules.messages import Categorized, Corrected, Corrections, Ruling
from screen_modules.model import Model
from screen_modules.networks.network import Network, Sheet
from screen_modules.networks.tape import Tape
from screen_modules.part import Part, common_prefix
from screen_modules.spelling import spell

_LOOP = attrgetter("loop")
_REMEMBERED = loops.HISTORY + loops.LONGEST_PHRASE
_SURENESS_STEPS = 10
"""Each change of a word's sureness is an event, so it changes in steps."""


def repair_networks(model: Model) -> RepairNetworks | NeighbourNetworks:
    return NeighbourNetworks(model) if model.header.architecture == "paper" else RepairNetworks(model)


class CorrectionState(NamedTuple):
    tape: Tape = Tape()
    first: int = 0
    """The position at which the next four fields begin."""
    said: list[Said] = []
    marks: list[int] = []
    meant: list[float] = []
    errors: list[Reason | None] = []
    rulings: list[Ruling] = []


class CorrectionPart(Part[CorrectionState, Categorized, Corrected]):
    name = "correction"
    receives, sends, initial = Categorized, Corrected, CorrectionState()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._repairs = repair_networks(model)
        self._network = Network(self._wire, self._repairs.columns, model.reach(self.name))
        self._judge = Judge(model)
        self._protection = Protection(model.controls.protect)

    def _wire(self, sheet: Sheet) -> Findings:
        return self._repairs(sheet, sheet.words(self._repairs.features.width))

    def __call__(
        self, states: Sequence[CorrectionState], messages: Sequence[Categorized]
    ) -> list[tuple[CorrectionState, Corrected]]:
        tapes, edits, words = [state.tape for state in states], [message.path.edit for message in messages], []
        for message in messages:
            words += self._repairs.features.rows(message)
        tapes, layout, findings = self._network(tapes, edits, b"".join(words))

        answers = []
        for state, message, tape, new, rows in zip(
            states, messages, tapes, layout.new_shares, layout.shares, strict=True
        ):
            after, corrections = self._decide(state, tape, message, findings, rows)
            corrected = Corrected(
                path=message.path,
                categories=message.categories,
                corrections=corrections,
                equalities=findings.equalities[new].tobytes(),
            )
            answers.append((after, corrected))
        return answers

    def _decide(
        self, state: CorrectionState, tape: Tape, message: Categorized, findings: Findings, rows: slice
    ) -> tuple[CorrectionState, Corrections]:
        """Decides anew on the last words, as far back as the networks reach."""
        activations = findings.activations[rows]
        first, english = state.first, message.path.english
        unchanged = message.path.start - first
        said, marks = state.said[:unchanged], state.marks[:unchanged]
        self._hear(said, marks, message)
        start = len(said) - len(activations)
        meant = state.meant[:start] + activations[:, 0].tolist()
        errors = state.errors[:start] + [None] * len(activations)
        sureness = meant[start:]

        settled = [ruling for ruling in state.rulings if ruling.start < first + start]
        rulings = []
        if english is False:
            sureness = [1.0] * len(activations)
        else:
            window = Window(
                said, first, findings, rows, meant[start - 1 :] if start else [1.0, *meant], english is None
            )
            rulings = self._judge(window, settled)
            _carry_out([*settled, *rulings], first + start, errors, start, sureness)
            if any(map(_LOOP, said[max(start - 1, 0) :])):
                self._mark_loops(said, errors, start, sureness)

        changed = start + common_prefix(state.errors[start:unchanged], errors[start:])
        corrections = Corrections(
            start=first + changed,
            errors=errors[changed:],
            activations=activations[changed - start :, : len(REPAIRS)].tobytes(),
            sureness=[round(sure * _SURENESS_STEPS) / _SURENESS_STEPS for sure in sureness],
            rulings=[ruling for ruling in rulings if ruling not in state.rulings],
        )
        old = max(tape.first - _REMEMBERED - first, 0)
        recent = [ruling for ruling in (*settled, *rulings) if ruling.stop > tape.first]
        return CorrectionState(
            tape, first + old, said[old:], marks[old:], meant[old:], errors[old:], recent
        ), corrections

    def _hear(self, said: list[Said], marks: list[int], message: Categorized) -> None:
        found, mark = message.categories, marks[-1] if marks else 0
        categories = found.basic_syn, found.basic_sem, found.abstract_syn, found.abstract_sem, found.phrase_start
        for text, syn, sem, group, role, opens_phrase in zip(message.path.words, *categories, strict=True):
            key = spell(text).key
            mark = loops.quick_mark(mark, key)
            loop = loops.loop_at(said, key) if mark in marks[-loops.LONGEST_PHRASE :] else None
            said.append(Said(key, text, syn, sem, group, role, opens_phrase, noise_of(text, self.model.lexicon), loop))
            marks.append(mark)

    def _mark_loops(self, said: list[Said], errors: list[Reason | None], start: int, sureness: list[float]) -> None:
        before = errors.copy()
        loops.mark_loops(said, errors, start)
        for at in range(start, len(said)):
            if self._protection.covers(said, at):
                errors[at] = None
            if errors[at] != before[at]:
                sureness[at - start] = 1.0


def _carry_out(
    rulings: list[Ruling], position: int, errors: list[Reason | None], start: int, sureness: list[float]
) -> None:
    """Writes them into the `errors` from index `start` on, which is that `position`, and into the words' `sureness`."""
    for ruling in rulings:
        for row, reason in enumerate(ruling.reasons, ruling.start - position):
            if row >= 0 and ruling.goes:
                errors[start + row], sureness[row] = reason, ruling.score
            elif row >= 0 and not errors[start + row]:
                sureness[row] = min(sureness[row], 1 - ruling.score)
