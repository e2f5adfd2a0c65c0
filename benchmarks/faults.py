"""Breaks the graph at random under many streams, and compares every event with an undisturbed run's."""

import asyncio
import os
from collections import defaultdict
from random import Random
from statistics import median

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import click

import screen
from tests.support.chaos import FAULTS, Chaos
from tests.support.cluster import Cluster


def trial(faults, streams, seed):
    with Cluster() as cluster:
        chaos = Chaos(cluster, streams, words_per_second=3, seed=seed)
        asyncio.run(chaos.run(faults))
    analyzer = screen.Analyzer()
    differing = sum(history != chaos.undisturbed(analyzer, number) for number, history in enumerate(chaos.histories))
    calls = sum(map(len, chaos.histories))
    print(
        f"{len(faults) - faults.count('wait')} faults, {streams} streams, "
        f"{calls:,} calls: {differing} streams differ from an undisturbed run"
    )
    by_fault = defaultdict(list)
    for fault, seconds in chaos.recoveries:
        by_fault[fault].append(seconds)
    by_fault.pop("wait", None)
    for fault, times in by_fault.items():
        print(
            f"  {fault} ({len(times)}): "
            f"every stream answered again after {median(times):.2f} s, at most {max(times):.2f} s"
        )
    return differing


@click.command(help=__doc__)
@click.option("--faults", default=200)
@click.option("--seed", default=1)
def main(faults, seed):
    differing = trial(Random(seed).choices(FAULTS, [4, 2, 2, 1, 1], k=faults), 100, seed)
    differing += trial(["wait", "kill broker", "wait", "kill broker"], 1000, seed)
    raise SystemExit(bool(differing))


if __name__ == "__main__":
    main()
