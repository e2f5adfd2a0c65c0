"""The interim and final results of live recognizers, as they are sent."""

import json

import pytest

import screen
from screen.input.readers import reading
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


def timed(text, start=0):
    return [(word, at, at + 0.5) for at, word in enumerate(text.split(), start)]


def google(text, final):
    return {"results": [{"alternatives": [{"transcript": text}], **({"isFinal": True} if final else {})}]}


def aws(text, final, **item):
    items = [{"Type": "pronunciation", "Content": word, **item} for word in text.split()]
    return {
        "Transcript": {"Results": [{"IsPartial": not final, "Alternatives": [{"Transcript": text, "Items": items}]}]}
    }


def azure(text, final, **more):
    return {"Offset": 0, **more, **({"RecognitionStatus": "Success", "DisplayText": text} if final else {"Text": text})}


def elevenlabs(text, final):
    return {"message_type": "committed_transcript" if final else "partial_transcript", "text": text}


def speechmatics(text, final, **content):
    results = [
        {"type": "word" if word.isalnum() else "punctuation", "alternatives": [{"content": word, **content}]}
        for word in text.split()
    ]
    return {"message": "AddTranscript" if final else "AddPartialTranscript", "results": results}


def soniox(text, final, **token):
    tokens = [{"text": f" {word}", "is_final": final, **token} for word in text.split()]
    return {"tokens": tokens, "final_audio_proc_ms": 0}


def sherpa(text, final):
    return {"text": text, "tokens": [], "timestamps": [], "words": [], "segment": 0, "is_final": final}


def rev(text, final):
    return {
        "type": "final" if final else "partial",
        "elements": [{"type": "text", "value": one} for one in text.split()],
    }


def flux(text, final):
    return {"type": "TurnInfo", "event": "EndOfTurn" if final else "EagerEndOfTurn", "transcript": text, "words": []}


def assemblyai(text, final, order=0, formatted=True):
    words = [{"text": word, "start": start * 1000, "end": end * 1000} for word, start, end in timed(text)]
    return {"type": "Turn", "turn_order": order, "end_of_turn": final, "turn_is_formatted": formatted, "words": words}


def openai(text, final):
    kind, key = ("completed", "transcript") if final else ("delta", "delta")
    return {"type": f"conversation.item.input_audio_transcription.{kind}", "item_id": "a", key: text}


def wyoming(text, final):
    return {"type": "transcript" if final else "transcript-chunk", "data": {"text": text}}


def watson_timed(text, start):
    best = {"transcript": text, "timestamps": timed(text, start)}
    return {"result_index": 0, "results": [{"final": True, "alternatives": [best]}]}


def watson_labels(speaker, *starts):
    return {"speaker_labels": [{"from": start, "speaker": speaker} for start in starts]}


IN_STRETCHES = [vosk, deepgram, watson, google, aws, azure, elevenlabs, speechmatics, soniox, sherpa, rev]
IN_TURNS = [flux, assemblyai, openai, wyoming]
END = {"end_of_turn": True}


def utterances(analyzer, messages, format_name=None):
    """Those of a session, which a saved log of its messages must give too."""
    session = analyzer.session(format_name)
    events = [event for message in messages for event in session.take(message)] + session.end()
    found = [event.utterance for event in events if event.type == "utterance"]
    log = [one if isinstance(one, str) else json.dumps(one) for one in messages]
    assert without_ids(analyzer.utterances(reading.READERS[format_name or "json"](log))) == without_ids(found)
    return found


def spoken(analyzer, *messages):
    return [(one.speaker, one.text) for one in utterances(analyzer, messages)]


@pytest.mark.parametrize("recognizer", IN_STRETCHES)
def test_a_repair_straddles_two_finals_and_the_interims_leave_no_trace(analyzer, recognizer):
    everything = utterances(analyzer, [json.dumps(recognizer(*stretch)) for stretch in STRETCHES])
    finals = utterances(analyzer, [recognizer(*stretch) for stretch in STRETCHES if stretch[1]])
    assert [utterance.clean for utterance in everything] == ["a table for three"]
    assert without_ids(everything) == without_ids(finals)


@pytest.mark.parametrize("recognizer", IN_TURNS)
def test_a_whole_turn_replaces_its_drafts_and_ends_at_once(analyzer, recognizer):
    session = analyzer.session()
    assert [event.word.text for event in session.take(recognizer("to Austin", False)) if event.type == "add"] == [
        "to",
        "Austin",
    ]
    assert session.take(recognizer("um to Boston", True))[-1].utterance.text == "um to Boston"
    assert session.end() == []


@pytest.mark.parametrize("recognizer", IN_STRETCHES + IN_TURNS)
def test_a_draft_counts_once_when_the_user_ends_the_turn(analyzer, recognizer):
    ((_, text),) = spoken(analyzer, recognizer("to Bonn", False), END)
    assert text.removeprefix("%HESITATION ") == "to Bonn"


def test_our_own_end_counts_whatever_format_is_named(analyzer):
    messages = [watson("to Bonn", True), END, watson("to Rome", True)]
    assert [one.clean for one in utterances(analyzer, messages, "watson")] == ["to Bonn", "to Rome"]


