"""Disfl-QA: questions with a correction or a restart, each beside its fluent form."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from screen.corpora.pairs import aligned, cuts
from screen.corpora.sentences import Sentence, unlabelled


def read_pairs(path: Path) -> list[tuple[Sentence, Sentence]]:
    """Each disfluent question and its fluent form."""
    questions = json.loads(gzip.decompress(path.read_bytes())).values()
    return [(unlabelled(question["disfluent"]), unlabelled(question["original"])) for question in questions]


def repairs(pairs: list[tuple[Sentence, Sentence]]) -> Iterator[Sentence]:
    """The questions that become fluent by losing one stretch of words. A second is mostly the writer's rewording."""
    for disfluent, fluent in pairs:
        if (sentence := aligned(disfluent, fluent)) and cuts(sentence) == 1:
            yield sentence
