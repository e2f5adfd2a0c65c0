"""Measures the worker graph on this machine: latency, load, the broker's ceiling, and memory. Linux only."""

import asyncio
import os
import tempfile
import time
from pathlib import Path
from random import Random

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import click

from benchmarks import floor as idle
from benchmarks.timing import percentiles
from screen.graph import codec
from screen.turns import Turn
from screen_broker.client import Client
from screen_broker.security import make_keys
from screen_modules.messages import Hypotheses
from tests.support.cluster import Cluster
from tests.support.speech import SENTENCES, monologue


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


async def speak(client, seed, seconds, pause, latencies):
    random, stream = Random(seed), client.stream(f"call-{seed}")
    due = time.monotonic() + random.random() * pause
    stop = due + seconds
    while time.monotonic() < stop:
        for word in random.choice(SENTENCES).split():
            await asyncio.sleep(due - time.monotonic())
            began = time.monotonic()
            await stream.push(word)
            latencies.append(time.monotonic() - began)
            due += pause
        await stream.end()


async def load(cluster, name, streams, pause, seconds=8):
    latencies = []
    async with cluster.connect() as client:
        began, spent = time.monotonic(), cpu_seconds(cluster.broker)
        await asyncio.gather(*(speak(client, seed, seconds, pause, latencies) for seed in range(streams)))
        elapsed, spent = time.monotonic() - began, cpu_seconds(cluster.broker) - spent
    median, slowest = percentiles(latencies)
    print(
        f"{name}: {len(latencies) / elapsed:,.0f} words/s, "
        f"median {median:.1f} ms, 99th percentile {slowest:.1f} ms; "
        f"{len(latencies) / spent:,.0f} words for each second of the broker's CPU"
    )


async def floor(keys):
    with Cluster([part.name for part in idle.GRAPH], keys, ["--graph", "benchmarks.floor:GRAPH"]) as cluster:
        await cluster.joined()
        async with Client(cluster.endpoint) as client:
            turn, body, durations = client.turn("floor", None), codec.pack(Hypotheses(words=["word"])), []
            for _ in range(1000):
                began = time.perf_counter()
                await turn.exchange(body)
                durations.append(time.perf_counter() - began)
    print(
        "  the floor, five parts that do nothing: median {:.1f} ms, 99th percentile {:.1f} ms".format(
            *percentiles(durations)
        )
    )


async def speed(keys):
    with Cluster(keys=keys) as cluster:
        await cluster.joined()
        print("With CURVE" if keys else "On loopback, without keys")
        await load(cluster, "  one stream, flat out", 1, 0, seconds=4)
        await load(cluster, "  100 streams at 3 words/s", 100, 1 / 3)
        await load(cluster, "  1,000 streams at 3 words/s", 1000, 1 / 3)
        await load(cluster, "  1,000 streams, flat out", 1000, 0)
        processes = [cluster.broker, *cluster.workers.values()]
        spent = sum(map(cpu_seconds, processes))
        await asyncio.sleep(10)
        print(f"  idle: {(sum(map(cpu_seconds, processes)) - spent) / 10:.1%} of a core")


async def memory():
    with Cluster() as cluster:
        await cluster.joined()

        def report(when):
            workers = sum(megabytes(worker.pid) for worker in cluster.workers.values())
            print(
                f"  {when}: client {megabytes(os.getpid()):.0f} MB, "
                f"broker {megabytes(cluster.broker.pid):.0f} MB, workers {workers:.0f} MB"
            )

        async with cluster.connect() as client:
            print("One unbroken turn")
            stream = client.stream()
            for hundreds in range(1, 10_001):
                await stream.update(monologue(100, hundreds), final=True)
                if hundreds in (1000, 5000, 10_000):
                    report(f"after {hundreds * 100:,} words")
            print("Short streams")
            turns = (Turn(monologue(6, number), stream=f"call-{number}") for number in range(100_000))
            done = 0
            async for _ in client.utterances(turns):
                if (done := done + 1) in (10_000, 50_000, 100_000):
                    report(f"after {done:,} streams")


def with_and_without_keys():
    with tempfile.TemporaryDirectory() as folder:
        make_keys(Path(folder))
        for keys in (None, Path(folder)):
            asyncio.run(speed(keys))
            asyncio.run(floor(keys))


@click.command(help=__doc__)
@click.argument("what", type=click.Choice(["speed", "memory"]))
def main(what):
    if what == "memory":
        asyncio.run(memory())
    else:
        with_and_without_keys()


if __name__ == "__main__":
    main()
