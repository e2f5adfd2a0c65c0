"""Whatever a file holds, it is analysed or refused with an InputError."""

import io
import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

import screen
from screen.cli.output import WRITERS
from screen.input.readers import live, reading
from screen.input.readers.captions import speech
from screen.input.readers.captions.markup import without_tags
from screen.input.readers.json_values import live_values
from screen.output.writers.caption_rewriting import CaptionRewriter
from tests.test_alternatives import LINKS, NODES
from tests.test_captions import REWRITTEN
from tests.test_live_results import END, IN_STRETCHES, IN_TURNS, watson_labels, watson_timed
from tests.test_outputs import ROLLING, SRT
from tests.test_recognizer_files import SAME_WORDS, TWO_SPEAKERS
from tests.test_speaker_labels import CONVERSATIONS

MESSAGES = [
    *(recognizer("um to Bonn", final) for recognizer in IN_STRETCHES + IN_TURNS for final in (False, True)),
    {"alternatives": [{"text": "a", "score": -1}, {"text": "b", "score": -2}]},
    watson_timed("to Bonn", 0),
    watson_labels(1, 0, 1),
    END,
]
CAPTIONS = [SRT, ROLLING, *(given for given, _ in REWRITTEN.values())]
DOCUMENTS = [
    *MESSAGES,
    *(document for document in (*SAME_WORDS.values(), *TWO_SPEAKERS.values()) if not isinstance(document, str)),
    {"alternatives": [{"text": "a b", "confidence": 0.5}, {"result": [{"word": "a", "start": 1}], "confidence": 0.2}]},
    {"competing": [{"word": "a", "start": 0, "end": 1, "confidence": 0.5}, {"word": "b", "start": 1, "end": 2}]},
    {"stream": "s", "speaker": "A", "word": "to", "start": 0.1, "end": 0.2, "end_of_turn": True},
]
TEXTS = [
    LINKS,
    NODES,
    *CAPTIONS,
    *CONVERSATIONS.values(),
    TWO_SPEAKERS["ctm"],
    SAME_WORDS["vosk"],
    "u-1\n0 1 HI 1,2,\n1\n",
    "Ann: Hi,\nyou.\n",
]
ODD_TEXT = st.sampled_from(
    [
        "",
        " ",
        "\n",
        "\n\n",
        "-1",
        "0",
        "1e308",
        "nan",
        "*",
        "=",
        '"',
        "\\",
        "-->",
        "<",
        "é",
        "\0",
        "99:99",
        ":",
        "<v A>",
        "- ",
        "um ",
    ]
)
ODD_VALUES = st.sampled_from(
    [None, True, -1, 0, 1e308, -1e308, -1e20, 9e14, 10**400, float("nan"), "", " ", "a b", "\ud800", [], [[]], {}, [{}]]
)


@st.composite
def damaged_texts(draw, texts=TEXTS):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.randoms(use_true_random=False)).randint(0, len(text))
        text = text[:at] + draw(ODD_TEXT) + text[at + draw(st.sampled_from([0, 1, 4, 30, 9999])) :]
    return text


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places(inner)


@st.composite
def damaged_documents(draw):
    document = json.loads(json.dumps(draw(st.sampled_from(DOCUMENTS))))
    holder, key = draw(st.sampled_from(list(places(document))))
    if draw(st.integers(0, 4)):
        holder[key] = draw(ODD_VALUES)
    else:
        del holder[key]
    return json.dumps(document)


@settings(max_examples=1500)
@given(
    damaged_texts() | damaged_documents(),
    st.sampled_from([None] * 60 + list(reading.READERS)),
    st.sampled_from(["text", "tsv", "srt", "vtt", "ctm", "cuts"]),
)
def test_a_damaged_file(analyzer, text, format_name, to):
    writer = WRITERS[to]()
    with suppress(screen.InputError):
        shown, lines = reading.detect(io.StringIO(text, newline=""))
        for utterance in analyzer.utterances(reading.READERS[format_name or shown](lines)):
            assert len(json.loads(utterance.to_json())["words"]) == len(utterance.text.split())
            writer.write(utterance).encode()
        writer.finish().encode()


@settings(max_examples=200)
@given(damaged_texts(CAPTIONS))
def test_damaged_captions_lose_no_kept_word(analyzer, text):
    name, lines = reading.detect(io.StringIO(text, newline=""))
    with suppress(screen.InputError):
        captions = speech.Captions(lines, name if name in speech.FORMATS else "srt")
        rewriter, kept = CaptionRewriter(captions), []
        for utterance in analyzer.utterances(captions.turns()):
            rewriter.write(utterance)
            kept += [word.text.lower() for word in utterance.words if word.kept and word.text.isalpha()]
        written = "\n".join(map(without_tags, rewriter.finish().lower().splitlines()))
        assert all(word in written for word in kept)


@settings(max_examples=300)
@given(st.lists(damaged_texts() | damaged_documents() | st.sampled_from(MESSAGES).map(json.dumps), max_size=4))
def test_a_damaged_message_harms_no_other(analyzer, texts):
    session, text = analyzer.session(), "\n".join(texts)
    for _, message in live_values(io.BytesIO(f'{text}\n{{"stream": "good", "word": "fine"}}\n'.encode())):
        try:
            session.take(message)
        except screen.InputError as error:
            live.error_event(1, message, error).to_json().encode()
    assert "fine" in [event.utterance.text for event in session.end() if event.type == "utterance"]
