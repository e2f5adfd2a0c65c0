"""Requests whose slots are labelled: ATIS, and the Schema-Guided Dialogue corpus."""

import gzip
import json
import re
import tarfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from screen.training import mappings
from screen.training.mappings import BASIC_SEM_BY_ROLE, WORDS
from screen.training.sentences import Sentence, Token, keys, unlabelled
from screen_modules.spelling import spell

_SCORED_ROLES = {"loc-from", "loc-to", "time-at", "time-from", "time-to"}
_RELATIVE_TIMES = ("time_relative", "date_relative")


def read_atis(path: Path, split: str, parsed: Iterable[Sentence] = ()) -> Iterator[Sentence]:
    """ATIS with its slots, laid over the labels of the `parsed` sentence that has the same words."""
    by_text = {" ".join(token.text for token in sentence): sentence for sentence in parsed}
    with tarfile.open(path) as archive:
        members = [archive.extractfile(f"atis/{split}/seq.{side}") for side in ("in", "out")]
        texts, tags = (member.read().decode().splitlines() for member in members if member)
    for text, line in zip(texts, tags, strict=True):
        slots = [tag[2:] for tag in line.split()]
        roles = [
            mappings.ROLE_BY_ATIS_SLOT.get(slot) or mappings.ROLE_BY_ATIS_SLOT.get(slot.partition(".")[0])
            for slot in slots
        ]
        values = [None if slot.endswith(_RELATIVE_TIMES) else slot.rpartition(".")[2] or None for slot in slots]
        yield _with_slots(by_text.get(text) or unlabelled(text), roles, values)


def read_sgd(path: Path) -> Iterator[Sentence]:
    """Each distinct user turn, cut into sentences."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        turns = {turn["text"]: turn["slots"] for turn in map(json.loads, lines)}
    for text, spans in turns.items():
        slots = [
            next((span["slot"] for span in spans if span["start"] < word.end() and word.start() < span["end"]), "")
            for word in re.finditer(r"\S+", text)
        ]
        roles = [mappings.ROLE_BY_SGD_SLOT.get(slot) for slot in slots]
        yield from _sentences(_with_slots(unlabelled(text), roles, [slot or None for slot in slots]))


def _sentences(turn: Sentence) -> Iterator[Sentence]:
    start = 0
    for end, token in enumerate(turn, 1):
        inside_value = end < len(turn) and token.value and turn[end].value == token.value
        if end == len(turn) or (token.text[-1] in ".?!" and not inside_value):
            yield turn[start:end]
            start = end


def _with_slots(sentence: Sentence, roles: list[str | None], values: list[str | None]) -> Sentence:
    labelled = [_outside_slots(token)._replace(value=value) for token, value in zip(sentence, values, strict=True)]
    words = keys(sentence)
    free_from = 0
    for role, group in groupby(range(len(roles)), roles.__getitem__):
        if role is None:
            continue
        span = list(group)
        start = span[0]
        while start > free_from and start > span[0] - 3 and words[start - 1] in WORDS["lead-in"]:
            start -= 1
        free_from = span[-1] + 1
        kind = BASIC_SEM_BY_ROLE.get(role)
        if kind and role.endswith("-at"):
            role = mappings.role_by_preposition(words[start], kind) or role
            # "a table for Oakland" names no destination.
            role = "loc-at" if (role, words[start]) == ("loc-to", "for") else role
        for index in range(start, free_from):
            labelled[index] = labelled[index]._replace(role=role, slot_start=index == start)
            if index in span and words[index] not in WORDS["lead-in"]:
                labelled[index] = labelled[index]._replace(basic_sem=kind)
    return _joined_at_of(labelled)


def _outside_slots(token: Token) -> Token:
    """Where a corpus labels places and times, a word that it leaves out is neither."""
    if token.role is None and spell(token.text).key in ("here", "there", "now", "then"):
        return token
    return token._replace(role="outside-slots", slot_start=None) if token.role in (None, *_SCORED_ROLES) else token


def _joined_at_of(sentence: Sentence) -> Sentence:
    """ATIS labels "the tenth" and "of May" apart, but they are one slot."""
    for index in range(1, len(sentence)):
        if sentence[index].text == "of" and sentence[index].role == sentence[index - 1].role in _SCORED_ROLES:
            sentence[index] = sentence[index]._replace(slot_start=False)
    return sentence
