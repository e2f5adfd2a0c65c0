"""Repairs and utterance boundaries in whole sides of Switchboard's calls, with word times and no boundaries given."""

import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from screen.analyzer import Analyzer
from screen.evaluation.measures import Figures, f1
from screen.input.turns import Turn
from screen_modules.categories import Boundary, Reason

# The corpus writes "dont" for "don't". Its tags, such as VBPRB for a verb and an adverb, tell where that happened.
_CLITIC_BY_TAG = {r"(VB\w?|MD)RB": "t", r".+(BES|HVS|POS|VBZ)|VBPRP": "s", r".+(VBP?|MD|VBD)": "m|re|ve|ll|d"}


class TaggedWord(NamedTuple):
    text: str
    start: float
    end: float
    tags: str


def read_sides(path: Path, part: str = "test") -> list[list[TaggedWord]]:
    """`part` is "test" or "heldout"."""
    with tarfile.open(path) as archive:
        member = next(one for one in archive if one.name.endswith(f"swbd_disf_{part}_partial_data_timings.csv"))
        file = archive.extractfile(member)
        sides = file.read().decode().split("Speaker:")[1:] if file else []
    return [list(_words(side)) for side in sides]


def _words(side: str) -> Iterator[TaggedWord]:
    for _, start, end, word, tag, tags in (line.split("\t") for line in side.splitlines() if "\t" in line):
        text = word.replace("$unc$", "")
        for pattern, clitic in _CLITIC_BY_TAG.items():
            if re.fullmatch(pattern, tag):
                text = re.sub(f"(?<=[a-z])({clitic})$", r"'\1", text)
                break
        if text.strip() and not text.startswith("<"):
            yield TaggedWord(text.strip(), float(start), float(end), tags)


def score_sides(analyzer: Analyzer, sides: list[list[TaggedWord]]) -> Figures:
    turns = [Turn([word.text for word in side], [(word.start, word.end, None) for word in side]) for side in sides]
    errors: list[list[Reason | None]] = [[] for _ in sides]
    boundaries: list[list[Boundary]] = [[] for _ in sides]
    for index, answer in analyzer.pipeline.answers(turns):
        errors[index][answer.corrections.start :] = answer.corrections.errors
        boundaries[index][answer.clauses.start :] = answer.clauses.boundaries
    edits, openings = [], []
    for side in zip(sides, errors, boundaries, strict=True):
        opens, is_first = False, True
        for word, error, boundary in zip(*side, strict=True):
            if "<e/>" not in word.tags:
                edits.append(("<rm" in word.tags, bool(error)))
            # Only kept words open anything, so a slash unit's start passes on to its first kept word.
            opens = opens or "<tc/>" in word.tags or "<tt/>" in word.tags
            if not error:
                openings += [] if is_first else [(opens, boundary == "utterance")]
                opens = is_first = False
    return {"turns": len(sides), "words": sum(map(len, sides))} | f1("edits", edits) | f1("slash_units", openings)
