"""Nothing is lost, and nothing comes twice, whatever fails."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager
from threading import Event, Thread

import msgpack
import pytest
import zmq

import screen
from screen.graph import codec
from screen_broker import client as broker_client
from screen_broker import wire
from screen_broker.broker import Broker
from screen_broker.routing import Router
from screen_broker.security import Endpoint
from screen_modules.messages import Framed, Hypotheses
from tests.support.chaos import FAULTS, Chaos
from tests.support.cluster import PARTS, Cluster, until
from tests.support.speech import monologue

FAULTY = ["--graph", "tests.support.faulty_parts:FAULTY"]


async def test_every_kind_of_fault_gives_the_events_of_an_undisturbed_run(analyzer):
    with Cluster() as cluster:
        chaos = Chaos(cluster, stream_count=6, words_per_second=100, seed=1)
        await chaos.run([*FAULTS, "kill worker", "kill worker"])
    for number, history in enumerate(chaos.histories):
        assert history == chaos.undisturbed(analyzer, number)


async def test_replicas_share_the_streams_and_one_with_another_model_gets_none(analyzer, timid_model):
    with Cluster() as cluster:
        twin, other = cluster.start_worker("correction"), cluster.start_worker("correction", "--model", timid_model)
        await cluster.joined(twin, other, *cluster.workers.values())
        async with cluster.connect(patience=1) as client:
            streams = [client.stream() for _ in range(4)]
            for stream in streams:
                await stream.update("to Boston no", final=True)
            counts = {worker.pid: worker.streams for worker in (await cluster.status()).workers}
            assert [counts[worker.pid] for worker in (cluster.workers["correction"], twin, other)] == [2, 2, 0]

            for worker in (twin, cluster.workers["correction"]):
                worker.terminate()
                worker.wait()
            with pytest.raises(screen.UnavailableError, match=f"model {analyzer.model.digest} .* part correction"):
                await streams[0].update("to Denver")
            await cluster.joined(cluster.start_worker("correction"))
            assert (await streams[0].end())[-1].utterance.clean == "to Denver"


async def test_a_missing_part_is_named_and_the_words_are_kept():
    with Cluster(parts=[part for part in PARTS if part != "subclause"]) as cluster:
        await cluster.joined()
        async with cluster.connect(patience=0.3) as client:
            stream = client.stream()
            with pytest.raises(screen.UnavailableError, match=r"the part subclause for 0\.3 s"):
                await stream.push("still")
            await cluster.joined(cluster.start_worker("subclause"))
            assert [event.word.text for event in await stream.push("here") if event.type == "add"] == ["still", "here"]


async def test_a_part_that_raises_fails_one_input_of_one_stream():
    with Cluster(options=FAULTY) as cluster:
        await cluster.joined()
        async with cluster.connect() as client:
            streams = [client.stream(name) for name in "abc"]
            await asyncio.gather(*(stream.push("good") for stream in streams))
            words = ["old", "RAISE", "old"]
            answers = await asyncio.gather(*map(screen.AsyncStream.push, streams, words), return_exceptions=True)
            assert isinstance(answers[1], screen.StreamError)
            assert str(answers[1]) == "stream 'b': part category: ValueError: asked to fail"
            assert [(await stream.end())[-1].utterance.text for stream in streams] == ["good old", "good", "good old"]


async def test_an_input_that_kills_workers_is_given_up_and_its_neighbours_are_not():
    with Cluster(options=FAULTY) as cluster:
        spares = [cluster.start_worker("category") for _ in range(broker_client.MOST_DEATHS)]
        await cluster.joined(*spares, *cluster.workers.values())
        async with cluster.connect() as client:
            answers = await asyncio.gather(*map(client.clean, ["CRASH", *["fine"] * 20]), return_exceptions=True)
        assert "4 workers died on one input" in str(answers[0])
        assert answers[1:] == ["fine"] * 20


@contextmanager
def impatient_broker():
    broker, stop = Broker(Endpoint("tcp://127.0.0.1:*"), Router(PARTS, idle_seconds=0.2)), Event()
    thread = Thread(target=broker.run, args=[stop])
    thread.start()
    try:
        yield broker.address
    finally:
        stop.set()
        thread.join()


async def test_a_silent_stream_expires_and_then_goes_on_from_its_checkpoint(analyzer):
    with impatient_broker() as address, Cluster(parts=[]) as cluster:
        cluster.address = address
        await cluster.joined(*map(cluster.start_worker, PARTS))

        async def expired():
            return not any(worker.streams for worker in (await cluster.status()).workers)

        async with cluster.connect() as client:
            remote, local = client.stream(), analyzer.stream()
            calls = [
                (monologue(150), True),
                ("and a ticket to Hamburg", True),
                ("no to", False),
                ("no to Bremen", True),
            ]
            for call in calls:
                assert await remote.update(*call) == local.update(*call)
                await until(expired)
            assert await remote.end() == local.end()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"\xc1", "part speech"),
        (msgpack.packb({"words": 7}), "part speech: ValidationError"),
        (bytes(wire.LARGEST_INPUT + 1), "the limit is 4,194,304"),
    ],
    ids=["not msgpack", "wrong type", "oversized"],
)
async def test_a_bad_body_fails_with_a_typed_error_and_the_turn_goes_on(cluster, body, cause):
    async with broker_client.BrokerClient(cluster.endpoint) as client:
        turn = client.turn("raw")
        await turn.exchange(codec.pack(Hypotheses(words=["one"])))
        with pytest.raises(screen.StreamError, match=cause):
            await turn.exchange(body)
        answer = await turn.exchange(codec.pack(Hypotheses(words=["two"], end=True)), last=True)
    assert codec.unpack(answer, Framed).path.length == 2


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        ([b"\xc1"], "not msgpack"),
        ([b"", b"two", b"frames"], "malformed"),
        ([msgpack.packb([2, b"", {"kind": "pong"}])], "protocol version 2"),
        ([msgpack.packb([1, b"", {"kind": "inputs", "inputs": [[1]]}])], "malformed message: inputs"),
        ([wire.encode(wire.Hello(role="worker", part="parser"))], "no part 'parser'"),
    ],
)
async def test_the_broker_refuses_a_bad_message_and_serves_the_others(cluster, frames, cause):
    with zmq.Context() as context, context.socket(zmq.DEALER) as socket:
        cluster.endpoint.connect(socket, "worker" if "part" in cause else "client")
        socket.send_multipart(frames)
        assert cause in wire.decode(socket.recv())[1].reason
    async with cluster.connect() as client:
        assert await client.clean("um, fine") == "fine"


async def test_a_client_that_never_reads_gets_no_more_than_its_credit(analyzer, cluster):
    opening = wire.Opening("flood", analyzer.model.digest, [])
    inputs = [wire.Input(turn, 1, 0, codec.pack(Hypotheses(words=["hi"])), opening) for turn in range(1000)]
    with zmq.Context() as context, context.socket(zmq.DEALER) as socket:
        cluster.endpoint.connect(socket, "client")
        socket.send(wire.encode(wire.Hello(role="client"), b"token"))
        socket.send(wire.encode(wire.Inputs(inputs=inputs), b"token"))
        async with cluster.connect() as client:
            assert await client.clean("um, fine") == "fine"
        replies = []
        while len(replies) < len(inputs):
            replies += getattr(wire.decode(socket.recv())[1], "replies", [])
    assert sum(reply.outcome == "done" for reply in replies) == wire.MOST_INPUTS


def test_a_stuck_process_ends_itself():
    stuck = (
        "from screen_broker import watchdog; import re; watchdog.Watchdog(0.2).postpone(); re.match('(a+)+b', 'a' * 99)"
    )
    done = subprocess.run([sys.executable, "-c", stuck], capture_output=True, text=True, timeout=30)
    assert done.returncode == 1
    assert "Timeout" in done.stderr
