"""Labels and time stamps are structure: never analysed, and never deleted."""

import pytest

from screen.input.readers import labels, reading
from tests.support.files import cleaned

SAID = ["Um, to Boston.", "To Boston.", "The the bus."]
STYLES = {
    "colon": ("Ann: ", "Bo Lee: "),
    "lower case": ("host: ", "guest (she/her): "),
    "with an organisation": ("Lee, Ann (Sales & Co): ", "José da Silva: "),
    "a telephone": ("1415****234: ", "[Acme] bo: "),
    "another script": ("李明：", "Иван: "),
    "whisperx": ("[SPEAKER_00]: ", "[SPEAKER_01]: "),
    "whisper.cpp": ("(speaker 0) ", "(speaker 1) "),
    "pyannote": ("[0.00 - 2.40] SPEAKER_00 ", "[2.40s -> 4.00s] SPEAKER_01: "),
    "brackets alone": ("[Ann] ", "[Bo Lee] "),
    "columns": ("Speaker 0    00:00:01    ", "Bo\t00:00:04\t"),
    "a list": ("- **Ann**: ", ">> BO: "),
    "markdown": ("**Ann:** [00:00:05] ", "**Bo**: "),
    "a stamp first": ("[00:05] Ann: ", "00:00:05 Bo: "),
    "a stamp inside": ("Ann (00:05): ", "Bo [1:00:05]:\n"),
    "otter": ("Speaker 1  0:05  \n", "Bo Lee  1:02:09\n"),
    "zoom": ("[Ann] 10:02:11\n", "[bo's iPad] 10:02:15\n"),
    "word": ("00:00:05 Speaker 1\n", "00:00:07 Speaker 2\n"),
}
CONVERSATIONS = {
    style: "".join(f"{label}{said}\n" for label, said in zip((first, second, first), SAID, strict=True))
    for style, (first, second) in STYLES.items()
}


def turns(text):
    name, lines = reading.detect(text.splitlines(True))
    return list(reading.READERS[name](lines))


def as_captions(style):
    first, second = STYLES[style]
    cues = enumerate(zip((first, second, first), SAID, strict=True))
    return "WEBVTT\n" + "".join(f"\n00:0{at}.000 --> 00:0{at}.900\n{label}{said}\n" for at, (label, said) in cues)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("written", [CONVERSATIONS.get, as_captions], ids=["text", "captions"])
def test_speakers_stay_apart_and_their_labels_stay(written, style):
    text = written(style)
    first, second, third = turns(text)
    assert [turn.text for turn in (first, second, third)] == SAID
    assert first.speaker == third.speaker != second.speaker
    assert cleaned(text) == text.replace("Um, to", "To").replace("The the", "The")


@pytest.mark.parametrize(
    "text",
    [
        "the point is this: we go\nand then we stop\nand rest\n",
        "The result: it works.\nThe reason: we tried.\n",
        "Meet at 10:30\nMeet at 11:30\n",
        "10:30 is fine\n",
        "10:30\n",
        "[Music] we go\nand on\nand on\nto the end\n[Music] we stop\n",
        ">> for two,\n>> no, three\n",
        "John 3:16\n",
        "It opens (10:30) today.\n",
        "[laughter] see https://example.com\n",
    ],
)
def test_speech_that_looks_a_little_like_a_label_is_speech(text):
    assert [(turn.speaker, turn.text) for turn in turns(text)] == [(None, line) for line in text.splitlines()]


def test_a_stamp_times_the_next_word_and_outlives_the_words_around_it():
    text = "0:05\nWe go to Boston, [00:09] uh, [00:09] I mean to Denver.\n"
    (turn,) = turns(text)
    assert [(word, start) for word, (start, _, _) in zip(turn.words, turn.acoustics, strict=True) if start] == [
        ("We", 5),
        ("uh,", 9),
        ("I", 9),
    ]
    assert cleaned(text) == "0:05\nWe go [00:09] [00:09] to Denver.\n"


def test_a_repair_crosses_the_lines_that_whisper_prints():
    text = "[00:00.000 --> 00:02.000]  We go to Boston, uh,\n[00:02.000 --> 00:04.000]  I mean to Denver.\n"
    assert cleaned(text) == "[00:00.000 --> 00:02.000]  We go \n[00:02.000 --> 00:04.000]  to Denver.\n"
    assert cleaned(text, "--to", "srt").endswith("2\n00:00:02,000 --> 00:00:04,000\nto Denver.\n\n")


@pytest.mark.parametrize("name", ["Ann", "host", "a: b", "channel 0 1", "李明", "two\nlines"])
def test_a_written_label_is_read_again(name):
    assert labels.labelled(labels.written(name) + "Hello.")[1:] == ("Hello.", "", " ".join(name.split()))
