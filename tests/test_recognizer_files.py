"""Each recognizer's format, in a small file of its shape, gives the same kind of word hypotheses."""

import gzip
import json

import pytest

import screen
from screen.formats import reading
from screen_modules.messages import UNHEARD

TO, BONN = ("to", 0.5, 0.75, 0.9), ("Bonn.", 1.0, 1.5, 0.8)


@pytest.fixture
def read(tmp_path):
    def turns(content, format_name=None):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / "file").write_text(text, "utf-8", newline="")
        return [
            (
                turn.speaker,
                [(word, *heard) for word, heard in zip(turn.words, turn.acoustics or [UNHEARD] * 999, strict=False)],
            )
            for turn in reading.read(tmp_path / "file", format_name)
        ]

    return turns


def words(text="word", start="start", end="end", confidence="confidence", unit=lambda seconds: seconds, **more):
    return [
        {text: word, start: unit(began), end: unit(ended), confidence: sure, **more}
        for word, began, ended, sure in (TO, BONN)
    ]


def aws_item(word, start, end, confidence, **more):
    content = {"content": word, "confidence": str(confidence)}
    return {"type": "pronunciation", "start_time": str(start), "end_time": str(end), "alternatives": [content], **more}


def cpp_token(text, start, end, p):
    return {"text": text, "offsets": {"from": start * 1000, "to": end * 1000}, "p": p}


def azure_words(word, offset, duration, confidence, unit):
    return [
        {word: text.strip(".").lower(), offset: start * unit, duration: (end - start) * unit, confidence: sure}
        for text, start, end, sure in (TO, BONN)
    ]


AWS_STOP = {"type": "punctuation", "alternatives": [{"content": ".", "confidence": "0.0"}]}
AWS_ITEMS = [aws_item(*TO), aws_item("Bonn", *BONN[1:]), AWS_STOP]
PIECES = [(" to", 0.5, 0.75, 0.9), (" Bo", 1.0, 1.2, 0.95), ("nn", 1.2, 1.5, 0.8), (".", 1.5, 2.0, 0.1)]
WHISPER_PIECES = [dict(zip(("word", "start", "end", "probability"), piece, strict=True)) for piece in PIECES]
SEGMENT = {"start": 0.5, "end": 2.0, "text": " to Bonn."}
WATSON = {"transcript": "to Bonn. ", "timestamps": [TO[:3], BONN[:3]], "word_confidence": [TO[::3], BONN[::3]]}
AZURE_PHRASE = {"Display": "to Bonn.", "Words": azure_words("Word", "Offset", "Duration", "Confidence", 1e7)}
SAME_WORDS = {
    "whisper": {"text": "", "segments": [{**SEGMENT, "words": WHISPER_PIECES}, {"start": 2, "end": 2, "text": ""}]},
    "whisperx": {"segments": [{**SEGMENT, "words": words(confidence="score")}], "word_segments": words()},
    "whisper-timestamped": {"segments": [{**SEGMENT, "words": words("text")}]},
    "whisper.cpp": {
        "transcription": [
            {"text": " to Bonn.", "tokens": [{"text": "[_BEG_]"}, *(cpp_token(*piece) for piece in PIECES)]}
        ]
    },
    "openai": {
        "task": "transcribe",
        "text": "to Bonn.",
        "words": [word | {"word": word["word"].strip(".")} for word in words()],
    },
    "vosk": json.dumps({"partial": "two"}, indent=2)
    + json.dumps({"result": words(confidence="conf"), "text": "to Bonn."}, indent=2)
    + '{"text": ""}',
    "deepgram": {
        "results": {
            "channels": [{"alternatives": [{"words": words("punctuated_word", word="x")}]}],
            "utterances": [{"words": words()}],
        }
    },
    "our own, with other fields": {"final": words(), "duration": 2, "status": "ok"},
    "deepgram live": {
        "type": "Results",
        "channel_index": [0, 1],
        "is_final": True,
        "channel": {"alternatives": [{"words": words()}]},
    },
    "aws": {"status": "COMPLETED", "results": {"transcripts": [], "items": AWS_ITEMS}},
    "assemblyai": {
        "status": "completed",
        "text": "",
        "words": words("text", unit=lambda seconds: seconds * 1000, speaker=None),
    },
    "google v1": {
        "response": {
            "results": [{"alternatives": [{"words": words("word", "startTime", "endTime", unit="{}s".format)}]}]
        }
    },
    "google client": {
        "results": [
            {
                "alternatives": [
                    {
                        "words": words(
                            "word",
                            "start_offset",
                            "end_offset",
                            unit=lambda seconds: {"nanos": seconds * 1e9},
                            speaker_tag=0,
                        )
                    }
                ]
            }
        ]
    },
    "azure": [
        {"Text": "two", "Offset": 0},
        {"RecognitionStatus": 0, "NBest": [AZURE_PHRASE, {"Display": "no", "Confidence": 1}]},
    ],
    "azure batch": {
        "recognizedPhrases": [
            {
                "channel": 0,
                "nBest": [
                    {
                        "display": "to Bonn.",
                        "words": azure_words("word", "offsetInTicks", "durationInTicks", "confidence", 1e7),
                    }
                ],
            }
        ]
    },
    "azure fast": {
        "phrases": [
            {
                "text": "to Bonn.",
                "words": azure_words("text", "offsetMilliseconds", "durationMilliseconds", "confidence", 1000),
            }
        ]
    },
    "watson": {"result_index": 0, "results": [{"final": True, "alternatives": [WATSON]}]},
}


