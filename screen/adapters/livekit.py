"""A LiveKit agent whose language model hears what the caller meant."""

import os
from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import replace
from typing import Any

from screen.adapters.engine import TIMEOUT_SECONDS, Engine
from screen.adapters.turn import TurnCleaner
from screen.analyzer import Analyzer
from screen.errors import missing_extra
from screen.records import Utterance

try:
    from livekit import rtc
    from livekit.agents import Agent, ModelSettings, llm, stt
except ModuleNotFoundError as error:
    raise missing_extra(error, "the LiveKit adapter", "livekit") from None


class ScreenAgent(Agent):
    """Use it in place of `Agent`. If you override one of its methods, call this class's first."""

    def __init__(
        self,
        *,
        analyzer: Analyzer | None = None,
        address: str | None = None,
        keys: str | os.PathLike[str] | None = None,
        timeout: float = TIMEOUT_SECONDS,
        language: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self._screen_turn, self._screen_language = TurnCleaner(Engine(analyzer, address, keys, timeout)), language
        self.utterance: Utterance | None = None
        """Of the last turn."""

    async def stt_node(
        self, audio: AsyncIterable[rtc.AudioFrame], model_settings: ModelSettings
    ) -> AsyncIterator[stt.SpeechEvent]:
        self._screen_turn.engine.start()
        try:
            async for event in Agent.default.stt_node(self, audio, model_settings):
                yield await self._cleaned(event) if event.alternatives else event
        finally:
            await self._screen_turn.engine.close()

    async def on_user_turn_completed(self, turn_ctx: llm.ChatContext, new_message: llm.ChatMessage) -> None:
        self.utterance = None
        if isinstance(joined := next(iter(new_message.content), None), str):
            new_message.content[0], utterances = await self._screen_turn.complete(joined)
            self.utterance = utterances[-1] if utterances else None

    async def _cleaned(self, event: stt.SpeechEvent) -> stt.SpeechEvent:
        """A preflight is cleaned exactly as its final will be, so that a reply that was begun on it is kept."""
        best, *others = event.alternatives
        language = self._screen_language or str(best.language) or None
        if event.type == stt.SpeechEventType.FINAL_TRANSCRIPT:
            text = await self._screen_turn.final(best.text, best.speaker_id, language)
        else:
            text = await self._screen_turn.draft(best.text, language)
        return replace(event, alternatives=[replace(best, text=text), *others])
