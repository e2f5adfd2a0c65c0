"""The agent in a real session, between a scripted recognizer and a language model that only takes notes."""

import asyncio

import pytest
from livekit import rtc
from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, AgentSession, llm, stt
from livekit.agents.voice.io import AudioInput

from screen.adapters.livekit import ScreenAgent
from tests.support.manual import blocks

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")

Kind = stt.SpeechEventType


class Silence(AudioInput):
    async def __anext__(self):
        await asyncio.sleep(0.02)
        return rtc.AudioFrame.create(16_000, 1, 320)


class Recognizer(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.script = asyncio.Queue()

    async def _recognize_impl(self, *_, **__):
        raise NotImplementedError

    def stream(self, *, conn_options=DEFAULT_API_CONNECT_OPTIONS, **_):
        return Recognizing(stt=self, conn_options=conn_options)


class Recognizing(stt.RecognizeStream):
    async def _run(self):
        while True:
            self._event_ch.send_nowait(await self._stt.script.get())
            await asyncio.sleep(0.05)


class LanguageModel(llm.LLM):
    def __init__(self):
        super().__init__()
        self.asked = []

    def chat(self, *, chat_ctx, tools=None, conn_options=DEFAULT_API_CONNECT_OPTIONS, **_):
        self.asked.append(chat_ctx.items[-1].text_content)
        return Answering(self, chat_ctx=chat_ctx, tools=tools or [], conn_options=conn_options)


class Answering(llm.LLMStream):
    async def _run(self):
        self._event_ch.send_nowait(llm.ChatChunk(id="1", delta=llm.ChoiceDelta(role="assistant", content="Fine.")))


def heard(text, kind=Kind.FINAL_TRANSCRIPT):
    return stt.SpeechEvent(kind, alternatives=[stt.SpeechData(language="en", text=text)])


async def asked(agent, *turns):
    """Everything that the language model was asked in each turn, early guesses included."""
    recognizer, model, replies, questions = Recognizer(), LanguageModel(), asyncio.Queue(), []
    handling = {"turn_detection": "stt", "endpointing": {"min_delay": 0}, "interruption": {"mode": "vad"}}
    async with AgentSession(stt=recognizer, llm=model, vad=None, turn_handling=handling) as session:
        session.input.audio = Silence(label="silence")
        session.on(
            "conversation_item_added",
            lambda event: getattr(event.item, "role", "") == "assistant" and replies.put_nowait(1),
        )
        await session.start(agent, record=False)
        for turn in turns:
            events = [heard(one) if isinstance(one, str) else one for one in turn]
            for event in (stt.SpeechEvent(Kind.START_OF_SPEECH), *events, stt.SpeechEvent(Kind.END_OF_SPEECH)):
                recognizer.script.put_nowait(event)
            await asyncio.wait_for(replies.get(), 20)
            questions.append(model.asked)
            model.asked = []
    return questions


async def test_the_language_model_hears_each_turn_as_it_was_meant():
    turns = {
        "a table for three": ["a table for two, no, three"],
        "A table for three.": ["A table for two.", "No, three."],
        "I need 2 tickets.": ["i need", "uh two tickets", "I need 2 tickets."],
        "book a flight to Denver": ["book a flight to Boston", "uh I mean to Denver"],
    }
    agent = ScreenAgent(instructions="")
    assert [questions[-1] for questions in await asked(agent, *turns.values())] == list(turns)
    assert (agent.utterance.slots[-1].text, agent.utterance.topic.classes) == ("to Denver", ["travel"])


async def test_a_reply_that_was_begun_on_a_preflight_is_kept():
    said = "um, a table for two, no, three"
    assert await asked(ScreenAgent(instructions=""), [heard(said, Kind.PREFLIGHT_TRANSCRIPT), said]) == [
        ["a table for three"]
    ]


async def test_it_runs_on_the_graph(cluster):
    agent = ScreenAgent(instructions="", address=cluster.address, timeout=10)
    assert (await asked(agent, ["a table for two", "no three"]))[0][-1] == "a table for three"


async def test_words_pass_unchanged_when_the_graph_is_out_of_reach(dead_address, caplog):
    agent = ScreenAgent(instructions="", address=dead_address, timeout=0.1)
    assert (await asked(agent, ["um for two", "no three"]))[0][-1] == "um for two no three"
    assert "pass through unchanged" in caplog.text
    assert agent.utterance is None


async def test_the_manuals_example(capsys):
    exec(*blocks("adapters.md", "python livekit"), example := {})
    assert (await asked(example["Host"](), ["a table for two", "no three"]))[0][-1] == "a table for three"
    assert "a table for three [Slot(" in capsys.readouterr().out