@pytest.mark.parametrize("name", SAME_WORDS)
def test_times_and_confidences_survive(read, name):
    assert read(SAME_WORDS[name]) == [(None, [TO, BONN])]


@pytest.mark.parametrize("name", SAME_WORDS)
def test_a_bom_crlf_and_empty_lines_change_nothing(read, name):
    text = SAME_WORDS[name] if isinstance(SAME_WORDS[name], str) else json.dumps(SAME_WORDS[name], indent=1)
    assert read("\ufeff\r\n" + text.replace("\n", "\r\n") + "\r\n\r\n") == [(None, [TO, BONN])]


def test_what_is_missing_stays_missing(read):
    untimed = {
        "segments": [
            {**SEGMENT, "words": [{"word": "42"}, {"word": "euros", "start": float("nan")}]},
            {**SEGMENT, "text": "a b c"},
        ]
    }
    assert read(untimed) == [
        (None, [("42", *UNHEARD), ("euros", *UNHEARD), ("a", 0.5, None, None), ("b", *UNHEARD), ("c", None, 2.0, None)])
    ]


def test_formatted_text_takes_the_times_of_the_words_that_it_matches(read):
    spoken = [
        {"word": word, "start": at, "end": at + 1} for at, word in enumerate("pay two hundred dollars now".split())
    ]
    ((_, found),) = read({"duration": 5, "text": "Pay $200 now, please.", "words": spoken})
    assert [word[:2] for word in found] == [("Pay", 0), ("$200", None), ("now,", 4), ("please.", None)]


def texts(turns):
    return [(speaker, " ".join(word[0] for word in said)) for speaker, said in turns]


def channel(*timed):
    return [{"word": word, "start": start, "end": start + 0.2} for word, start in timed]


def test_channels_stay_apart_and_an_echo_does_not_cut_a_sentence(read):
    first, second = channel(("go", 0), ("left", 0.4), ("here", 0.8), ("good", 5)), channel(("left", 0.6), ("okay", 3))
    document = {"results": {"channels": [{"alternatives": [{"words": said}]} for said in (first, second)]}}
    assert texts(read(document)) == [
        ("channel 0", "go left here"),
        ("channel 1", "left"),
        ("channel 1", "okay"),
        ("channel 0", "good"),
    ]


