"""What the benchmarks measure with. Linux only."""

import os
import subprocess
import time
from pathlib import Path
from statistics import quantiles

ROUNDS = 3


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def best(measure):
    return min(measure() for _ in range(ROUNDS))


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
