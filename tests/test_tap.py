import asyncio
import json
import signal

import msgpack
import pytest

from screen.graph.decisions import MODULES
from screen_broker import tap
from tests.support.cluster import ROOT, Cluster, assert_one_line_error, run, until
from tests.support.speech import monologue

FORMAT_1_LOG = ROOT / "tests/stored/format-1.taplog"


def decisions(*arguments):
    done = run("tap", *arguments)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Of two streams: one that lived through a worker's death, and one that never ended."""
    path = tmp_path_factory.mktemp("tap") / "calls.log"

    async def record(cluster):
        await cluster.joined()
        recorder = cluster.start_tap("--record", path)
        async with cluster.connect() as client:
            stream = client.stream("first")
            await stream.update("to Boston, uh,", final=True)
            cluster.workers["subclause"].kill()
            cluster.start_worker("subclause")
            await stream.update("I mean to Denver")
            await stream.end()
            await client.stream("second").push("hello")

        async def all_written():
            return getattr([*tap.read_log(path)][-1], "stream", None) == "second" == [*tap.read_log(path)][-6].stream

        await until(all_written)
        recorder.terminate()
        assert recorder.wait() == 0

    with Cluster() as cluster:
        asyncio.run(record(cluster))
    return path


def test_a_live_tap_shows_one_modules_decisions_on_one_stream(cluster):
    watcher = cluster.start_tap("--module", "pause-error", "--stream", "b")
    lines = '{"stream": "a", "final": "uh no"}\n{"stream": "b", "final": "um yes"}\n'
    run("feed", "-", "--address", cluster.address, stdin=lines)
    shown = [json.loads(watcher.stdout.readline()) for _ in range(2)]
    watcher.terminate()
    assert watcher.stdout.read() == ""
    assert [(one["stream"], one["module"], one["word"], one["decision"]) for one in shown] == [
        ("b", "PAUSE-ERROR?", "um", "filler"),
        ("b", "PAUSE-ERROR?", "yes", False),
    ]


def test_every_module_of_the_papers_shows_its_decisions(log):
    shown = decisions(log)
    assert {(one["part"], one["module"]) for one in shown} == {
        (part, name) for part in MODULES for name in MODULES[part] if part not in ("topic", "domain")
    }
    about = {(one["module"], one["position"]): one for one in shown if one["stream"] == "first"}
    assert about["LEX-WORD-EQ?", 5]["decision"] == [0]
    assert 1 in about["BAS-SEM-EQ?", 6]["decision"]
    assert (about["PHRASE-ERROR?", 1]["word"], about["PHRASE-ERROR?", 1]["decision"]) == ("Boston,", "repair")


def test_a_log_takes_the_live_filters_and_is_private(log):
    assert {(one["part"], one["stream"]) for one in decisions(log, "--part", "category", "--stream", "second")} == {
        ("category", "second")
    }
    assert "SLOT-FINDING" in run("tap", log, "--to", "table").stdout
    assert log.stat().st_mode & 0o077 == 0


def test_recording_never_overwrites(cluster, log):
    assert_one_line_error(run("tap", "--record", log, "--address", cluster.address), "exists already")


def test_a_log_cut_short_opens_up_to_its_last_whole_message(log, tmp_path):
    (tmp_path / "cut.log").write_bytes(log.read_bytes()[:-9])
    assert list(tap.read_log(tmp_path / "cut.log")) == list(tap.read_log(log))[:-1]


def test_replay_counts_the_turns_that_a_cut_leaves_unfinished(log, tmp_path):
    entries = [msgpack.packb(entry) for entry in tap.read_log(log)]
    cuts = {"between messages": b"".join(entries[:-1]), "within a message": b"".join(entries) + entries[0][:9]}
    for name, content in cuts.items():
        (tmp_path / name).write_bytes(tap.EMPTY_LOG + content)
        said = run("replay", tmp_path / name).stderr
        assert said == "0 of 1 turns changed (7 words); 1 turns are not whole in the log\n"


def test_a_damaged_or_newer_log_is_named(log, tmp_path):
    (tmp_path / "newer.log").write_bytes(msgpack.packb(["screen-slu tap log", 2]))
    assert_one_line_error(run("replay", tmp_path / "newer.log"), "format 2 needs a newer")
    (tmp_path / "damaged.log").write_bytes(log.read_bytes().replace(b"plausibility", b"plausibilitx"))
    for command in ("tap", "replay"):
        assert_one_line_error(run(command, tmp_path / "damaged.log"), "damaged")


def test_replay_with_the_same_model_changes_nothing(log):
    done = run("replay", log)
    assert (done.stdout, done.stderr) == ("", "0 of 2 turns changed (8 words)\n")


def test_replay_with_another_model_lists_what_changed(log, timid_model):
    change = json.loads(run("replay", log, "--model", timid_model).stdout.splitlines()[0])
    assert (change["stream"], change["field"], change["recorded"]) == ("first", "clean", "to Denver")
    assert "1 Boston, kept: False -> True" in run("replay", log, "--model", timid_model, "--to", "table").stdout


def test_a_log_of_format_1_still_opens():
    said = [one["word"] for one in decisions(FORMAT_1_LOG, "--module", "CON-SEQU-HYPS")]
    assert said == ["um", "to", "Bonn"]
    assert "of 1 turns" in run("replay", FORMAT_1_LOG).stderr


async def test_a_stalled_tap_holds_nobody_up_and_counts_what_it_missed(cluster, tmp_path):
    recorder = cluster.start_tap("--record", tmp_path / "log")
    recorder.send_signal(signal.SIGSTOP)
    async with cluster.connect() as client:
        stream = client.stream()
        for word in monologue(50):
            await stream.push(word)
            await asyncio.sleep(0.06)
    recorder.send_signal(signal.SIGCONT)
    report = await asyncio.to_thread(recorder.stderr.readline)
    recorder.terminate()
    recorder.wait()
    entries = list(tap.read_log(tmp_path / "log"))
    missed = sum(entry.missed for entry in entries if isinstance(entry, tap.Gap))
    assert report == f"missed {missed} messages\n"
    assert missed + sum(not isinstance(entry, tap.Gap) for entry in entries) == 50 * 6
