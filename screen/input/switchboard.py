"""Keeps the streams and speakers of one source apart."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from screen.input.dialogue import Dialogue
from screen.input.results import Result

Listener = TypeVar("Listener")


class Switchboard(Generic[Listener]):
    def __init__(self, open_turn: Callable[[str, str | None, Dialogue], Listener]) -> None:
        self._open_turn = open_turn
        self._streams: dict[str, dict[str | None, Listener]] = {}
        self._dialogues: dict[str, Dialogue] = defaultdict(Dialogue)
        self.open_turns = 0

    def route(self, result: Result) -> list[tuple[Listener, Result]]:
        """The open turns that a result is for. A turn opens with its first result, and is forgotten at its end."""
        if result.briefing:
            self._dialogues[result.stream].take(result.briefing)
            return []
        turns = self._streams.setdefault(result.stream, {})
        if result.kind != "end":
            if result.speaker not in turns:
                turns[result.speaker] = self._open_turn(result.stream, result.speaker, self._dialogues[result.stream])
                self.open_turns += 1
            return [(turns[result.speaker], result)]
        ended = [(turns.pop(speaker), result) for speaker in list(turns) if result.speaker in (None, speaker)]
        self.open_turns -= len(ended)
        if not turns:
            del self._streams[result.stream]
        return ended

    def hang_up(self) -> Iterator[tuple[Listener, Result]]:
        """Ends every open turn."""
        for stream in list(self._streams):
            yield from self.route(Result("end", (), stream))
