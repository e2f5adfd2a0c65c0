"""The commands that run in one process."""

import json
import os
import pty
import subprocess
from contextlib import suppress

import pytest

from tests.support.cluster import COMMAND, assert_one_line_error, run
from tests.support.speech import SENTENCES, monologue


def records(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def json_lines(*lines):
    return "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)


def on_terminal(*arguments, stream="stdout"):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
    shown = b""
    with subprocess.Popen([*COMMAND, *arguments], env=environment, **{"stdout": subprocess.DEVNULL, stream: theirs}):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_lines_gives_one_record_a_line(analyzer):
    lines = ["um, hello  there", "", "a\u2028b\x0cc", " ".join(monologue(400))]
    done = run("analyze", "-", "--from", "lines", "--to", "jsonl", stdin="\n".join(lines) + "\n")
    assert done.stdout == "".join(f"{utterance.to_json()}\n" for utterance in analyzer.pipe(lines))


def test_running_text_is_cut_into_utterances():
    words = monologue(300)
    found = records(run("analyze", "-", stdin=" ".join(words)))
    assert len(found) > 10
    assert [(word["id"], word["text"]) for record in found for word in record["words"]] == list(enumerate(words))


def test_clean_keeps_a_files_layout():
    text = "\r\nUm, we want the the red one.\r\n\r\n  This line is fine.  \r\n"
    assert run("clean", "-", stdin=text).stdout == "\r\nWe want the red one.\r\n\r\n  This line is fine.  \r\n"


def test_a_repair_crosses_a_wrapped_line_but_separate_lines_never_repair_each_other():
    assert run("clean", "-", stdin="I want to go to Paris, no,\nto Rome.\n").stdout == "I want to go\nto Rome.\n"
    listed = "turn on the light\nturn on the light\nturn on the fan\n"
    assert run("clean", "-", stdin=listed).stdout == listed


@pytest.mark.parametrize("format_name", ["text", "lines"])
def test_a_bom_and_crlf_change_nothing(format_name):
    text = "\n".join([*SENTENCES, "We met, and\nthen we left."]) + "\n"
    plain = records(run("analyze", "-", "--from", format_name, stdin=text))
    assert records(run("analyze", "-", "--from", format_name, stdin="\ufeff" + text.replace("\n", "\r\n"))) == plain


def test_another_encoding_has_to_be_named():
    latin = "um, to Köln\n".encode("cp1252")
    assert_one_line_error(run("clean", "-", stdin=latin), "not utf-8", "--encoding")
    assert_one_line_error(run("clean", "-", stdin="um, to Bonn\n".encode("utf-16-le")), "not utf-8", "--encoding")
    assert run("clean", "-", "--encoding", "cp1252", stdin=latin).stdout == "to Köln\n"


def test_a_terminal_gets_the_figure_and_no_escape_codes_from_the_text():
    shown = on_terminal("analyze", "--text", "to Boston, uh, I mean to Denver \x1b]0;x\x07 [red]")
    assert "\x1b[2;9mBoston," in shown
    assert all(part in shown for part in ("■ location", "□", "editing-term", "frame 1", "loc-to", "[red]", "\\u001b]0"))
    assert "\x1b]0" not in shown + on_terminal("clean", "--text", "hello \x1b]0;x\x07")


def test_a_figure_in_a_file_has_no_escape_codes_and_folds_a_long_word(tmp_path):
    on_terminal("analyze", "--text", f"um, {'x' * 100}", "--to", "figure", "-o", str(tmp_path / "figure"))
    table = (tmp_path / "figure").read_text("utf-8").partition("\n\n")[0]
    assert "\x1b" not in table
    assert (max(map(len, table.splitlines())), table.count("x")) == (80, 100)


def test_long_work_shows_progress_on_standard_error(tmp_path):
    (tmp_path / "long.txt").write_text(" ".join(monologue(3000)))
    assert "Analysing" in on_terminal("analyze", str(tmp_path / "long.txt"), stream="stderr")


def test_good_files_are_done_though_others_are_bad(tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"word": "to"}\n{"word": }\n')
    (tmp_path / "good.txt").write_text("uh, fine\n")
    done = run("clean", "missing.txt", "bad.jsonl", "good.txt", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "fine\n")
    assert done.stderr.splitlines() == [
        "Error: missing.txt: No such file or directory",
        "Error: bad.jsonl: line 2: invalid JSON at column 10: Expecting value",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["analyze", "--text", "hi", "--model", __file__], "damaged, or not a model file"),
        (["up", "--model", __file__], "damaged, or not a model file"),
        (["analyze", "."], "Is a directory"),
        (["analyze", "-", "--encoding", "klingon"], "not a known encoding"),
        (["analyze", "-", "--encoding", "base64"], "not a known encoding"),
        (["analyze", "--text", "hi", "--graph", "no.such:GRAPH"], "No module named"),
        (["worker", "parser"], "the parts are speech"),
        (["status", "--address", "localhost:5570"], "tcp://HOST:PORT"),
        (["tap", "--module", "WORD"], "WORD-ERROR"),
        (["tap", __file__], "not a tap log"),
        (["evaluate", __file__], "line 1"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    assert_one_line_error(run(*arguments), cause)


def test_a_closed_pipe_ends_the_command_quietly():
    with subprocess.Popen(
        [*COMMAND, "analyze", "--text", "word " * 9000], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


CALLS = json_lines(
    {"stream": "call", "speaker": "A", "word": "the", "start": 0.1, "end": 0.2, "confidence": 0.9},
    {"stream": "call", "speaker": "B", "final": "the bus"},
    {"stream": "other", "partial": "go"},
    {"stream": "call", "speaker": "A", "partial": "the tr"},
    {"stream": "call", "speaker": "A", "final": ["the", {"word": "train", "start": 0.5, "end": 0.8}]},
    {"stream": "call", "end_of_turn": True},
)


def test_streams_and_speakers_never_mix_and_a_file_gives_the_same():
    def summary(record):
        words = [{**word, "id": None} for word in record["words"]]
        return record["stream"], record.get("speaker"), record["clean"], words

    events = records(run("stream", stdin=CALLS))
    streamed = [summary(event["utterance"]) for event in events if event["type"] == "utterance"]
    assert [found[:3] for found in streamed] == [
        ("call", "A", "the train"),
        ("call", "B", "the bus"),
        ("other", None, "go"),
    ]
    assert streamed == [summary(record) for record in records(run("analyze", "-", stdin=CALLS))]
    added = [event["word"]["id"] for event in events if event["type"] == "add" and event["stream"] == "call"]
    assert len(added) == len(set(added))


def test_our_own_records_can_be_read_again():
    first = run("analyze", "-", stdin=CALLS)
    assert records(run("analyze", "-", stdin=first.stdout)) == records(first)


def test_a_bad_line_gets_an_error_event_and_the_others_go_on():
    bad = ["{oops", {"stream": "s", "word": ["x"]}, {"stream": "s"}, {"word": "a", "final": "b"}, "[" * 5000]
    events = records(run("stream", stdin=json_lines({"word": "good"}, *bad, {"word": "night"}).encode() + b"\xff\n"))
    errors = [(event["line"], event["stream"]) for event in events if event["type"] == "error"]
    assert errors == [(2, "default"), (3, "s"), (4, "s"), (5, "default"), (6, "default"), (8, "default")]
    assert events[-1]["utterance"]["clean"] == "good night"


def test_stream_answers_each_line_at_once():
    with subprocess.Popen([*COMMAND, "stream"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write('{"word": "hello"}\n')
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["word"]["text"] == "hello"
        process.communicate()


def test_evaluate_scores_each_kind_of_label(tmp_path):
    (tmp_path / "set.jsonl").write_text(
        json_lines(
            {"text": "the the track", "labels": ["edited", "kept", "edited"], "clean": "The track."},
            {"text": "um, fine", "clean": "um, fine"},
            {"text": "fly to Denver on Monday", "roles": [None, None, "loc-to", None, "time"]},
        )
    )
    assert records(run("evaluate", tmp_path / "set.jsonl")) == [
        {"set": "set.jsonl", "utterances": 3, "clean_exact": 0.5}
        | {"edits_precision": 1.0, "edits_recall": 0.5, "edits_f1": 0.6667}
        | {"roles_precision": 1.0, "roles_recall": 1.0, "roles_f1": 1.0}
        | {"edits_f1_after_0": 0.0, **{f"edits_f1_after_{delay}": 0.6667 for delay in (1, 2, 4)}}
        | {"words_to_detection": 0.0, "changes_a_word": 0.3333, "undone_changes_a_word": 0.0}
    ]
