"""Times the library, the command and the graph beside spaCy and MiniLM, with one thread each.

Needs spacy with en_core_web_sm, onnxruntime, tokenizers, huggingface-hub and GNU time. TEXT has one utterance a line,
or is a labelled set in JSON lines.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")

import json
import sys
import tempfile
from collections import deque
from itertools import cycle, islice
from pathlib import Path

import click
import numpy as np
import onnxruntime
import spacy
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import screen
from benchmarks import graph
from benchmarks.timing import ROUNDS, best, percentiles, process, seconds

ANALYZE = [sys.executable, "-m", "screen", "analyze", "--to", "jsonl"]
SPACY = [sys.executable, "-c", "import spacy; spacy.load('en_core_web_sm')('hello')"]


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


def words_a_second(text, *options):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "input.txt").write_text(text, "utf-8")
        return len(text.split()) / best(lambda: process([*ANALYZE, path, *options])[0])


def on_one_core(lines):
    words, analyzer, nlp = " ".join(lines).split(), screen.Analyzer(), spacy.load("en_core_web_sm")
    print(f"{len(words):,} words in {len(lines):,} lines; the best of {ROUNDS} rounds")
    ours = best(lambda: our_pushes(analyzer, lines[:200]))
    print(f"pushed word: median {ours[0]:.2f} ms, 99th percentile {ours[1]:.2f} ms")
    for name, peer in {"spaCy": nlp, "MiniLM": minilm()}.items():
        theirs = best(lambda peer=peer: their_pushes(peer, lines[:200]))
        print(f"  {name}: {theirs[0]:.2f} ms and {theirs[1]:.2f} ms, {theirs[0] / ours[0]:.1f} times ours")
    print("  from word 100 of a turn: {:.2f} ms; from word 100,000: {:.2f} ms".format(*aging(analyzer, words)))

    spacy_rate = len(words) / best(lambda: seconds(deque, nlp.pipe(lines), 0))
    print(f"spaCy's pipe, not counting its start: {spacy_rate:,.0f} words/s")
    rates = {
        "short lines": words_a_second("\n".join(lines), "--from", "lines"),
        "one long transcript": words_a_second(" ".join(words)),
    }
    for name, rate in rates.items():
        print(f"analyze, whole process, {name}: {rate:,.0f} words/s, {rate / spacy_rate:.1f} times spaCy")
    for name, command in {"SCREEN": [*ANALYZE, "--text", "hello"], "spaCy": SPACY}.items():
        print("start to first result, {}: {:.2f} s, {:.0f} MB".format(name, *best(lambda c=command: process(c))))


@click.command(help=__doc__)
@click.argument("text", type=Path)
def main(text):
    lines = [
        json.loads(line)["text"] if line.startswith("{") else line for line in text.read_text("utf-8").splitlines()
    ]
    graph.with_and_without_keys()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    on_one_core(lines)


if __name__ == "__main__":
    main()
