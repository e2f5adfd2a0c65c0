"""What an operator relies on: changing the model, the status, the log and the metrics."""

import asyncio
import json
import shutil
import signal
import socket
import subprocess
from urllib.request import urlopen

import pytest
from prometheus_client.parser import text_string_to_metric_families

from screen_broker import wire
from screen_broker.routing import Router
from tests.support.cluster import PARTS, Cluster, assert_one_line_error, run, until

REPAIR = "to Boston, uh, I mean to Denver"


async def said(stream, text):
    await stream.update(text, final=True)
    return (await stream.end())[-1].utterance.clean


async def test_new_turns_take_the_newest_model_and_the_status_tells_when_the_old_has_drained(timid_model):
    async def states_are(*wanted):
        async def reached():
            return tuple(model.state for model in (await cluster.status()).models) == wanted

        await until(reached)

    with Cluster() as cluster:
        await cluster.joined()
        async with cluster.connect(patience=60) as client:
            resting, talking = client.stream(), client.stream()
            assert await said(resting, REPAIR) == "to Denver"
            await talking.update("to Boston, uh,", final=True)
            new = [cluster.start_worker(part, "--model", timid_model) for part in PARTS[1:]]
            await cluster.joined(*new)
            await states_are("incomplete", "current")
            new.append(cluster.start_worker(PARTS[0], "--model", timid_model))
            await states_are("current", "draining")

            # A new broker knows which model is the newer, and of the turn that it has never seen.
            cluster.broker.kill()
            cluster.broker.wait()
            cluster.broker = cluster.start_broker()
            await cluster.joined(*new, *cluster.workers.values())
            await states_are("current", "draining")
            assert "Boston" in await client.clean(REPAIR)
            assert await said(talking, "I mean to Denver") == "to Denver"

            await states_are("current", "drained")
            assert "drained; open turns: 0" in run("status", "--address", cluster.address).stdout
            for worker in cluster.workers.values():
                worker.terminate()
            await states_are("current")
            assert "Boston" in await said(resting, REPAIR)


def test_restarting_a_worker_does_not_make_its_model_the_newest():
    router = Router(["a", "b"])
    for number, (part, model, uptime) in enumerate(
        [("a", "new", 5), ("b", "new", 5), ("a", "old", 9), ("b", "old", 0)]
    ):
        router.receive(b"%d" % number, b"", wire.Hello(role="worker", part=part, model=model, uptime=uptime), now=0)
    assert [(one.model, one.state) for one in router.status().models] == [("new", "current"), ("old", "drained")]


async def test_status_fails_while_the_graph_is_not_ready_and_a_health_check_does_not():
    with Cluster(parts=["speech"]) as cluster:
        await cluster.joined()
        done = run("status", "--json", "--address", cluster.address)
        assert (done.returncode, json.loads(done.stdout)["ready"]) == (1, False)
        checks = {part: run("status", "--check", part, "--address", cluster.address) for part in ("broker", *PARTS[:2])}
    assert {part: done.returncode for part, done in checks.items()} == {"broker": 0, "speech": 0, "category": 1}


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def scraped(port):
    with urlopen(f"http://127.0.0.1:{port}/metrics") as answer:
        families = text_string_to_metric_families(answer.read().decode())
    return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}


async def test_the_log_and_the_metrics_tell_what_happened_and_not_what_was_said(free_port, tmp_path):
    run("keys", tmp_path / "keys")
    run("keys", tmp_path / "foreign")
    shutil.copytree(tmp_path / "foreign", tmp_path / "unknown")
    shutil.copy(tmp_path / "keys/broker.key", tmp_path / "unknown")
    with Cluster(keys=tmp_path / "keys", broker_options=["--metrics", free_port], stderr=subprocess.PIPE) as cluster:
        await cluster.joined()
        intruders = [
            asyncio.to_thread(run, "status", "--address", cluster.address, "--keys", tmp_path / name)
            for name in ("foreign", "unknown")
        ]
        await asyncio.gather(*intruders)
        async with cluster.connect(patience=60) as client:
            stream = client.stream("Zanzibar")
            await stream.update("um, the the", final=True)
            for part, fault in (("category", signal.SIGKILL), ("subclause", signal.SIGTERM)):
                cluster.workers[part].send_signal(fault)
                cluster.workers[part].wait()
                cluster.start_worker(part)
            assert await said(stream, "Zanzibar ferry") == "the Zanzibar ferry"
            assert await client.clean("uh, yes") == "yes"

        async def all_counted():
            metrics = scraped(free_port)
            return metrics["screen_words_total",] == 7 and metrics

        metrics = await until(all_counted)
        cluster.broker.terminate()
        log = cluster.broker.stderr.read()

    assert (metrics["screen_deletions_total", "filler"], metrics["screen_deletions_total", "repetition"]) == (2, 1)
    assert (metrics["screen_turns_total",], metrics["screen_ready",], metrics["screen_queue", "speech"]) == (2, 1, 0)
    assert metrics["screen_recoveries_total",] >= 1
    assert metrics["screen_refusals_total", "key"] >= 2
    assert metrics["screen_latency_seconds_count", "case-frame"] >= 4
    for part, news in [*((part, "joined") for part in PARTS), ("category", "is lost"), ("subclause", "left")]:
        assert any(f"process {cluster.workers[part].pid}," in line and news in line for line in log.splitlines())
    assert "refused the unknown key" in log
    assert "refused a peer with no keys, or with those of another broker" in log
    assert "Zanzibar" not in log + str(metrics)


def test_a_refused_message_is_logged_without_its_content(caplog):
    with pytest.raises(wire.ProtocolError, match="Zanzibar") as refusal:
        wire.decode(wire.encode({"kind": "Zanzibar"}))
    Router(PARTS).refuse(b"peer", str(refusal.value))
    assert caplog.messages == ["refused a peer: malformed message"]


@pytest.mark.parametrize("command", ["up", "broker"])
def test_a_metrics_port_in_use_gets_one_line(command):
    with socket.create_server(("127.0.0.1", 0)) as server:
        done = run(command, "--address", "tcp://127.0.0.1:*", "--metrics", server.getsockname()[1])
    assert_one_line_error(done, "cannot serve the metrics", "in use")
