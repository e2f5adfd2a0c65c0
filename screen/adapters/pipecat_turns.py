"""Pipecat's strategies for when a caller's turn starts and stops, by what the caller says."""

import asyncio
from typing import Any

from screen.adapters.engine import Engine
from screen.adapters.turn_taking import LIKELY_FINISHED, completeness, only_listens
from screen.analyzer import Analyzer
from screen.errors import missing_extra

try:
    from pipecat.frames.frames import (
        BotStartedSpeakingFrame,
        BotStoppedSpeakingFrame,
        Frame,
        InterimTranscriptionFrame,
        TranscriptionFrame,
        VADUserStartedSpeakingFrame,
        VADUserStoppedSpeakingFrame,
    )
    from pipecat.turns.user_start import BaseUserTurnStartStrategy
    from pipecat.turns.user_stop import BaseUserTurnStopStrategy
except ModuleNotFoundError as error:
    raise missing_extra(error, "the Pipecat adapter", "pipecat") from None


class ScreenTurnStart(BaseUserTurnStartStrategy):
    """Starts a turn at the caller's first words, unless they only acknowledge what the bot is saying."""

    def __init__(self, analyzer: Analyzer | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._engine, self._bot_speaks = Engine(analyzer), False

    async def handle_user_turn_started(self) -> None:
        self._bot_speaks = False

    async def process_frame(self, frame: Frame) -> None:
        if isinstance(frame, BotStartedSpeakingFrame | BotStoppedSpeakingFrame):
            self._bot_speaks = isinstance(frame, BotStartedSpeakingFrame)
        elif isinstance(frame, TranscriptionFrame | InterimTranscriptionFrame) and frame.text.strip():
            if self._bot_speaks and await only_listens(self._engine, frame.text, _language(frame)):
                await self.trigger_reset_aggregation()  # type: ignore[no-untyped-call]
            else:
                await self.report_user_turn_started()


class ScreenTurnStop(BaseUserTurnStopStrategy):
    """Ends a turn after `pause` seconds of silence, or after `long_pause` if its words are not finished."""

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        *,
        pause: float = 0.4,
        long_pause: float = 3.0,
        threshold: float = LIKELY_FINISHED,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self._engine, self._pause, self._long_pause, self._threshold = Engine(analyzer), pause, long_pause, threshold
        self._finals: list[str] = []
        self._is_speaking = self._is_finished = False
        self._timer: asyncio.Task[None] | None = None

    async def handle_user_turn_stopped(self) -> None:
        self._finals, self._is_finished = [], False
        await self._stop_waiting()

    async def cleanup(self) -> None:
        await super().cleanup()  # type: ignore[no-untyped-call]
        await self._stop_waiting()

    async def handle_user_turn_started(self) -> None:
        # Acknowledgements that came while the bot spoke belong to no turn.
        await self.handle_user_turn_stopped()

    async def process_frame(self, frame: Frame) -> None:
        if isinstance(frame, TranscriptionFrame):
            self._finals.append(frame.metadata.get("said", frame.text))
            complete = await completeness(self._engine, " ".join(self._finals), _language(frame))
            self._is_finished = complete >= self._threshold
        elif isinstance(frame, InterimTranscriptionFrame):
            self._is_finished = False
        elif isinstance(frame, VADUserStartedSpeakingFrame):
            self._is_speaking, self._is_finished = True, False
        elif isinstance(frame, VADUserStoppedSpeakingFrame):
            self._is_speaking = False
        else:
            return
        await self._stop_waiting()
        if self._finals and not self._is_speaking:
            seconds = self._pause if self._is_finished else self._long_pause
            self._timer = self.task_manager.create_task(self._end_after(seconds), f"{self}::end_after")

    async def _end_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        self._timer = None
        await self.report_user_turn_stopped()

    async def _stop_waiting(self) -> None:
        timer, self._timer = self._timer, None
        if timer:
            await self.task_manager.cancel_task(timer)


def _language(frame: TranscriptionFrame | InterimTranscriptionFrame) -> str | None:
    return str(frame.language) if frame.language else None
