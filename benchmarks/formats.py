"""Times each reader and each writer by itself, and `analyze` on inputs that could make it slow. Needs GNU time."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import gc
import tempfile
from collections import deque
from pathlib import Path

import screen
from benchmarks.recordings import WORDS_AN_HOUR, WRITTEN_AS
from benchmarks.timing import best, process, seconds
from screen.cli.output import WRITERS
from screen.input.readers import reading
from screen.input.readers.captions.speech import Captions
from screen.output.writers.caption_rewriting import CaptionRewriter
from tests.support.cluster import COMMAND
from tests.support.speech import monologue

SIZES = (10, 10 * WORDS_AN_HOUR)
AWKWARD = {
    "text with no punctuation or pause": lambda words: " ".join(word.strip(",.?·-").lower() for word in words),
    "one phrase in a loop": lambda words: "thank you " * (len(words) // 2),
    "Whisper's JSON": WRITTEN_AS["whisper"],
    "one lattice, two words wide": WRITTEN_AS["slf"],
}


def saved(path, written_as, count):
    path.write_text(written_as(monologue(count)), "utf-8")
    return path


def report(name, small, large):
    print(f"| `{name}` | {small * 1000:.2f} ms | {large / SIZES[1] * 1e6:.1f} µs |", flush=True)


def readers(path):
    def time(name, count):
        saved(path, WRITTEN_AS[name], count)
        reader = name.split()[0]
        assert sum(turn.size for turn in reading.read(path, reader)) >= count
        return best(lambda: seconds(deque, reading.read(path, reader), 0))

    print(f"| reader | {SIZES[0]} words | a word of {SIZES[1]:,} |\n| --- | --- | --- |")
    for name in WRITTEN_AS:
        report(name, *(time(name, count) for count in SIZES))


def writers(path):
    def write(writer, utterances):
        deque(map(writer.write, utterances), 0)
        writer.finish()

    def rewriting(count):
        captions = Captions(WRITTEN_AS["srt"](monologue(count)).splitlines(True), "srt")
        utterances = list(screen.Analyzer().utterances(captions.turns()))
        return best(lambda: seconds(write, CaptionRewriter(captions), utterances))

    found = [list(screen.Analyzer().read(saved(path, WRITTEN_AS["whisper"], count))) for count in SIZES]
    print(f"\n| writer | {SIZES[0]} words | a word of {SIZES[1]:,} |\n| --- | --- | --- |")
    for name, writer in WRITERS.items():
        report(name, *(best(lambda w=writer, u=utterances: seconds(write, w(), u)) for utterances in found))
    report("srt from srt", *map(rewriting, SIZES))


def whole(path):
    print("\n| input | one hour | ten hours | peak memory |\n| --- | --- | --- | --- |")
    for name, written_as in AWKWARD.items():
        (short, _), (long, megabytes) = (
            process([*COMMAND, "analyze", saved(path, written_as, hours * WORDS_AN_HOUR)]) for hours in (1, 10)
        )
        print(f"| {name} | {short:.1f} s | {long:.1f} s | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # as the commands do
    with tempfile.TemporaryDirectory() as folder:
        for table in (readers, writers, whole):
            table(Path(folder) / "input")
