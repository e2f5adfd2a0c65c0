"""Disfl-QA: questions with a correction or a restart, each beside its fluent form."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from screen.training.mappings import WORDS
from screen.training.sentences import Sentence, keys, unlabelled
from screen_modules.spelling import spell

_WEAK_EDITING_WORDS = {"that", "i", "make", "like", "well"}


def read_pairs(path: Path) -> list[tuple[Sentence, Sentence]]:
    """Each disfluent question and its fluent form."""
    questions = json.loads(gzip.decompress(path.read_bytes())).values()
    return [(unlabelled(question["disfluent"]), unlabelled(question["original"])) for question in questions]


def repairs(pairs: list[tuple[Sentence, Sentence]]) -> Iterator[Sentence]:
    """The disfluent questions that become fluent by losing one stretch of words, with that stretch marked."""
    for disfluent, fluent in pairs:
        said, meant = keys(disfluent), keys(fluent)
        extra = len(said) - len(meant)
        # The earliest cut, because it is the first try that a speaker takes back.
        start = next((cut for cut in range(len(meant)) if said[:cut] + said[cut + extra :] == meant), None)
        if extra <= 0 or start is None:
            continue
        end = editing = start + extra
        while editing > start and (said[editing - 1] in WORDS["editing"] or said[editing - 1] in ("tell", "me")):
            editing -= 1
        while (
            editing < end
            and said[editing] in _WEAK_EDITING_WORDS
            and said[editing + 1] not in ("mean", "meant", "that")
        ):
            editing += 1
        for index in range(start, end):
            token = disfluent[index]
            edit = (
                "noise" if spell(token.text).noise == "filler" else "editing-term" if index >= editing else "reparandum"
            )
            disfluent[index] = token._replace(edit=edit)
        yield disfluent
