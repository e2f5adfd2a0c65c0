import asyncio
import shutil

import pytest

import screen
from screen_broker import wire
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


async def test_neither_the_brokers_public_key_nor_no_key_gets_in(locked, tmp_path):
    run("keys", tmp_path / "own")
    shutil.copy(locked.keys / "broker.key", tmp_path / "own")
    attempts = [[command, *keys] for command in ("status", "tap") for keys in ([], ["--keys", tmp_path / "own"])]
    for done in await asyncio.gather(*(asyncio.to_thread(run, *one, "--address", locked.address) for one in attempts)):
        assert_one_line_error(done, "no broker answers")


@pytest.mark.parametrize(("role", "command"), [("tap", ["tap"]), ("worker", ["worker", "speech"])])
def test_a_clients_key_serves_no_other_role(locked, tmp_path, role, command):
    keys = folder_with(
        tmp_path / "keys", broker=locked.keys / "broker.key", **{role: locked.keys / "client.key_secret"}
    )
    assert_one_line_error(
        run(*command, "--address", locked.address, "--keys", keys), f"a client's key, and not a {role}'s"
    )


def test_a_missing_key_is_named(tmp_path):
    assert_one_line_error(run("tap", "--address", "tcp://127.0.0.1:*", "--keys", tmp_path), "tap.key_secret")


def test_a_connections_streams_need_its_token():
    router = Router(["only"])
    router.receive(b"connection", b"right", wire.Hello(role="client"), now=0)
    router.receive(b"connection", b"wrong", wire.Inputs(inputs=[wire.Input(0, 1, 0, b"")]), now=0)
    assert [message.kind for _, message in router.outgoing(now=0)] == ["ping", "stranger"]
