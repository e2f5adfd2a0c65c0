"""Measures the worker graph on this machine: latency, load, the broker's ceiling, and memory. Linux only."""

import asyncio
import gc
import os
import time
from pathlib import Path
from random import Random

import click

import screen
from benchmarks.timing import percentiles, read_lines
from screen.graph import codec
from screen.input.turns import Turn
from screen_broker.client import BrokerClient
from screen_broker.link import status
from screen_broker.security import Endpoint
from screen_modules.messages import Hypotheses
from tests.support.cluster import Cluster, children, graph_up
from tests.support.speech import monologue

LOADS = {
    "one stream": (1, 0, 4),
    "100 streams at 3 words/s": (100, 1 / 3, 8),
    "1,000 streams at 3 words/s": (1000, 1 / 3, 20),
    "1,000 streams, as fast as they are answered": (1000, 0, 8),
}
"""The number of streams, the seconds from one word to the next, and the seconds of the run."""


def cpu_seconds(*pids):
    stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(fields[11]) + int(fields[12]) for fields in stats) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


async def speak(client, lines, seed, stop, pause, latencies):
    random, stream = Random(seed), client.stream(f"call-{seed}")
    due = time.monotonic() + random.random() * pause
    while True:
        for word in random.choice(lines).split():
            if pause:
                await asyncio.sleep(due - time.monotonic())
            if (began := time.monotonic()) > stop:
                await stream.end()
                return
            await stream.push(word)
            latencies.append(time.monotonic() - began)
            due += pause
        await stream.end()


async def load(endpoint, broker, lines, name):
    (streams, pause, seconds), latencies = LOADS[name], []
    async with screen.connect(endpoint.address, keys=endpoint.keys) as client:
        stop, spent = time.monotonic() + seconds, cpu_seconds(broker)
        await asyncio.gather(*(speak(client, lines, seed, stop, pause, latencies) for seed in range(streams)))
        elapsed, spent = time.monotonic() - stop + seconds, cpu_seconds(broker) - spent
    median, slowest = percentiles(latencies)
    print(
        f"  {name}: {len(latencies) / elapsed:,.0f} words/s, "
        f"median {median:.2f} ms, 99th percentile {slowest:.1f} ms; "
        f"{len(latencies) / spent:,.0f} words for each second of the broker's CPU"
    )


async def floor(endpoint):
    async with BrokerClient(endpoint) as client:
        turn, body, durations = client.turn("floor"), codec.pack(Hypotheses(words=["word"])), []
        for _ in range(3000):
            began = time.perf_counter()
            await turn.exchange(body)
            durations.append(time.perf_counter() - began)
    median, slowest = percentiles(durations)
    print(f"  the floor, five parts that do nothing: median {median:.2f} ms, 99th percentile {slowest:.1f} ms")


async def speed(endpoint, up, lines):
    workers = {worker.pid for worker in (await status(endpoint)).workers}
    (broker,) = children(up) - workers
    for name in LOADS:
        await load(endpoint, broker, lines, name)
    spent = cpu_seconds(up.pid, broker, *workers)
    await asyncio.sleep(20)
    print(f"  idle, with `up` itself: {(cpu_seconds(up.pid, broker, *workers) - spent) / 20:.2%} of a core")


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


def with_and_without_keys(lines):
    gc.set_threshold(100_000)  # as the commands do
    # The graph must set its own number of threads.
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    for keys, options in ((False, ["--no-keys"]), (None, [])):
        print("With --no-keys" if options else "With CURVE, as by default")
        with graph_up(*options, env=environment) as (up, address):
            asyncio.run(speed(Endpoint(address, keys), up, lines))
        options += ["--graph", "benchmarks.floor:GRAPH"]
        with graph_up(*options, env={**environment, "PYTHONPATH": "."}) as (_, address):
            asyncio.run(floor(Endpoint(address, keys)))


@click.command(help=f"{__doc__} With TEXT, its speed on those lines; without, its memory.")
@click.argument("text", type=Path, required=False)
def main(text):
    if text:
        with_and_without_keys(read_lines(text))
    else:
        asyncio.run(memory())


if __name__ == "__main__":
    main()
