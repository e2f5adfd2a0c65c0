"""What the benchmarks measure with. Linux only."""

import json
import os
import subprocess
import time
from pathlib import Path
from statistics import quantiles

ROUNDS = 3


def read_lines(path):
    """One utterance a line, or a labelled set in JSON lines."""
    lines = path.read_text("utf-8").splitlines()
    return [json.loads(line)["text"] if line.startswith("{") else line for line in lines if line.strip()]


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def best(measure):
    return min(measure() for _ in range(ROUNDS))


def best_in_turns(**measures):
    """Each round takes every measure once, so that a busy spell of the machine favours none."""
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(ROUNDS)]
    return {name: min(one[name] for one in rounds) for name in measures}


def percentiles(durations):
    """The median and the 99th percentile, in milliseconds."""
    cuts = quantiles(durations, n=100)
    return cuts[49] * 1000, cuts[98] * 1000


def process(command, stdin=os.devnull):
    """The seconds and the peak megabytes of a whole process."""
    with Path(stdin).open("rb") as given:
        # A child's own peak would count the memory of the process that it was forked from.
        timed = ["time", "--format", "%M", *map(str, command)]
        began = time.perf_counter()
        done = subprocess.run(timed, stdin=given, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - began, int(done.stderr.split()[-1]) / 1000
