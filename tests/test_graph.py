"""A healthy graph, used through the client and the commands."""

import asyncio
import json
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import screen
from screen_broker import link, wire
from screen_broker.security import Endpoint
from tests.support.cluster import PARTS, ROOT, assert_one_line_error, children, graph_up, run, running, until
from tests.support.speech import SENTENCES, monologue, script


async def test_the_client_has_the_analyzers_calls(analyzer, cluster):
    texts = [*SENTENCES * 40, "", " ".join(monologue(900))]
    async with cluster.connect() as client:
        assert await client.clean("to Boston, uh, I mean to Denver") == "to Denver"
        assert [utterance async for utterance in client.pipe(texts)] == list(analyzer.pipe(texts))


async def test_texts_before_a_bad_one_are_still_analysed(cluster):
    async with cluster.connect() as client:
        results = client.pipe(["um, hello", "x" * 10_001])
        assert (await anext(results)).clean == "hello"
        with pytest.raises(screen.InputError):
            await anext(results)


async def test_clients_that_use_one_stream_name_do_not_mix(analyzer, cluster):
    async def talk(seed):
        async with cluster.connect() as client:
            remote, local = client.stream("call"), analyzer.stream("call")
            for method, arguments in script(150, seed):
                assert await getattr(remote, method)(*arguments) == getattr(local, method)(*arguments)

    await asyncio.gather(*map(talk, range(4)))


async def test_calls_that_are_not_awaited_in_turn_keep_their_order(cluster):
    words = monologue(20)
    async with cluster.connect() as client:
        stream = client.stream()
        answers = await asyncio.gather(*map(stream.push, words), stream.end())
    assert [event.word.text for events in answers for event in events if event.type == "commit"] == words


async def test_a_cancelled_calls_events_come_with_the_next(analyzer, cluster):
    local, expected, got = analyzer.stream(), [], []
    async with cluster.connect() as client:
        remote = client.stream()
        for steps, word in enumerate(monologue(30), 1):
            expected += local.push(word)
            call = asyncio.create_task(remote.push(word))
            for _ in range(steps % 5 + 1):
                await asyncio.sleep(0)
            call.cancel()
            with suppress(asyncio.CancelledError):
                got += await call
        assert got + await remote.end() == expected + local.end()


@pytest.mark.parametrize("seconds", [0.7, 2.6])
async def test_an_application_that_blocks_its_event_loop_loses_no_reply(cluster, seconds):
    async with cluster.connect() as client, asyncio.timeout(20):
        call = asyncio.create_task(client.clean("um, fine"))
        for _ in range(3):
            await asyncio.sleep(0)
        time.sleep(seconds)
        assert await call == "fine"


async def test_ended_turns_and_closed_clients_leave_nothing_behind(cluster):
    async def stream_counts():
        return {worker.streams for worker in (await cluster.status()).workers}

    async def none_left():
        return await stream_counts() == {0}

    await until(none_left)
    async with cluster.connect() as client:
        await client.analyze("one turn")
        await client.stream().push("abandoned")
        assert await stream_counts() == {1}
    await until(none_left, seconds=1.5)
    with pytest.raises(screen.GraphError, match="closed"):
        await client.analyze("too late")


def test_feed_prints_what_analyze_prints(cluster):
    text = "\n".join([*SENTENCES, " ".join(monologue(400))])
    assert (
        run("feed", "-", "--address", cluster.address, stdin=text).stdout
        == run("analyze", "-", stdin=text).stdout
        != ""
    )


def test_feed_in_real_time_keeps_the_words_timing(cluster):
    lines = '{"word": "good", "start": 100, "end": 100.1}\n{"word": "night", "start": 101.7, "end": 102}\n'
    began = time.monotonic()
    done = run("feed", "-", "--realtime", "--address", cluster.address, stdin=lines)
    assert time.monotonic() - began > 2
    assert done.stdout == run("analyze", "-", stdin=lines).stdout != ""


def test_status_lists_the_workers(cluster):
    listed = json.loads(run("status", "--json", "--address", cluster.address).stdout)
    assert {worker["part"]: worker["pid"] for worker in listed["workers"]} == {
        part: cluster.workers[part].pid for part in PARTS
    }
    table = run("status", "--check", "speech", "--address", cluster.address).stdout
    assert table.split()[:7] == ["PART", "PID", "HOST", "MODEL", "STREAMS", "QUEUE", "LATENCY_MS"]


@pytest.fixture
def silent_port():
    """The address of a port that is in use, but not by a broker."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"tcp://127.0.0.1:{server.getsockname()[1]}"


async def test_a_missing_broker_gets_one_line(silent_port):
    commands = [["feed", "--text", "hi"], ["status"], ["tap"], ["worker", "speech"]]
    for done in await asyncio.gather(*(asyncio.to_thread(run, *one, "--address", silent_port) for one in commands)):
        assert_one_line_error(done, f"no broker answers at {silent_port}")


@pytest.mark.parametrize("command", ["up", "broker"])
def test_a_port_in_use_gets_one_line(silent_port, command):
    assert_one_line_error(run(command, "--address", silent_port), silent_port, "in use")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
async def test_up_is_ready_when_it_says_so_and_leaves_no_child(stop):
    with graph_up() as (up, address):
        assert (await link.status(Endpoint(address))).ready
        pids = children(up)
        assert len(pids) == 6
        up.send_signal(stop)
        assert up.wait() == (-stop if stop == signal.SIGKILL else 0)
    await until(lambda: asyncio.to_thread(lambda: not running(pids)), seconds=5)


async def test_up_replaces_dead_and_frozen_children():
    with graph_up() as (up, address):
        workers = [worker.pid for worker in (await link.status(Endpoint(address))).workers]
        (broker,) = children(up) - set(workers)
        async with screen.connect(address, patience=30) as client:
            stream = client.stream()
            for word, pid, fault in [
                ("one", workers[0], signal.SIGKILL),
                ("more", workers[2], signal.SIGSTOP),
                ("time", broker, signal.SIGSTOP),
            ]:
                os.kill(pid, fault)
                await stream.push(word)
            assert (await stream.end())[-1].utterance.text == "one more time"
        assert not running([workers[0], workers[2], broker])


def test_up_passes_on_what_a_part_prints(tmp_path):
    graph = "--graph", "tests.support.faulty_parts:FAULTY"
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    with (tmp_path / "log").open("w") as log, graph_up(*graph, stderr=log, env=environment) as (_, address):
        assert run("feed", "--text", "PRINT", "--to", "text", "--address", address).stdout == "PRINT\n"
    assert (tmp_path / "log").read_text().count("more than a pipe holds") == 5000


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_worker_starts_blas_threads(cluster):
    """One thread each for the part, the watchdog and the parent's pipe, and two for ZeroMQ."""
    assert {len(list(Path(f"/proc/{worker.pid}/task").iterdir())) for worker in cluster.workers.values()} <= {4, 5}


async def test_more_streams_than_a_client_has_credit_for_wait_their_turn(cluster):
    texts = [f"um, room {number}" for number in range(2 * wire.MOST_INPUTS + 1)]
    async with cluster.connect() as client:
        assert await asyncio.gather(*map(client.clean, texts)) == [text.removeprefix("um, ") for text in texts]


async def test_a_call_that_is_cancelled_before_it_starts_loses_no_turn(cluster):
    async with cluster.connect() as client:
        session = client.session()
        await session.take({"final": "um, hello"})
        asyncio.create_task(session.take({"final": "there", "end_of_turn": True})).cancel()
        assert (await session.end())[-1].utterance.clean == "hello there"
