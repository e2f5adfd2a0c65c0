"""The interim and final results of live recognizers, as they are sent."""

import json

import pytest

from tests.support.cluster import run
from tests.support.speech import Follower, without_ids

STRETCHES = [
    ("a table", False),
    ("a table for to", False),
    ("a table for two", True),
    ("", False),
    ("no free", False),
    ("no three", True),
]


def vosk(text, final):
    return {"text": text} if final else {"partial": text}


def deepgram(text, final, channel=(0, 1), **word):
    said = {"transcript": text, "words": [{"word": one, **word} for one in text.split()]}
    return {
        "type": "Results",
        "channel_index": channel,
        "is_final": final,
        "speech_final": final,
        "channel": {"alternatives": [said]},
    }


def watson(text, final):
    return {"result_index": 0, "results": [{"final": final, "alternatives": [{"transcript": f"%HESITATION {text} "}]}]}


def utterances(analyzer, messages):
    session = analyzer.session()
    events = [event for message in messages for event in session.take(message)] + session.end()
    return [event.utterance for event in events if event.type == "utterance"]


@pytest.mark.parametrize("recognizer", [vosk, deepgram, watson])
def test_a_repair_straddles_two_finals_and_the_interims_leave_no_trace(analyzer, recognizer):
    everything = utterances(analyzer, [json.dumps(recognizer(*stretch)) for stretch in STRETCHES])
    finals = utterances(analyzer, [recognizer(*stretch) for stretch in STRETCHES if stretch[1]])
    assert [utterance.clean for utterance in everything] == ["a table for three"]
    assert without_ids(everything) == without_ids(finals)


def test_deepgram_ends_a_turn_with_utterance_end(analyzer):
    session = analyzer.session()
    events = [
        session.take(message)
        for message in ({"type": "SpeechStarted"}, deepgram("hello", True), {"type": "UtteranceEnd", "channel": [0, 1]})
    ]
    assert [[event.type for event in some][-1:] for some in events] == [[], ["frame"], ["utterance"]]


def test_deepgrams_channels_and_speakers_stay_apart(analyzer):
    messages = [
        deepgram("the bus", True, (0, 2)),
        deepgram("the tram", False, (1, 2), speaker=0),
        deepgram("the train", True, (1, 2), speaker=1),
    ]
    assert [(one.speaker, one.clean) for one in utterances(analyzer, messages)] == [
        ("channel 0", "the bus"),
        ("channel 1 1", "the train"),
    ]


@pytest.mark.parametrize("recognizer", [vosk, watson])
def test_stream_and_feed_take_json_that_spans_lines(cluster, recognizer):
    printed = [json.dumps(recognizer(*stretch), indent=2) for stretch in STRETCHES]
    text = "".join(printed[:3]) + '\n{\n  "broken": \n' + "\n".join(printed[3:])
    streamed = run("stream", stdin=text).stdout
    events = list(map(json.loads, streamed.splitlines()))
    assert [event["message"] for event in events if event["type"] == "error"] == ["the JSON is cut short"]
    assert events[-1]["utterance"]["clean"] == "a table for three"
    assert run("feed", "--live", "--address", cluster.address, stdin=text).stdout == streamed


async def test_a_session_on_the_graph_gives_the_librarys_events(analyzer, cluster):
    local, follower = analyzer.session("deepgram"), Follower()
    async with cluster.connect() as client:
        remote = client.session("deepgram")
        for message in (deepgram(*stretch) for stretch in STRETCHES):
            follower.take(events := await remote.take(message))
            assert events == local.take(message)
        assert await remote.end() == local.end()
