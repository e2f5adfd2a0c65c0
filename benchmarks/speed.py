"""Times the library and the command on one core, beside spaCy's small English model.

Needs spacy and en_core_web_sm. TEXT has one utterance a line, or is a labelled set in JSON lines.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

import json
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path
from statistics import quantiles

import click
import spacy

import screen

ROUNDS = 3


def best(measure):
    return min(measure() for _ in range(ROUNDS))


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def percentiles(durations):
    cuts = quantiles(durations, n=100)
    return cuts[49] * 1000, cuts[98] * 1000


def our_pushes(analyzer, lines):
    stream, durations = analyzer.stream(), []
    for line in lines:
        durations += [seconds(lambda word=word: stream.push(word)) for word in line.split()]
        stream.end()
    return percentiles(durations)


def spacy_pushes(nlp, lines):
    """spaCy cannot go on from a prefix, so it reads the utterance so far at every word."""
    prefixes = [" ".join(words[:end]) for words in map(str.split, lines) for end in range(1, len(words) + 1)]
    return percentiles([seconds(lambda prefix=prefix: nlp(prefix)) for prefix in prefixes])


def command_seconds(text, *options):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "input.txt").write_text(text, "utf-8")
        command = [sys.executable, "-m", "screen", "analyze", path, "--to", "jsonl", *options]
        return best(lambda: seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)))


@click.command(help=__doc__)
@click.argument("text", type=Path)
def main(text):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    lines = [
        json.loads(line)["text"] if line.startswith("{") else line for line in text.read_text("utf-8").splitlines()
    ]
    words = " ".join(lines).split()
    analyzer, nlp = screen.Analyzer(), spacy.load("en_core_web_sm")
    print(f"{len(words):,} words in {len(lines):,} lines; the best of {ROUNDS} rounds")

    ours, theirs = best(lambda: our_pushes(analyzer, lines[:500])), best(lambda: spacy_pushes(nlp, lines[:500]))
    print(f"pushed word: median {ours[0]:.3f} ms, 99th percentile {ours[1]:.3f} ms")
    print(f"  spaCy: {theirs[0]:.3f} ms and {theirs[1]:.3f} ms, {theirs[0] / ours[0]:.1f} times ours")
    stream = analyzer.stream()
    durations = [seconds(lambda word=word: stream.push(word)) for word in words[:20_000]]
    print(
        f"  in one unbroken turn: first {percentiles(durations[:2000])[0]:.3f} ms, "
        f"last {percentiles(durations[-2000:])[0]:.3f} ms"
    )

    spacy_rate = len(words) / best(lambda: seconds(lambda: deque(nlp.pipe(lines), 0)))
    print(f"spaCy's pipe, not counting its start: {spacy_rate:,.0f} words/s")
    durations = {
        "Analyzer.pipe, short lines": best(lambda: seconds(lambda: deque(analyzer.pipe(lines), 0))),
        "analyze, whole process, short lines": command_seconds("\n".join(lines), "--from", "lines"),
        "analyze, whole process, one long transcript": command_seconds(" ".join(words)),
    }
    for name, duration in durations.items():
        print(f"{name}: {len(words) / duration:,.0f} words/s, {len(words) / duration / spacy_rate:.1f} times spaCy")
    print(f"analyze, start to first result: {command_seconds('hello'):.2f} s")


if __name__ == "__main__":
    main()
