"""The graph under Docker Compose, built on a stand-in for the official Python image so that no registry is needed."""

import asyncio
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from itertools import groupby

import aiohttp
import pytest
import zmq.auth

import screen
from screen_broker import link
from screen_broker.security import Endpoint
from tests.support.cluster import PARTS, ROOT, run, until
from tests.support.speech import monologue

pytestmark = [pytest.mark.containers, pytest.mark.timeout(900)]

PROJECT = f"screen-slu-test-{os.getpid()}"
DEBIAN, DEBIAN_PYTHON = "bookworm", "3.11"
REPAIR = "to Boston, uh, I mean to Denver"


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def answers(*command):
    return bool(shutil.which(command[0])) and subprocess.run(command, capture_output=True).returncode == 0


@pytest.fixture(scope="module")
def base_image(tmp_path_factory):
    if not answers("docker", "info"):
        pytest.skip("no Docker engine answers")
    if not shutil.which("debootstrap") or os.geteuid():
        pytest.skip("making the base image needs debootstrap, and root")
    root = tmp_path_factory.mktemp("image")
    call("debootstrap", "--variant=minbase", "--include=python-is-python3,python3-pip,python3-venv", DEBIAN, root)
    # The build then needs no network.
    wheels = ["--python-version", DEBIAN_PYTHON, "--only-binary=:all:", "--dest", root / "wheels"]
    call(sys.executable, "-m", "pip", "download", *wheels, f"{ROOT}[view]", "hatchling")
    (root / "etc/pip.conf").write_text("[global]\nno-index = true\nfind-links = /wheels\n")
    call("tar", "-C", root, "-cf", root.with_suffix(".tar"), ".")
    call("docker", "import", root.with_suffix(".tar"), f"{PROJECT}-base")
    shutil.rmtree(root)
    root.with_suffix(".tar").unlink()
    yield f"{PROJECT}-base"
    call("docker", "rmi", f"{PROJECT}-base")


class Compose:
    def __init__(self, base_image, folder):
        with ExitStack() as stack:
            servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
            self.port, self.view_port, self.metrics_port = (server.getsockname()[1] for server in servers)
        self.environment = {
            "SCREEN_BASE_IMAGE": base_image,
            "SCREEN_IMAGE": PROJECT,
            "SCREEN_PORT": str(self.port),
            "SCREEN_VIEW_PORT": str(self.view_port),
            "SCREEN_METRICS_PORT": str(self.metrics_port),
        }
        self.address, self.keys = f"tcp://127.0.0.1:{self.port}", folder / "keys"
        self._command = ["docker", "compose"] if answers("docker", "compose", "version") else ["docker-compose"]

    def __call__(self, *arguments, **environment):
        return call(
            *self._command, "-p", PROJECT, *arguments, cwd=ROOT, env=os.environ | self.environment | environment
        )

    def inspect(self, service):
        return json.loads(call("docker", "inspect", *self("ps", "-q", service).split()))

    async def status(self):
        return await link.status(Endpoint(self.address, self.keys))

    async def workers(self, count):
        async def all_there():
            with suppress(screen.UnavailableError):
                found = (await self.status()).workers
                return len(found) == count and found

        return await until(all_there, seconds=60)


@pytest.fixture(scope="module")
def compose(base_image, tmp_path_factory):
    compose = Compose(base_image, tmp_path_factory.mktemp("host"))
    try:
        compose("up", "--detach", "--wait")
        compose("cp", "keys:/keys", compose.keys)
        yield compose
    finally:
        compose("--profile", "topic", "down", "--volumes", "--rmi", "all")


def test_the_containers_are_healthy_unprivileged_and_published_on_loopback_only(compose):
    for service in ("broker", "view", *PARTS):
        (container,) = compose.inspect(service)
        assert container["State"]["Health"]["Status"] == "healthy"
        assert container["Config"]["User"] == "10001"
        assert container["HostConfig"]["RestartPolicy"]["Name"] == "unless-stopped"
        published = [port["HostIp"] for ports in container["HostConfig"]["PortBindings"].values() for port in ports]
        assert published == ["127.0.0.1"] * {"broker": 2, "view": 1}.get(service, 0)
        assert container["HostConfig"]["Memory"] == 1 << 30


def test_each_container_holds_only_its_own_secrets(compose):
    secrets = {zmq.auth.load_certificate(path)[1].decode(): path.stem for path in compose.keys.glob("*.key_secret")}
    for service, own in {"broker": {"broker"}, "speech": {"worker"}, "view": {"client-view", "tap-view"}}.items():
        held = compose("exec", "-T", service, "sh", "-c", "find /keys /for -type f -exec cat {} +")
        assert {name for secret, name in secrets.items() if secret in held} == own


