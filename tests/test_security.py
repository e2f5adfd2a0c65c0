import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import zmq

import screen
from screen_broker import wire
from screen_broker.doorkeeper import Doorkeeper
from screen_broker.routing import Router
from tests.support.cluster import Cluster, assert_one_line_error, run


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    keys = tmp_path_factory.mktemp("locked") / "keys"
    assert run("keys", keys, "--add", "client-second").returncode == 0
    with Cluster(keys=keys) as cluster:
        asyncio.run(cluster.joined())
        yield cluster


def folder_with(folder, **files):
    folder.mkdir()
    for name, source in files.items():
        shutil.copy(source, folder / f"{name}.key{'' if name == 'broker' else '_secret'}")
    return folder


@pytest.mark.parametrize("command", [["broker"], ["up"], ["worker", "speech"], ["tap"], ["feed", "--text", "hi"]])
def test_an_address_beyond_loopback_needs_keys(command):
    assert_one_line_error(run(*command, "--address", "tcp://0.0.0.0:5570"), "needs keys")


def test_keys_are_their_owners_alone_and_are_never_replaced(locked):
    before = {path: path.read_bytes() for path in locked.keys.iterdir()}
    assert len(before) == 10
    assert all(path.stat().st_mode & 0o077 == 0 for path in [locked.keys, *before])
    assert "already" in run("keys", locked.keys).stdout
    assert before == {path: path.read_bytes() for path in locked.keys.iterdir()}


async def test_a_listed_key_is_admitted(locked, tmp_path):
    keys = folder_with(
        tmp_path / "keys", broker=locked.keys / "broker.key", client=locked.keys / "client-second.key_secret"
    )
    async with screen.connect(locked.address, keys=keys) as client:
        assert await client.clean("um, secret") == "secret"


async def test_by_default_neither_another_user_nor_the_brokers_public_key_nor_no_key_gets_in(cluster, tmp_path):
    keys = Path(os.environ["SCREEN_HOME"], "keys")
    assert all(path.stat().st_mode & 0o077 == 0 for path in [keys, *keys.iterdir()])
    run("keys", tmp_path / "own")
    shutil.copy(keys / "broker.key", tmp_path / "own")
    another_user = {**os.environ, "SCREEN_HOME": str(tmp_path / "home")}
    attempts = [
        asyncio.to_thread(run, command, *options, "--address", cluster.address, env=another_user)
        for command in ("status", "tap")
        for options in ([], ["--no-keys"], ["--keys", tmp_path / "own"])
    ]
    for done in await asyncio.gather(*attempts):
        assert_one_line_error(done, "no broker answers")


@pytest.mark.parametrize(("role", "command"), [("tap", ["tap"]), ("worker", ["worker", "speech"])])
def test_a_clients_key_serves_no_other_role(locked, tmp_path, role, command):
    keys = folder_with(
        tmp_path / "keys", broker=locked.keys / "broker.key", **{role: locked.keys / "client.key_secret"}
    )
    assert_one_line_error(
        run(*command, "--address", locked.address, "--keys", keys), f"a client's key, and not a {role}'s"
    )


def test_processes_that_start_together_agree_on_the_users_keys(tmp_path):
    program = "from screen_broker.keys import *; print(key_pair(own_keys() / 'broker.key_secret'))"
    how = {"env": {**os.environ, "SCREEN_HOME": str(tmp_path / "home")}, "stdout": subprocess.PIPE}
    started = [subprocess.Popen([sys.executable, "-c", program], **how) for _ in range(4)]
    (pair,) = {process.communicate()[0] for process in started}
    assert pair
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["keys"]


async def test_no_keys_opens_the_graph_to_a_client_without_any():
    with Cluster(keys=False) as cluster:
        async with screen.connect(cluster.address, keys=False, patience=60) as client:
            assert await client.clean("um, open") == "open"
    assert_one_line_error(run("broker", "--no-keys", "--address", "tcp://0.0.0.0:*"), "needs keys")


def test_the_brokers_own_key_can_ask_for_the_status_and_nothing_else(locked, tmp_path):
    keys = folder_with(tmp_path / "keys", broker=locked.keys / "broker.key")
    shutil.copy(locked.keys / "broker.key_secret", keys)
    assert run("status", "--address", locked.address, "--keys", keys).returncode == 0
    shutil.copy(keys / "broker.key_secret", keys / "tap.key_secret")
    assert_one_line_error(run("tap", "--address", locked.address, "--keys", keys), "a broker's key, and not a tap's")


def test_the_broker_has_a_zap_domain(locked):
    context = zmq.Context()
    with context.socket(zmq.ROUTER) as router:
        Doorkeeper(router, locked.keys).close()
        domain = router.zap_domain
    context.term()
    assert domain


def test_making_keys_keeps_a_secret_that_has_no_public_file(locked, tmp_path):
    keys = folder_with(tmp_path / "keys", client=locked.keys / "client.key_secret")
    assert run("keys", keys).returncode == 0
    assert (keys / "client.key_secret").read_bytes() == (locked.keys / "client.key_secret").read_bytes()


def test_an_ipc_path_is_taken_only_from_a_dead_broker(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert_one_line_error(run("broker", "--address", "ipc://notes", cwd=tmp_path), "no socket")
    assert (tmp_path / "notes").read_text() == "mine"
    with Cluster(parts=[]) as cluster:
        cluster.address = f"ipc://{tmp_path}/b"
        first = cluster.start_broker()
        assert_one_line_error(run("broker", "--address", cluster.address), "in use")
        first.kill()
        first.wait()
        cluster.start_broker()
        assert run("status", "--check", "broker", "--address", cluster.address).returncode == 0


def test_a_missing_key_is_named(tmp_path):
    assert_one_line_error(run("tap", "--address", "tcp://127.0.0.1:*", "--keys", tmp_path), "tap.key_secret")


def test_a_connections_streams_need_its_token():
    router = Router(["only"])
    router.receive(b"connection", b"right", wire.Hello(role="client"), now=0)
    router.receive(b"connection", b"wrong", wire.Inputs(inputs=[wire.Input(0, 1, 0, b"")]), now=0)
    assert [message.kind for _, message in router.outgoing(now=0)] == ["ping", "stranger"]
