"""Captions, tables, time ranges, and where they are written."""

import csv
import json

import pytest

from tests.support.cluster import assert_one_line_error, run

SRT = """1
00:00:01,000 --> 00:00:02,500
<i>Um, we fly to Boston,</i>

2
00:00:02,500 --> 00:00:03,000
uh,

3
00:00:03,000 --> 00:00:05,250
I mean to Denver.
It's <b>not</b> far & cheap.

4
01:00:06,000 --> 01:00:07,000
- The bus?
- The the bus.
"""
CLEAN_SRT = """1
00:00:01,000 --> 00:00:02,500
<i>We fly</i>

2
00:00:03,000 --> 00:00:05,250
to Denver.
It's <b>not</b> far & cheap.

3
01:00:06,000 --> 01:00:07,000
- The bus?
- The bus.
"""
ROLLING = """WEBVTT
Kind: captions

00:00:00.000 --> 00:00:01.990 align:start
{blank}
we<00:00:00.500><c> took</c><00:00:01.000><c> the</c>

00:00:01.990 --> 00:00:02.000 align:start
we took the
{blank}

00:00:02.000 --> 00:00:03.990 align:start
we took the
ferry

00:00:03.990 --> 00:00:04.000 align:start
ferry
{blank}
""".format(blank=" ")
TIMED = [
    ("to", 0, 0.2),
    ("Boston,", 0.2, 0.7),
    ("uh,", 1, 1.2),
    ("to", 1.5, 1.6),
    ("Denver.", 1.6, 2.1),
    ("=1+1", 3, 4),
]
TIMED_LINE = json.dumps(
    {"stream": "my call", "final": [{"word": word, "start": start, "end": end} for word, start, end in TIMED]}
)


def output(*arguments, stdin):
    done = run(*arguments, "-", stdin=stdin)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("line_end", ["\n", " \r\n"], ids=["plain", "windows"])
def test_captions_keep_their_times_and_a_repair_crosses_cues(line_end):
    assert output("clean", stdin="\ufeff" + SRT.replace("\n", line_end)) == CLEAN_SRT.replace("\n", line_end)


def test_webvtt_keeps_its_voices_settings_and_entities():
    vtt = (
        "WEBVTT\n\nNOTE kept\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Ann>Um, is 1 &lt; 2?\n\n"
        "00:02.000 --> 00:03.000\n<v Bob>is 1 &lt; 2?\n"
    )
    assert output("clean", stdin=vtt) == vtt.replace("Um, is", "Is")
    assert output("clean", "--to", "text", stdin=vtt) == "Ann: Is 1 < 2?\nBob: is 1 < 2?\n"


def test_rolling_captions_give_each_word_once_with_its_time():
    words = json.loads(output("analyze", stdin=ROLLING))["words"]
    assert [(word["text"], word["start"], word["kept"]) for word in words] == [
        ("we", 0, True),
        ("took", 0.5, True),
        ("the", 1, True),
        ("ferry", 2, True),
    ]


def test_two_ordinary_cues_may_say_the_same():
    srt = "1\n00:00:01,000 --> 00:00:02,000\nRun!\n\n2\n00:00:02,000 --> 00:00:03,000\nRun!\n"
    assert json.loads(output("analyze", stdin=srt))["text"] == "Run! Run!"


def test_captions_are_made_from_word_times():
    words = [
        {"word": word, "start": at, "end": at + 1}
        for at, word in enumerate("um we drove along the coast until the sun went down".split())
    ]
    assert output("clean", "--to", "vtt", stdin=json.dumps({"final": words})) == (
        "WEBVTT\n\n00:00:00.000 --> 00:00:07.000\nwe drove along the coast until\n\n"
        "00:00:07.000 --> 00:00:11.000\nthe sun went down\n\n"
    )


def test_a_table_keeps_words_from_running_as_formulas():
    rows = list(csv.DictReader(output("analyze", "--to", "tsv", stdin=TIMED_LINE).splitlines(), dialect="excel-tab"))
    assert [(row["text"], row["kept"], row["error"]) for row in rows[2:]] == [
        ("uh,", "false", "filler"),
        ("to", "true", ""),
        ("Denver.", "true", ""),
        ("'=1+1", "true", ""),
    ]


def test_a_speakers_name_stays_in_its_cell():
    table = output("analyze", "--to", "tsv", stdin=json.dumps({"speaker": "\t=1\r=2\n", "final": "hi"}))
    assert [row.split("\t")[1] for row in table.splitlines()] == ["speaker", "'=1 =2"]


def test_ctm_has_the_kept_words_and_reads_again():
    ctm = output("analyze", "--to", "ctm", stdin=TIMED_LINE)
    assert ctm == "my_call 1 1.500 0.100 to\nmy_call 1 1.600 0.500 Denver.\nmy_call 1 3.000 1.000 =1+1\n"
    assert output("analyze", "--to", "ctm", stdin=ctm) == ctm


@pytest.mark.parametrize("to", ["srt", "ctm", "cuts"])
def test_times_are_never_made_up(to):
    assert_one_line_error(run("analyze", "--text", "um hello", "--to", to), "needs times")


def test_clean_keeps_the_speakers_labels():
    assert (
        output("clean", stdin="Ann: Um, the bus?\nBob: uh\nBob: The the bus.\n")
        == "Ann: The bus?\nBob:\nBob: The bus.\n"
    )


def test_an_output_file_takes_its_format_from_its_suffix(tmp_path):
    (tmp_path / "in.srt").write_text(SRT)
    assert run("clean", "in.srt", "-o", "out.vtt", cwd=tmp_path).returncode == 0
    assert (tmp_path / "out.vtt").read_text().startswith("WEBVTT\n\n00:00:01.000 --> 00:00:02.500\nWe fly\n")


def test_input_is_never_overwritten(tmp_path):
    (tmp_path / "in.srt").write_text(SRT)
    (tmp_path / "link.srt").symlink_to("in.srt")
    assert_one_line_error(run("clean", "in.srt", "-o", "link.srt", cwd=tmp_path), "never overwritten")
    assert (tmp_path / "in.srt").read_text() == SRT


def test_a_failed_run_leaves_no_file_and_harms_no_old_one(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"final": "fine", "end_of_turn": true}\n{"final": ')
    (tmp_path / "old.txt").write_text("old")
    for name in ("new.txt", "old.txt"):
        assert_one_line_error(run("clean", "in.jsonl", "-o", name, "--force", cwd=tmp_path), "line 2")
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.suffix != ".jsonl"} == {"old.txt": "old"}


def test_with_several_files_the_output_has_the_good_ones(tmp_path):
    (tmp_path / "good.txt").write_text("um, fine\n")
    assert_one_line_error(run("clean", "missing.txt", "good.txt", "-o", "out.txt", cwd=tmp_path), "missing.txt")
    assert (tmp_path / "out.txt").read_text() == "fine\n"
