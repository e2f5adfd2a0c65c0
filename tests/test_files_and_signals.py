"""No file is lost or left half written, and no process is left behind, however a command ends."""

import asyncio
import os
import resource
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.cluster import COMMAND, assert_one_line_error, children, run, running, until
from tests.support.speech import monologue


def test_an_output_replaces_a_file_only_if_that_is_empty_or_it_is_forced(tmp_path):
    table = tmp_path / "calls.tsv"
    table.touch(0o600)
    assert run("analyze", "--text", "first", "-o", table).returncode == 0
    assert_one_line_error(run("analyze", "--text", "second", "-o", table), "exists already", "--force")
    assert "first" in table.read_text()
    assert run("analyze", "--text", "third", "-o", table, "--force").returncode == 0
    assert "third" in table.read_text()
    assert table.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("option", ["--model", "--protect-file"])
def test_not_even_force_replaces_what_the_command_reads(timid_model, tmp_path, option):
    shutil.copy(timid_model, tmp_path / "--model")
    (tmp_path / "--protect-file").write_text("Walla Walla\n")
    path = tmp_path / option
    before = path.read_bytes()
    assert_one_line_error(run("clean", "--text", "hi", option, path, "-o", path, "--force"), "never overwritten")
    assert path.read_bytes() == before


def test_a_full_disk_leaves_nothing_and_names_the_file(tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = run("analyze", "--text", "word " * 100, "-o", "out.jsonl", cwd=tmp_path, preexec_fn=limit_files)
    assert_one_line_error(done, "out.jsonl: File too large")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", [["stream"], ["analyze", "-"], ["feed", "--live"], ["listen", "-"]])
def test_a_closed_standard_input_gets_one_line(command):
    assert_one_line_error(run(*command, preexec_fn=lambda: os.close(0)), "standard input is closed")


@contextmanager
def started(*arguments):
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


async def eventually(condition):
    return await until(lambda: asyncio.to_thread(condition), seconds=60)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 1), (signal.SIGTERM, 143)])
async def test_feed_stops_while_it_waits_for_input(cluster, tmp_path, stop, status):
    with started("feed", "-", "--address", cluster.address, "-o", tmp_path / "out") as feed:
        await eventually(lambda: list(tmp_path.iterdir()))
        await asyncio.sleep(0.2)
        feed.send_signal(stop)
        assert feed.wait(30) == status
        assert feed.stderr.read().strip() in (b"", b"Aborted!")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", ["terminate", "kill", "kill a child"])
async def test_jobs_leave_no_process_behind(tmp_path, ending):
    batch = "\n".join(" ".join(monologue(100, seed)) for seed in range(90)).encode() + b"\n"
    with started("clean", "-", "--from", "lines", "--jobs", 2, "-o", tmp_path / "out") as parent:
        parent.stdin.write(batch * 2)
        parent.stdin.flush()
        # Python's resource tracker is the first child.
        pids = await eventually(lambda: len(children(parent)) > 1 and children(parent))
        if ending == "kill a child":
            await eventually(lambda: is_idle(max(pids)))
            os.kill(max(pids), signal.SIGKILL)
            said = parent.communicate(batch, timeout=60)[1]
            assert said == b"Error: a process of --jobs was killed, perhaps for lack of memory\n"
        else:
            getattr(parent, ending)()
            parent.wait(60)
        await eventually(lambda: not running(pids))
    assert ending == "kill" or not list(tmp_path.iterdir())


def is_idle(pid):
    return running([pid])[0].startswith("S")