GOOGLE_WORDS = words("word", "startTime", "endTime", unit="{}s".format)
TWO_SPEAKERS = {
    "aws, joined on time": {
        "results": {
            "items": AWS_ITEMS,
            "speaker_labels": {
                "segments": [
                    {
                        "items": [
                            {"start_time": "0.5", "speaker_label": "1"},
                            {"start_time": "1.0", "speaker_label": "2"},
                        ]
                    }
                ]
            },
        }
    },
    "google, restated": {
        "results": [
            {"alternatives": [{"words": GOOGLE_WORDS}]},
            {"alternatives": [{"words": [word | {"speakerTag": tag} for tag, word in enumerate(GOOGLE_WORDS, 1)]}]},
        ]
    },
    "watson": {
        "results": [{"final": True, "alternatives": [WATSON]}],
        "speaker_labels": [{"from": 0.5, "speaker": 1}, {"from": 1.0, "speaker": 2}],
    },
    "whisperx": {"segments": [{**SEGMENT, "speaker": "1", "words": [words()[0], words(speaker="2")[1]]}]},
    "ctm": ";; a comment\ncall 2 1.00 0.50 Bonn.;tag 0.8\ncall 1 * * <ALT_BEGIN>\n"
    "call 1 0.5 0.25 to 0.9\ncall 1 * * <ALT>\ncall 1 0.5 0.25 two\ncall 1 * * <ALT_END>\n",
}


@pytest.mark.parametrize("name", TWO_SPEAKERS)
def test_speakers_stay_apart(read, name):
    assert read(TWO_SPEAKERS[name]) == [("1", [TO]), ("2", [BONN])]


def test_a_plain_transcript_may_have_labels(read):
    text = "Before anyone.\n[00:01] Dr. Lee: Take a seat,\nplease.\n\nStill me.\nSPEAKER\u00a02:\nit is at 5:30\n"
    assert texts(read(text)) == [
        (None, "Before anyone."),
        ("Dr. Lee", "Take a seat, please."),
        ("Dr. Lee", "Still me."),
        ("SPEAKER 2", "it is at 5:30"),
    ]


@pytest.mark.parametrize(
    "text", ["[laughter] well", "[", "{braces} are fine", "1\n2\n", "we have 3 2 1 go", "# not a lattice"]
)
def test_text_that_looks_a_little_like_a_format_is_text(read, text):
    assert " ".join(said for _, said in texts(read(text))) == " ".join(text.split())


def test_gzip_is_known_by_its_first_bytes(analyzer, tmp_path):
    (tmp_path / "file").write_bytes(gzip.compress(json.dumps(SAME_WORDS["aws"]).encode()))
    assert [utterance.text for utterance in analyzer.read(tmp_path / "file")] == ["to Bonn."]
    (tmp_path / "file").write_bytes((tmp_path / "file").read_bytes()[:-12])
    with pytest.raises(screen.InputError, match="cut short"):
        list(analyzer.read(tmp_path / "file"))


@pytest.mark.parametrize(
    ("content", "format_name", "cause"),
    [
        (json.dumps(SAME_WORDS["whisper"], indent=1)[:95], None, "line 8: the JSON is cut short"),
        ({"segments": [{"text": "a", "start": "soon"}]}, None, r"line 1: segments\.0\.start: .*valid number"),
        ({"status": "error", "error": "no audio"}, None, "status is 'error': no audio"),
        ({"colour": "red"}, None, "a line needs 'word'"),
        ({"segments": []}, "aws", "results: Field required"),
        ('{"a": ' * 100_000, None, "nested too deeply"),
        ("call A 0.5 0.2 to\ncall A 0.7\n", None, "line 2: .* has 3 fields"),
        ("call A 0.5 0.2 to\ncall A 0.7 long from\n", None, "line 2: the duration is 'long'"),
        ("fine\n" + "x" * 10_001, None, "line 2: a word has 10,001 characters"),
        (
            "1\n00:00:01,000 --> 00:00:02,000\nfine\n\n2\n00:00:03,000 --> 00:0",
            None,
            "line 6: not a well-formed SRT cue",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(read, content, format_name, cause):
    with pytest.raises(screen.InputError, match=cause):
        read(content, format_name)


def test_a_line_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(reading, "LONGEST_LINE", 50)
    with pytest.raises(screen.InputError, match="line 2: has more than 50 characters"):
        read("short one\n" + "word " * 11)
