"""The core, with what Windows lacks taken away."""

import os
import subprocess
import sys

import pytest

from tests.support.cluster import graph_up, run

AS_ON_WINDOWS = """
import asyncio, os, signal, sys

def refuse(*_):
    raise NotImplementedError

class DefaultLoop(asyncio.SelectorEventLoop):
    add_reader = remove_reader = refuse

asyncio.SelectorEventLoop.add_signal_handler = refuse
asyncio.new_event_loop = asyncio.events.new_event_loop = DefaultLoop
del os.fork, os.forkpty, os.sched_yield, signal.SIGHUP, signal.SIGALRM, signal.SIGUSR1, signal.SIGPIPE
sys.executable = {launcher!r}
"""
CLIENT = """
import asyncio, sys, screen

async def main():
    async with screen.connect(sys.argv[1]) as client:
        print(await client.clean("the the track"))

asyncio.run(main())
"""


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    """An environment whose Python, as in a virtual environment there, is a launcher that starts the real one."""
    folder = tmp_path_factory.mktemp("windows")
    (launcher := folder / "python").write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    (folder / "sitecustomize.py").write_text(AS_ON_WINDOWS.format(launcher=str(launcher)))
    return {**os.environ, "PYTHONPATH": str(folder)}


def test_the_graph_and_its_clients_run(windows):
    with graph_up(env=windows) as (_, address):
        assert run("feed", "--text", "um, hi", "--to", "text", "--address", address, env=windows).stdout == "hi\n"
        done = subprocess.run([sys.executable, "-c", CLIENT, address], env=windows, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("the track\n", "")


def test_several_jobs_run(windows):
    assert run("clean", "-", "--jobs", 2, stdin="um, hi\n", env=windows).stdout == "hi\n"
