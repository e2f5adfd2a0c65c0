"""Scores a model against labelled sentences."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError, model_validator

from screen.analyzer import Analyzer
from screen.errors import InputError, first_cause
from screen.mending import clause_starts
from screen.records import Word
from screen.training.corpora import conllu, swda
from screen.training.corpora.wordnet import WordNet
from screen.training.mappings import WORDS
from screen.training.sentences import Sentence
from screen_modules.categories import ABSTRACT_SEM
from screen_modules.spelling import spell

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_CATEGORY_FIELDS = ("basic_syn", "abstract_syn", "basic_sem", "phrase_start", "role")

Figures = dict[str, float]


class Row(BaseModel):
    """A line of a labelled set. Each kind of label that it has is scored."""

    text: str
    clean: str | None = None
    labels: list[Literal["kept", "edited", "unscored"]] | None = None
    roles: list[str | None] | None = None

    @model_validator(mode="after")
    def _fits_its_text(self) -> Self:
        if self.clean is None and self.labels is None and self.roles is None:
            raise ValueError("a line needs 'clean', 'labels' or 'roles'")
        for name, labels in (("labels", self.labels), ("roles", self.roles)):
            if labels is not None and len(labels) != len(self.text.split()):
                raise ValueError(f"there are {len(labels)} {name} for {len(self.text.split())} words")
        if unknown := set(self.roles or ()) - {*ABSTRACT_SEM, "time", "unscored", None}:
            raise ValueError(f"{unknown.pop()!r} is no role")
        return self


def read_set(path: Path) -> list[Row]:
    rows = []
    for number, line in enumerate(path.read_bytes().removeprefix(BOM_UTF8).splitlines(), 1):
        try:
            rows += [Row.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise InputError(f"{path}: line {number}: {first_cause(error)}") from None
    if not rows:
        raise InputError(f"{path}: holds no sentences")
    return rows


def score_set(analyzer: Analyzer, rows: Sequence[Row]) -> Figures:
    results = list(zip(rows, analyzer.pipe(row.text for row in rows), strict=True))
    figures: Figures = {"utterances": len(rows)}
    if cleaned := [_is_right(row.text, row.clean, got.clean) for row, got in results if row.clean is not None]:
        figures["clean_exact"] = round(sum(cleaned) / len(cleaned), 4)
    if edits := [pair for row, got in results if row.labels for pair in zip(row.labels, got.words, strict=True)]:
        figures |= _f1("edits", [(label == "edited", not word.kept) for label, word in edits if label != "unscored"])
    if roles := [pair for row, got in results if row.roles for pair in zip(row.roles, got.words, strict=True)]:
        figures |= _f1("roles", _role_pairs(roles))
    return figures


def _is_right(text: str, wanted: str, got: str) -> bool:
    """Fluent text must come back to the byte. Otherwise the words count, and not their case or punctuation."""
    return got == wanted if text == wanted else _WORD.findall(got.lower()) == _WORD.findall(wanted.lower())


def _role_pairs(labelled: list[tuple[str | None, Word]]) -> Iterable[tuple[object, object]]:
    """Only the roles that the set uses are scored, and "time" stands for all three times."""
    used = {role for role, _ in labelled}
    for role, word in labelled:
        if role != "unscored" and spell(word.text).key not in WORDS["unscored"]:
            got = "time" if "time" in used and str(word.role).startswith("time-") else word.role
            yield role, got if got in used else None


def _f1(name: str, pairs: Iterable[tuple[object, object]]) -> Figures:
    """Over pairs of the right label and the given one, where a false value is no label."""
    hits = wanted = given = 0
    for right, got in pairs:
        hits, wanted, given = hits + bool(right and right == got), wanted + bool(right), given + bool(got)
    figures = {
        "precision": hits / max(given, 1),
        "recall": hits / max(wanted, 1),
        "f1": 2 * hits / max(wanted + given, 1),
    }
    return {f"{name}_{measure}": round(figure, 4) for measure, figure in figures.items()}


def test_parts(data: Path, wordnet: WordNet) -> dict[str, list[Sentence]]:
    return {
        "swda-test": list(swda.read_trees(data / "swda.zip", swda.TEST, wordnet)),
        "streusle-test": list(conllu.read_streusle(data / "streusle/streusle.ud_test.conllulex.gz", wordnet)),
        "propbank-test": list(conllu.read_propbank(data / "up-english-ewt/en_ewt-up-test.conllu.gz", wordnet)),
    }


def score_sentences(analyzer: Analyzer, sentences: Sequence[Sentence]) -> Figures:
    """The accuracy of each category on the words that are rightly kept, and the F1 of the clause boundaries."""
    sentences = [[token for token in sentence if len(token.text.split()) == 1] for sentence in sentences]
    pairs, openings = [], []
    for sentence, got in zip(
        sentences, analyzer.pipe(" ".join(token.text for token in s) for s in sentences), strict=True
    ):
        kept = [(token, word) for token, word in zip(sentence, got.words, strict=True) if token.edit == "kept"]
        opening = clause_starts(got.frames[1:])
        pairs += kept
        openings += [(token.boundary == "clause", word.id in opening) for token, word in kept]
    figures: Figures = {"utterances": len(sentences)}
    for name in _CATEGORY_FIELDS:
        right = [
            getattr(token, name) == getattr(word, name) for token, word in pairs if getattr(token, name) is not None
        ]
        figures[name] = round(sum(right) / max(len(right), 1), 4)
    return figures | _f1("clauses", openings)
