"""A real broker and real workers, each a process that a test can kill or freeze."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import screen
from screen_broker import link
from screen_broker.security import Endpoint

COMMAND = [sys.executable, "-m", "screen"]
PARTS = [part.name for part in screen.GRAPH]
ROOT = Path(__file__).parents[2]


def run(*arguments, stdin="", timeout=60, **options):
    """Runs a command to its end."""
    given = stdin if isinstance(stdin, bytes) else stdin.encode()
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], input=given, capture_output=True, timeout=timeout, **options
    )
    return subprocess.CompletedProcess(done.args, done.returncode, done.stdout.decode(), done.stderr.decode())


def assert_one_line_error(done, *causes):
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert all(cause in done.stderr for cause in causes), done.stderr


@contextmanager
def graph_up(*options, **how):
    """The process of `up`, and its address."""
    command = [*COMMAND, "up", "--address", "tcp://127.0.0.1:*", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **how) as up:
        try:
            said = up.stdout.readline()
            assert said.startswith("ready")
            yield up, said.split()[-1]
        finally:
            up.terminate()


def children(parent):
    return {int(pid) for pid in subprocess.run(["pgrep", "-P", str(parent.pid)], capture_output=True).stdout.split()}


def running(pids):
    states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(map(str, pids))], capture_output=True, text=True)
    return [state for state in states.stdout.split() if not state.startswith("Z")]


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not (met := await condition()):
            await asyncio.sleep(0.05)
    return met


class Cluster:
    def __init__(self, parts=PARTS, keys=None, options=(), broker_options=(), **how):
        self._options = [*options, *(["--keys", str(keys)] if keys else []), *(["--no-keys"] if keys is False else [])]
        self._started = []
        self.address, self.keys = "tcp://127.0.0.1:*", keys
        self.broker = self.start_broker(*broker_options, **how)
        self.workers = {part: self.start_worker(part) for part in parts}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            with process:
                process.kill()

    @property
    def endpoint(self):
        return Endpoint(self.address, self.keys)

    def start(self, *arguments, **options):
        command = [*COMMAND, *map(str, arguments), "--address", self.address, *self._options]
        self._started.append(subprocess.Popen(command, cwd=ROOT, text=True, **options))
        return self._started[-1]

    def start_broker(self, *options, **how):
        broker = self.start("broker", "--child", *options, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **how)
        self.address = broker.stdout.readline().split()[-1]
        return broker

    def start_worker(self, part, *options):
        return self.start("worker", part, "--child", *options, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)

    def start_tap(self, *options):
        tap = self.start("tap", *options, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        assert tap.stderr.readline().startswith("ready")
        return tap

    def connect(self, **options):
        return screen.connect(self.address, keys=self.keys, **options)

    async def status(self):
        return await link.status(self.endpoint)

    async def joined(self, *workers):
        async def all_there():
            with suppress(screen.UnavailableError):
                pids = {worker.pid for worker in (await link.status(self.endpoint, 1)).workers}
                return all(worker.pid in pids for worker in workers or self.workers.values())

        await until(all_there, seconds=100)
