"""Times the library, the command and the graph beside spaCy and MiniLM, with one thread each.

Needs spacy with en_core_web_sm, onnxruntime, tokenizers below 1, huggingface-hub and GNU time. TEXT has one utterance a
line, or is a labelled set in JSON lines.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")

import compileall
import subprocess
import sys
import tempfile
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import click
import numpy as np
import onnxruntime
import spacy
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import screen
import screen_broker
import screen_modules
from benchmarks.timing import ROUNDS, best_in_turns, percentiles, process, read_lines, seconds

ANALYZE = [sys.executable, "-m", "screen", "analyze", "--to", "jsonl"]
SPACY = [sys.executable, "-c", "import spacy; spacy.load('en_core_web_sm')('hello')"]
BUSY = [sys.executable, "-c", "import screen; [*screen.Analyzer().pipe(['a table for two, no, three'] * 8000)]"]


def minilm():
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    encoder = onnxruntime.InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), options)
    tokenizer = Tokenizer.from_file(hf_hub_download("Xenova/all-MiniLM-L6-v2", "tokenizer.json"))
    tokenizer.no_padding()

    def encode(text):
        ids = np.array([tokenizer.encode(text).ids])
        return encoder.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})

    return encode


def our_pushes(analyzer, lines):
    stream, durations = analyzer.stream(), []
    for line in lines:
        durations += [seconds(stream.push, word) for word in line.split()]
        stream.end()
    return percentiles(durations)


def their_pushes(peer, lines):
    """A peer cannot go on from a prefix, so it reads the utterance so far at every word."""
    prefixes = [" ".join(words[:end]) for words in map(str.split, lines) for end in range(1, len(words) + 1)]
    return percentiles([seconds(peer, prefix) for prefix in prefixes])


def aging(analyzer, words):
    """The same words at the start of a turn and after 100,000 others, in turns, so that the machine's drift cancels."""
    young, old = analyzer.stream(), analyzer.stream()
    young.update(words[:100], final=True)
    old.update(list(islice(cycle(words), 99_900)) + words[:100], final=True)
    durations = [(seconds(young.push, word), seconds(old.push, word)) for word in words[100:1100]]
    return [percentiles(one)[0] for one in zip(*durations, strict=True)]


def on_one_core(lines, folder):
    words, analyzer, nlp, encoder = " ".join(lines).split(), screen.Analyzer(), spacy.load("en_core_web_sm"), minilm()
    print(f"{len(words):,} words in {len(lines):,} lines; the best of {ROUNDS} rounds")
    pushes = best_in_turns(
        SCREEN=lambda: our_pushes(analyzer, lines[:200]),
        spaCy=lambda: their_pushes(nlp, lines[:200]),
        MiniLM=lambda: their_pushes(encoder, lines[:200]),
    )
    for name, (median, slowest) in pushes.items():
        ratio = median / pushes["SCREEN"][0]
        print(f"pushed word, {name}: median {median:.3f} ms, {ratio:.1f} times ours; 99th percentile {slowest:.2f} ms")
    print("from word 100 of a turn: {:.3f} ms; from word 100,000: {:.3f} ms".format(*aging(analyzer, words)))

    (short := folder / "short.txt").write_text("\n".join(lines), "utf-8")
    (long := folder / "long.txt").write_text(" ".join(words), "utf-8")
    files = best_in_turns(
        **{
            "spaCy's pipe, not counting its start": lambda: seconds(deque, nlp.pipe(lines), 0),
            "our pipe, not counting its start": lambda: seconds(deque, analyzer.pipe(lines), 0),
            "analyze, whole process, short lines": lambda: process([*ANALYZE, short, "--from", "lines"])[0],
            "analyze, whole process, one long transcript": lambda: process([*ANALYZE, long])[0],
        }
    )
    for name, taken in files.items():
        print(f"{name}: {len(words) / taken:,.0f} words/s, {next(iter(files.values())) / taken:.1f} times spaCy")
    starts = best_in_turns(SCREEN=lambda: process([*ANALYZE, "--text", "hello"]), spaCy=lambda: process(SPACY))
    for name, (taken, megabytes) in starts.items():
        print(f"start to first result, {name}: {taken:.2f} s, {megabytes:.0f} MB")


def worth_of_two_cores():
    """A virtual machine's cores may be two threads of one."""

    def run(count):
        with ThreadPoolExecutor() as threads:
            return seconds(lambda: list(threads.map(process, [BUSY] * count)))

    times = best_in_turns(one=lambda: run(1), two=lambda: run(2))
    print(f"two processes do {2 * times['one'] / times['two']:.2f} times the work of one")


@click.command(help=__doc__)
@click.argument("text", type=Path)
def main(text):
    lines = read_lines(text)
    # pip does this for an installed package, such as spaCy.
    for package in (screen, screen_broker, screen_modules):
        compileall.compile_dir(package.__path__[0], quiet=1)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    with tempfile.TemporaryDirectory() as folder:
        on_one_core(lines, Path(folder))
    os.sched_setaffinity(0, cores)
    worth_of_two_cores()
    # In a process of its own, whose collector need not walk through spaCy.
    sys.stdout.flush()
    subprocess.run([sys.executable, "-m", "benchmarks.graph", text], check=True)


if __name__ == "__main__":
    main()