def test_the_host_feeds_and_taps_with_keys_of_its_own_user(compose):
    assert {(path.stat().st_uid, path.stat().st_mode & 0o077) for path in compose.keys.iterdir()} == {(os.geteuid(), 0)}
    options = ["--address", compose.address, "--keys", str(compose.keys)]
    command = [sys.executable, "-m", "screen", "tap", "--module", "SLOT-FINDING", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as tap:
        tap.stderr.readline()
        assert (
            run("feed", "--text", "to Boston, uh, I mean to Denver", "--to", "text", *options).stdout == "to Denver\n"
        )
        assert json.loads(tap.stdout.readline())["word"] == "to"
        tap.terminate()
    assert "no broker answers" in run("status", "--address", compose.address).stderr


async def test_the_page_and_the_websocket_are_where_the_log_says_and_the_metrics_are_served(compose):
    page, websocket = re.findall(r"\S+\?token=\S+", compose("logs", "view"))
    async with aiohttp.ClientSession() as http:
        for address, status in ((page, 200), (page.partition("?")[0], 401)):
            async with http.get(address) as answer:
                assert answer.status == status
        async with http.ws_connect(websocket) as stream:
            await stream.send_json({"word": "hello"})
            assert (await stream.receive_json())["word"]["text"] == "hello"
        async with http.get(f"http://127.0.0.1:{compose.metrics_port}/metrics") as answer:
            assert "screen_ready 1.0" in await answer.text()


async def test_streams_live_through_scaling_kills_and_a_cut_network(analyzer, compose):
    def kill(service):
        # From outside, because Docker does not restart a container that it was asked to kill.
        os.kill(compose.inspect(service)[0]["State"]["Pid"], 9)

    async def disturb():
        await asyncio.to_thread(compose, "up", "--detach", "--scale", "category=3")
        assert [worker.part for worker in await compose.workers(7)].count("category") == 3
        for service in ("correction", "broker"):
            kill(service)
            await asyncio.sleep(1)
            await compose.workers(7)
        container = compose("ps", "-q", "subclause")
        call("docker", "network", "disconnect", f"{PROJECT}_default", container)
        await compose.workers(6)
        call("docker", "network", "connect", f"{PROJECT}_default", container)
        await compose.workers(7)
        await asyncio.to_thread(compose, "up", "--detach", "--scale", "category=1")
        await compose.workers(5)

    async def talk(client, seed):
        remote, local = client.stream(), analyzer.stream()
        for word in monologue(100_000, seed):
            assert await remote.push(word) == local.push(word)
            await asyncio.sleep(0.05)
            if disturbing.done():
                break
        assert await remote.end() == local.end()

    async with screen.connect(compose.address, keys=compose.keys, patience=60) as client:
        disturbing = asyncio.create_task(disturb())
        await asyncio.gather(disturbing, *(talk(client, seed) for seed in range(6)))


@pytest.fixture
def timid(timid_model):
    """The variables that give the workers another model, from a mounted folder."""
    timid_model.parent.chmod(0o755)
    return {"SCREEN_MODEL_FOLDER": str(timid_model.parent), "SCREEN_MODEL": "/models/timid.npz"}


async def test_the_model_changes_under_load_with_no_failed_call(analyzer, compose, timid, timid_model):
    def up(*options, **environment):
        return asyncio.to_thread(compose, "up", "--detach", *options, **timid, **environment)

    async def has_drained():
        return [model.state for model in (await compose.status()).models] == ["current", "drained"]

    async def upgrade():
        await up("--no-recreate", SCREEN_REPLICAS="2")
        await until(has_drained, seconds=120)
        new = {(worker.host, worker.pid) for worker in await compose.workers(10) if worker.model != old}
        await up()
        assert {(worker.host, worker.pid) for worker in await compose.workers(5)} == new

    async def talk(client):
        """Returns what each turn came to."""
        stream, results = client.stream(), []
        while not upgrading.done():
            for word in REPAIR.split():
                await stream.push(word)
                await asyncio.sleep(0.1)
            results.append((await stream.end())[-1].utterance.clean)
        return [result for result, _ in groupby(results)]

    old, cleaned = analyzer.model.digest, [analyzer.clean(REPAIR), screen.Analyzer(timid_model).clean(REPAIR)]
    async with screen.connect(compose.address, keys=compose.keys) as client:
        resting = client.stream()
        await resting.push("hello")
        await resting.end()
        upgrading = asyncio.create_task(upgrade())
        _, *heard = await asyncio.gather(upgrading, *(talk(client) for _ in range(40)))
        await resting.update(REPAIR)
        assert (await resting.end())[-1].utterance.clean == cleaned[1]
    assert heard == [cleaned] * 40


async def test_a_revoked_key_is_refused_and_logged(compose):
    compose("run", "--rm", "keys", "rm /keys/tap.key")
    compose("up", "--detach", "--force-recreate", "broker")
    await compose.workers(5)
    assert "no broker answers" in run("tap", "--address", compose.address, "--keys", compose.keys).stderr
    assert zmq.auth.load_certificate(compose.keys / "tap.key")[0].decode() in compose("logs", "broker")


async def test_a_sixth_worker_adds_topics(compose):
    compose("--profile", "topic", "up", "--detach", "--wait", SCREEN_TOPICS="clinc")
    async with screen.connect(compose.address, keys=compose.keys) as client:
        assert (await client.analyze("book me a flight to Denver")).topic.classes == ["travel"]
