"""Follows the domain part's tapped answers, to show each turn's intent and each speaker's form."""

from screen.input.dialogue import Dialogue
from screen.input.turns import Turn
from screen.output.transcript import Transcript
from screen.records import DomainEvent
from screen_broker.wire import Hop
from screen_modules.messages import Framed

_REMEMBERED = 2000
"""Turns, and streams."""


class TappedForms:
    def __init__(self) -> None:
        self._dialogues: dict[tuple[str, str], Dialogue] = {}
        self._turns: dict[tuple[str, int], tuple[Transcript, int]] = {}
        """Each with the number of the answer that is due."""

    def event(self, hop: Hop, answer: Framed) -> DomainEvent | None:
        """None if nothing has changed, or if the tap has missed a part of the turn."""
        turn, stream = (hop.client, hop.turn), (hop.client, hop.stream)
        if hop.number == 0 and turn not in self._turns:
            dialogue = self._dialogues[stream] = self._dialogues.pop(stream, Dialogue())
            self._turns[turn] = Transcript(Turn([], stream=hop.stream, speaker=answer.path.speaker), dialogue), 0
        transcript, due = self._turns.get(turn, (None, None))
        if transcript is None or hop.number != due:
            return None
        self._turns[turn] = transcript, hop.number + 1
        if answer.path.end:
            del self._turns[turn]
        if len(self._turns) > _REMEMBERED:
            del self._turns[next(iter(self._turns))]
        if len(self._dialogues) > _REMEMBERED:
            del self._dialogues[next(iter(self._dialogues))]
        return next((event for event in transcript.events(answer) if isinstance(event, DomainEvent)), None)
