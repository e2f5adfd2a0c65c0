"""With nothing to delete, `clean` gives a file back as it was. With fillers added, it gives the same file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screen.input.readers import clock
from tests.support.files import cleaned
from tests.test_speaker_labels import STYLES

LINES = [
    "we took the ferry",
    "café costs $3.50",
    "is x<5 or y>3",
    "mail <bo@example.com> today",
    "tea & cake [laughter]",
]
FILLER = "\0"
"""Stands where a filler may be added."""
LABELS = ["", *(label for pair in STYLES.values() for label in pair if "\n" not in label and "\t" not in label)]
SPANS = ["{}", "<i>{}</i>", '<font color="red">{}</font>', "{{\\an8}}{}"]
VTT_SPANS = ["{}", "<v Ann>{}</v>", "<v.loud Bo &amp; Co>{}", "<c.yellow>{}</c>", "<00:00:00.500>{}"]
VTT_HEADERS = ["", " - a title", "\nKind: captions\nLanguage: en", "\nX-TIMESTAMP-MAP=MPEGTS:900000,LOCAL:00:00:00.000"]
VTT_BLOCKS = ["", "NOTE um, a a note\n\n", "STYLE\n::cue { color: red }\n\n", "REGION\nid:left\nwidth:40%\n\n"]


def speech(draw):
    """Each line once, so that none repeats another."""
    lines = draw(st.lists(st.sampled_from(LINES), min_size=1, unique=True))
    return [line.replace(" ", f" {FILLER}", 1) for line in lines]


def one_of(draw, choices):
    return draw(st.sampled_from(choices))


def timing(at, point, between=" --> "):
    return clock.written(at * 2, point) + between + clock.written(at * 2 + 1.5, point)


def text(draw):
    stamp = one_of(draw, ["", " [00:00:09]"])
    return "".join(one_of(draw, LABELS) + line + stamp + one_of(draw, ["\n", " \n\n"]) for line in speech(draw))


def srt(draw):
    cues = [one_of(draw, SPANS).format(one_of(draw, [*LABELS, "- "]) + line) for line in speech(draw)]
    cues.insert(draw(st.integers(0, len(cues))), "")
    first = draw(st.integers(0, 9))
    return "".join(f"{first + at}\n{timing(at, ',')}\n{cue}\n\n" for at, cue in enumerate(cues))


def vtt(draw):
    blocks = [f"WEBVTT{one_of(draw, VTT_HEADERS)}\n\n", one_of(draw, VTT_BLOCKS)]
    for at, line in enumerate(speech(draw)):
        escaped = line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        heading = one_of(draw, ["", f"{at}\n", "um id\n"]) + timing(at, ".") + one_of(draw, ["", " region:left line:0"])
        blocks += [f"{heading}\n{one_of(draw, VTT_SPANS).format(escaped)}\n\n", one_of(draw, VTT_BLOCKS[:2])]
    return "".join(blocks)


def sbv(draw):
    return "\n".join(f"{timing(at, '.', ',')}\n{one_of(draw, LABELS)}{line}\n" for at, line in enumerate(speech(draw)))


def segments(draw):
    header, row = one_of(
        draw,
        [
            ("start\tend\ttext", "{}\t{}\t{}"),
            ("start,end,speaker,text", '{},{},1,"{}"'),
            ("Start;End;Text", "{};{};{}"),
        ],
    )
    return "\n".join(
        [header, *(row.format(at * 2000, at * 2000 + 2000, line) for at, line in enumerate(speech(draw))), ""]
    )


def ctm(draw):
    rows = [one_of(draw, ["", ";; a comment\n"])]
    for number, line in enumerate(speech(draw)):
        source, rest = one_of(draw, ["a A", "a B", "b 1"]), one_of(draw, ["", " 0.91", " NA lex spk1"])
        for at, word in enumerate(line.split(), number * 10):
            rows += [f"{FILLER}{source} {at}.00 0.1 um{rest}\n{FILLER}"] * word.startswith(FILLER)
            rows.append(f"{source} {at}.20 0.5 {word.strip(FILLER)}{rest}\n")
    return "".join(rows)


@pytest.mark.parametrize("write", [text, srt, vtt, sbv, segments, ctm])
@settings(max_examples=12)
@given(st.data())
def test_a_file_comes_back(write, data):
    marked = write(data.draw).replace("\n", one_of(data.draw, ["\n", "\r\n"]))
    if write is ctm:
        plain, with_fillers = "".join(marked.split(FILLER)[::2]), marked.replace(FILLER, "")
    else:
        plain, with_fillers = marked.replace(FILLER, ""), marked.replace(FILLER, "um ")
    options = ["--threshold", "1", *["--to", "ctm"] * (write is ctm)]
    assert cleaned(plain, *options) == plain
    assert cleaned(with_fillers, *options) == plain


@settings(max_examples=12)
@given(st.data())
def test_our_own_records_come_back(data):
    records = cleaned(ctm(data.draw).replace(FILLER, ""), "--to", "jsonl")
    assert cleaned(records, "--to", "jsonl") == records
