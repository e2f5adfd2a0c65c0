"""Plays turns at the pace at which they were spoken."""

import asyncio
import time
from collections.abc import AsyncIterator

from screen.input.turns import Turn
from screen_modules.messages import Hypotheses

UNTIMED_WORD_SECONDS = 1 / 3


class Clock:
    """Plays turns by their words' times, which count from the earliest start of the first turn."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._origin: float | None = None
        self._latest = 0.0

    def pace(self, turn: Turn) -> AsyncIterator[Hypotheses]:
        return self._play([(self._due(message), message) for message in turn.hypotheses(size=1)])

    def _due(self, message: Hypotheses) -> float:
        heard = [arc.acoustics for arc in message.arcs] if message.arcs else message.acoustics or []
        times = [time for start, end, _ in heard for time in (start, end) if time is not None]
        if times and self._origin is None:
            self._origin = min(times) - self._latest
        due = max(times) - (self._origin or 0) if times else self._latest + UNTIMED_WORD_SECONDS * len(message.words)
        self._latest = max(self._latest, due)
        return due

    async def _play(self, schedule: list[tuple[float, Hypotheses]]) -> AsyncIterator[Hypotheses]:
        for due, message in schedule:
            await asyncio.sleep(self._began + due - time.monotonic())
            yield message
