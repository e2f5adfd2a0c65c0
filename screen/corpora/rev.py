"""Rev's earnings calls and podcasts: verbatim transcripts, a few of them beside an edited one."""

import csv
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from screen.corpora.archives import members
from screen.corpora.sentences import Sentence, heard_in_talk, keys, sentences_of

EVALUATION_RECORDINGS = {"4", "10", "14", "20", "21", "26", "27", "4469088", "4474506", "4482383"}

_LONGEST_REPARANDUM = 10
_TWO_WORD_MARKERS = {("you", "know"), ("i", "mean"), ("kind", "of"), ("sort", "of"), ("i", "guess")}
_DISPENSABLE = set("and but so well like oh okay yeah yes right just actually basically mm-hmm uh-huh".split())
"""An editor drops these and the markers though nothing replaces them, so their absence tells of no repair."""


def read(archive: Path) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences whose repairs an edited transcript shows, and the others."""
    files = members(archive, r"nlp_references/[^/]+\.nlp$")
    edited = {Path(name).stem: content for name, content in files.items() if "nonverbatim" in name}
    verbatim = {Path(name).stem: content for name, content in files.items() if "nonverbatim" not in name}
    marked: list[Sentence] = []
    unmarked: list[Sentence] = []
    for recording, content in verbatim.items():
        if recording in EVALUATION_RECORDINGS:
            continue
        sentences = list(_sentences(content))
        if recording not in edited:
            unmarked += sentences
            continue
        for sentence, labelled in zip(
            sentences, _compared(sentences, list(_sentences(edited[recording]))), strict=True
        ):
            (marked if labelled else unmarked).append(labelled or sentence)
    return marked, unmarked


def _sentences(content: bytes) -> Iterator[Sentence]:
    rows = csv.DictReader(content.decode().splitlines(), delimiter="|", quoting=csv.QUOTE_NONE, restval="")
    for _, turn in groupby(rows, lambda row: row["speaker"]):
        spoken = [row for row in turn if row["token"][:1] not in "<*" and " " not in row["token"]]
        yield from sentences_of([heard_in_talk(row["token"] + row["punctuation"].strip()) for row in spoken])


def _compared(verbatim: list[Sentence], edited: list[Sentence]) -> Iterator[Sentence | None]:
    """Each sentence with its repairs marked, or None where the editor did more than delete."""
    said, meant = (
        keys(token for sentence in transcript for token in sentence if token.edit == "kept")
        for transcript in (verbatim, edited)
    )
    fates: list[str] = []
    for operation, start, stop, _, _ in SequenceMatcher(None, said, meant, autojunk=False).get_opcodes():
        fates += [operation] * (stop - start)
    # Of two copies, the matcher may keep the first, but it is the first that a speaker takes back.
    for fate, run in groupby(range(len(fates)), fates.copy().__getitem__):
        deleted = list(run)
        start, last = deleted[0], deleted[-1]
        while fate == "delete" and start and fates[start - 1] == "equal" and said[start - 1] == said[last]:
            fates[start - 1], fates[last] = "delete", "equal"
            start, last = start - 1, last - 1
    passed = 0
    for sentence in verbatim:
        count = sum(token.edit == "kept" for token in sentence)
        yield _labelled(sentence, fates[passed : passed + count])
        passed += count


def _labelled(sentence: Sentence, fates: list[str]) -> Sentence | None:
    places = [at for at, token in enumerate(sentence) if token.edit == "kept"]
    words = keys(sentence[at] for at in places)
    if fates.count("replace") > 1 + len(fates) // 15:
        return None
    labelled = list(sentence)
    for fate, group in groupby(range(len(fates)), fates.__getitem__):
        run = list(group)
        slip = _slip(words, run) if fate == "delete" else []
        if len(slip) > _LONGEST_REPARANDUM or len(words) - 1 in slip:
            return None
        for index in slip:
            labelled[places[index]] = sentence[places[index]]._replace(edit="reparandum")
    left = keys(token for token in labelled if token.edit == "kept")
    overlooked = any(left[at : at + n] == left[at + n : at + 2 * n] for n in (1, 2, 3) for at in range(len(left) - n))
    return None if overlooked else labelled


def _slip(words: list[str], run: list[int]) -> list[int]:
    """The deleted words less the markers, and less the dispensable words around them that are not said again."""
    in_markers = {at + step for at in run if tuple(words[at : at + 2]) in _TWO_WORD_MARKERS for step in (0, 1)}
    slip = [at for at in run if at not in in_markers]
    following = words[run[-1] + 1 : run[-1] + 2]
    while slip and words[slip[0]] in _DISPENSABLE and [words[slip[0]]] != following:
        del slip[0]
    while slip and words[slip[-1]] in _DISPENSABLE and words[slip[-1]] not in words[run[-1] + 1 :][: len(slip)]:
        del slip[-1]
    return slip