@pytest.mark.parametrize(
    "says",
    [
        lambda text, final, who: deepgram(text, final, speaker=who),
        lambda text, final, who: aws(text, final, Speaker=who),
        lambda text, final, who: azure(text, final, SpeakerId=who if final else "Unknown"),
        lambda text, final, who: speechmatics(text, final, speaker=who),
        lambda text, final, who: soniox(text, final, speaker=who),
    ],
    ids=["deepgram", "aws", "azure", "speechmatics", "soniox"],
)
def test_a_draft_with_the_wrong_speaker_is_withdrawn_and_turns_keep_their_order(analyzer, says):
    said = [
        ("for", False, "2"),
        ("for two", True, "1"),
        ("no", False, "1"),
        ("no three", True, "2"),
        ("yes", True, "1"),
    ]
    assert spoken(analyzer, *(says(*one) for one in said)) == [("1", "for two"), ("2", "no three"), ("1", "yes")]


def test_a_word_may_go_on_in_the_next_final(analyzer):
    rest = {"tokens": [{"text": text, "is_final": True} for text in ("ton", ".", "<end>", "Yes")], "finished": True}
    assert spoken(analyzer, soniox("to Bos", True), rest) == [(None, "to Boston."), (None, "Yes")]
    assert spoken(analyzer, speechmatics("hello", True), speechmatics(", you", True)) == [(None, "hello, you")]


def test_a_final_that_is_given_twice_counts_once_and_in_its_fuller_form(analyzer):
    twice = [assemblyai("to bonn", True, formatted=False), assemblyai("To Bonn.", True)]
    assert spoken(analyzer, *twice) == [(None, "To Bonn.")]
    assert spoken(analyzer, twice[0], END, twice[1]) == [(None, "to bonn")]
    words = [{"text": "Yes.", "start": 0, "end": 1, "speaker_id": "A"}]
    with_times = {"message_type": "committed_transcript_with_timestamps", "text": "Yes.", "words": words}
    assert spoken(analyzer, *[elevenlabs("Yes.", True), with_times] * 2) == [("A", "Yes. Yes.")]
    segment = {"type": "transcript.text.segment", "start": 0, "end": 1, "speaker": "A", "text": "Yes."}
    assert spoken(analyzer, segment, {"type": "transcript.text.done", "text": "Yes."}) == [("A", "Yes.")]


def test_once_it_is_known_that_turns_are_not_formatted_they_end_at_once(analyzer):
    session = analyzer.session()
    events = [session.take(assemblyai(text, True, order, False)) for order, text in enumerate(["to bonn", "to rome"])]
    assert [event.utterance.text for event in events[1] if event.type == "utterance"] == ["to bonn", "to rome"]


def test_watsons_speakers_come_after_their_words(analyzer):
    long = " ".join(f"w{at}" for at in range(150))
    messages = [watson_timed(long, 0), watson_labels(0, *range(150)), watson_timed("no", 150), watson_labels(1, 150)]
    found = spoken(analyzer, *messages)
    assert (" ".join(text for speaker, text in found if speaker == "0"), found[-1]) == (long, ("1", "no"))


def test_an_end_never_fixes_a_draft_whose_final_is_to_come(analyzer):
    ends = {"type": "UtteranceEnd", "channel": [0, 2]}
    drafts = [deepgram("to austin", False, (number, 2)) for number in (0, 1)]
    finals = [deepgram("to boston", True, (number, 2)) for number in (0, 1)]
    assert spoken(analyzer, deepgram("hello", True, (0, 2)), *drafts, ends, *finals) == [
        ("channel 0", "hello"),
        ("channel 0", "to boston"),
        ("channel 1", "to boston"),
    ]


def test_a_final_in_another_language_starts_a_turn(analyzer):
    said = [("um hello", True, "en"), ("um", False, "en"), ("um acht", True, "de")]
    messages = [azure(text, final, PrimaryLanguage={"Language": tag}) for text, final, tag in said]
    assert [one.clean for one in utterances(analyzer, messages)] == ["hello", "um acht"]


@pytest.mark.parametrize(
    "message",
    [
        {"type": "Error", "description": "no credit"},
        {"error": "no credit"},
        {"type": "error", "error": {"code": "x", "message": "no credit"}},
        {"message": "Error", "type": "quota_exceeded", "reason": "no credit"},
        {"message_type": "quota_exceeded", "error": "no credit"},
        {"tokens": [], "error_code": 402, "error_message": "no credit"},
        {"type": "error", "data": {"text": "no credit"}},
    ],
)
def test_a_services_error_is_passed_on_and_the_words_before_it_stay(analyzer, message):
    with pytest.raises(screen.InputError, match=r"^the recognizer reports: no credit$"):
        analyzer.session().take(message)
    turns = reading.READERS["json"](map(json.dumps, [deepgram("hello", True), message]))
    assert next(turns).words == ["hello"]
    with pytest.raises(screen.InputError, match="no credit"):
        next(turns)


def test_a_new_kind_of_message_is_passed_over_only_if_it_has_no_words(analyzer):
    session = analyzer.session()
    session.take(deepgram("hello", True))
    assert session.take({"type": "KeepAlive"}) == []
    for name in (None, "deepgram", "google"):
        with pytest.raises(screen.InputError, match=r"--from|channel"):
            analyzer.session(name).take({"type": "Guess", "transcript": "to Bonn"})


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
