"""A Pipecat frame processor, to stand after the speech-to-text service."""

import os
from typing import Any

from screen.adapters.engine import TIMEOUT_SECONDS, Engine
from screen.adapters.turn import Speaker, TurnCleaner
from screen.analyzer import Analyzer
from screen.errors import missing_extra
from screen.records import Utterance

try:
    from pipecat.frames.frames import (
        EagerTranscriptionFrame,
        Frame,
        InterimTranscriptionFrame,
        LLMContextFrame,
        LLMContextUserTurnFrame,
        StartFrame,
        TranscriptionFrame,
    )
    from pipecat.processors.aggregators.llm_response_universal import LLMUserAggregator
    from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
except ModuleNotFoundError as error:
    raise missing_extra(error, "the Pipecat adapter", "pipecat") from None


class ScreenProcessor(FrameProcessor):
    """Cleans transcriptions as they pass, and mends each turn's message before the language model gets it.

    The event `on_utterance` gives each speaker's record of each turn.
    """

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        *,
        address: str | None = None,
        keys: str | os.PathLike[str] | None = None,
        timeout: float = TIMEOUT_SECONDS,
        language: str | None = None,
        aggregator: LLMUserAggregator | None = None,
        **options: Any,
    ) -> None:
        """`aggregator` is needed only if it stands in another pipeline than this processor."""
        super().__init__(**options)
        self._turn, self._language = TurnCleaner(Engine(analyzer, address, keys, timeout)), language
        self._aggregator = aggregator
        self._mended: tuple[str, str] | None = None
        self._announced = -1
        self.utterance: Utterance | None = None
        """Of the last turn."""
        self._register_event_handler("on_utterance")

    def ask(self, *slots: str) -> None:
        """With a domain: the agent has just asked for these slots."""
        self._turn.asked = slots

    def clear_form(self) -> None:
        self._turn.clear_form()

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, StartFrame):
            self._turn.engine.start()
            self._watch_the_aggregator()
        elif (
            isinstance(frame, TranscriptionFrame | InterimTranscriptionFrame | EagerTranscriptionFrame)
            and direction is FrameDirection.DOWNSTREAM
        ):
            language = self._language or (frame.language and str(frame.language))
            voice = getattr(frame, "speaker", None)  # older releases have no diarization
            speaker = Speaker(frame.user_id, voice.label, voice.number) if voice else Speaker(frame.user_id)
            frame.metadata["said"] = frame.text
            if isinstance(frame, TranscriptionFrame):
                frame.text = await self._turn.final(frame.text, speaker, language)
            else:
                frame.text = await self._turn.draft(frame.text, speaker, language)
        await self.push_frame(frame, direction)

    async def cleanup(self) -> None:
        await super().cleanup()  # type: ignore[no-untyped-call]
        await self._turn.engine.close()

    def _watch_the_aggregator(self) -> None:
        """It only ever appends finals, so a repair across two must be mended in the message that it writes."""
        found: FrameProcessor | None = self._aggregator or self.next
        while found and not isinstance(found, LLMUserAggregator):
            found = found.next
        if found:
            found.add_event_handler("on_before_push_frame", self._mend)

    async def _mend(self, aggregator: LLMUserAggregator, frame: Frame) -> None:
        """The aggregator announces a turn in both directions, and then pushes the context."""
        if isinstance(frame, LLMContextUserTurnFrame):
            if self._mended is None or frame.broadcast_sibling_id != self._announced:
                meant, utterances = await self._turn.complete(frame.text, for_good=not frame.speculation)
                self._mended, self._announced = (frame.text, meant), frame.id
                if not frame.speculation:
                    self._rewrite(aggregator.context.messages)
                    await self._announce(utterances)
            frame.text = self._mended[1]
        elif isinstance(frame, LLMContextFrame) and frame.speculation:
            self._rewrite(frame.context.messages)

    def _rewrite(self, messages: list[Any]) -> None:
        last = next((one for one in reversed(messages) if isinstance(one, dict) and one.get("role") == "user"), {})
        if self._mended and isinstance(content := last.get("content"), str) and content.endswith(self._mended[0]):
            last["content"] = content.removesuffix(self._mended[0]) + self._mended[1]

    async def _announce(self, utterances: list[Utterance]) -> None:
        self.utterance = utterances[-1] if utterances else None
        for utterance in utterances:
            await self._call_event_handler("on_utterance", utterance)
