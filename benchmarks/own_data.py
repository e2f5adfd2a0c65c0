"""What 200 corrected utterances gain, with the corpora's own labels in DATA standing in for a person's corrections."""

import csv
import gzip
import io
import json
import re
import subprocess
import sys
import tempfile
import time
from itertools import groupby
from pathlib import Path
from random import Random

import click

import screen
from screen.corpora import swda
from screen.corpora.held_out import checksum
from screen.corpora.sentences import is_fluent, unlabelled
from screen.evaluation.sets import Row, read_set, score_set

COUNT = 200
# A media service's own convention: who made a film is its agent, and its genre the manner.
ROLE_BY_SLOT = {"director": "agent", "actors": "agent", "starring": "agent", "artist": "agent", "genre": "manner"}


def command(*arguments, stdin=None):
    done = subprocess.run(
        [sys.executable, "-m", "screen", *map(str, arguments)], input=stdin, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def conversations(data):
    """Telephone talk is a new domain. Half of the corrected utterances hold a repair."""

    def row(sentence):
        labels = [{"kept": "kept", "reparandum": "edited"}.get(token.edit, "unscored") for token in sentence]
        return Row(text=" ".join(token.text.lower().rstrip(",.?!") or token.text for token in sentence), labels=labels)

    said = list(swda.read_repairs(data / "swda.zip", range(2100)))
    Random(1).shuffle(said)
    chosen = [one for fluent in (True, False) for one in [s for s in said if is_fluent(s) == fluent][: COUNT // 2]]
    return list(map(row, chosen)), list(map(row, swda.read_repairs(data / "swda.zip", swda.TEST)))


def media_requests(data):
    rows = {}
    with gzip.open(data / "sgd/dev.jsonl.gz", "rt") as lines:
        for turn in map(json.loads, lines):
            if spans := [span for span in turn["slots"] if span["slot"] in ROLE_BY_SLOT]:
                roles = [
                    next(
                        (ROLE_BY_SLOT[s["slot"]] for s in spans if s["start"] < word.end() and word.start() < s["end"]),
                        None,
                    )
                    for word in re.finditer(r"\S+", turn["text"])
                ]
                rows[checksum(unlabelled(turn["text"]))] = Row(
                    text=turn["text"], roles=[role or "unscored" for role in roles]
                )
    shuffled = Random(1).sample(list(rows.values()), len(rows))
    return shuffled[:COUNT], shuffled[COUNT:]


def corrected(model, rows):
    """The table that `analyze` writes, put right."""
    table = command(
        "analyze", "-", "--from", "lines", "--to", "tsv", "--model", model, stdin="\n".join(row.text for row in rows)
    )
    reader, out = csv.DictReader(io.StringIO(table), dialect="excel-tab"), io.StringIO()
    writer = csv.DictWriter(out, reader.fieldnames, dialect="excel-tab")
    writer.writeheader()
    for row, (_, words) in zip(rows, groupby(reader, lambda word: word["utterance"]), strict=True):
        for word, label in zip(words, row.labels or row.roles, strict=True):
            if label != "unscored":
                word |= {"kept": label != "edited"} if row.labels else {"kept": True, "role": label}
            writer.writerow(word)
    return out.getvalue()


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("others", nargs=-1, type=Path)
def main(data, others):
    model = "open"
    for own, test in (conversations(data), media_requests(data)):
        with tempfile.TemporaryDirectory() as name:
            folder, began = Path(name), time.monotonic()
            (folder / "own.tsv").write_text(corrected(model, own), newline="")
            command("train", folder / "own.tsv", "--from-model", model, "--out", folder / "own.npz")
            print(f"{model}: trained in {time.monotonic() - began:.0f} s")
            analyzers = screen.Analyzer(model), screen.Analyzer(folder / "own.npz")
        for title, rows in {
            f"{len(test)} others of the new domain": test,
            **{path.stem: read_set(path) for path in others},
        }.items():
            print(
                f"  {title}:",
                " -> ".join(f"{[*score_set(one, rows).values()][-1]:.3f}" for one in analyzers),
                flush=True,
            )


if __name__ == "__main__":
    main()
