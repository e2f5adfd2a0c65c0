"""The speech interface: passes on the best sequence of words, with how plausible each word is where it stands."""

from collections.abc import Sequence
from typing import NamedTuple

from screen_modules.messages import UNHEARD, Hypotheses, Path, Rival, Sequenced
from screen_modules.model import Model
from screen_modules.networks.tape import Tape
from screen_modules.part import Part
from screen_modules.speech import sequence
from screen_modules.speech.plausibility import EXPECTED_CATEGORIES, Plausibility
from screen_modules.speech.search import OpenPath, Scores, Search


class SpeechState(NamedTuple):
    words: sequence.Sequence = sequence.Sequence()
    tape: Tape = Tape()
    open_paths: tuple[OpenPath, ...] = ()
    """Of a lattice that is not complete yet."""


class _Choice(NamedTuple):
    after: sequence.Sequence
    start: int
    heard: tuple[sequence.Heard, ...]
    """The changed words, and the one before them."""
    open_paths: tuple[OpenPath, ...] = ()
    rivals: list[Rival] | None = None


class SpeechInterface(Part[SpeechState, Hypotheses, Sequenced]):
    name = "speech"
    receives, sends, initial = Hypotheses, Sequenced, SpeechState()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._plausibility = Plausibility(model)
        self._search = Search(model, self._plausibility)

    def __call__(
        self, states: Sequence[SpeechState], messages: Sequence[Hypotheses]
    ) -> list[tuple[SpeechState, Sequenced]]:
        choices, tapes, edits, previous, texts, pauses = [], [], [], [], [], []
        for state, message in zip(states, messages, strict=True):
            choices.append(choice := self._choose(state, message))
            tapes.append(state.tape)
            edits.append((choice.start, len(choice.heard) - 1, None if message.end else choice.after.fixed))
            said = [text for text, _ in choice.heard]
            previous += said[:-1]
            texts += said[1:]
            pauses += sequence.pauses(choice.heard)
        tapes, layout, expected = self._plausibility.expect(tapes, edits, previous)
        plausibility = self._plausibility.judge(expected, self.model.lexicon.rows(texts))
        plausibility[:, 0] = pauses

        answers = []
        for message, (after, start, heard, open_paths, rivals), tape, rows in zip(
            messages, choices, tapes, layout.new_shares, strict=True
        ):
            path = Path(
                start=start,
                words=texts[rows],
                acoustics=[acoustics for _, acoustics in heard[1:]] if message.acoustics or message.arcs else None,
                plausibility=plausibility[rows].tobytes(),
                predictions=expected[rows, EXPECTED_CATEGORIES].tobytes(),
                fixed=after.fixed,
                end=message.end,
                english=message.english,
            )
            answers.append((SpeechState(after, tape, open_paths), Sequenced(path=path, rivals=rivals)))
        return answers

    def _choose(self, state: SpeechState, message: Hypotheses) -> _Choice:
        before = state.words
        if not message.arcs:
            heard = tuple(zip(message.words, message.acoustics or [UNHEARD] * len(message.words), strict=True))
            return _Choice(*sequence.extend(before, heard, 0 if message.draft else len(heard)))
        last_fixed = Tape(max(before.fixed - 1, 0), state.tape.before(before.fixed, 1))
        start = OpenPath(message.arcs[0].source, Scores(), (), before.heard[0][0], last_fixed)
        found = self._search(state.open_paths or (start,), message)
        return _Choice(*sequence.extend(before, found.words, found.fixed), found.open_paths, found.rivals)
