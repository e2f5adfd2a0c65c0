"""Scores a domain on a table of examples."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from screen.analyzer import Analyzer
from screen.domains.examples import Example
from screen.input.dialogue import Situation
from screen.input.turns import Turn


def score(analyzer: Analyzer, examples: Sequence[Example]) -> dict[str, Any]:
    """A value is right if its slot and its letters and digits are."""
    turns = (Turn(example.words, whole=True, situation=Situation(example.asked)) for example in examples)
    intents, slots = _Tally(), _Tally()
    whole = 0
    for example, utterance in zip(examples, analyzer.pipeline.utterances(turns), strict=True):
        label = (utterance.intent and utterance.intent.label) or ""
        wanted = Counter((slot, _plain(" ".join(words))) for words, slot, _ in example.pieces if slot)
        found = Counter((entity.slot, _plain(entity.text)) for entity in utterance.entities or ())
        intents.add(Counter([(example.intent or "", "")]), Counter([(label, "")]))
        slots.add(wanted, found)
        whole += wanted == found and label == example.intent
    return {
        "examples": len(examples),
        "intent": intents.figures()["recall"],
        "slot_f1": slots.figures()["f1"],
        "whole": round(whole / len(examples), 4),
        "by_intent": {name: intents.figures(name) for name in intents.names if name},
        "by_slot": {name: slots.figures(name) for name in slots.names},
    }


class _Tally:
    def __init__(self) -> None:
        self._wanted: Counter[str] = Counter()
        self._found: Counter[str] = Counter()
        self._right: Counter[str] = Counter()

    @property
    def names(self) -> list[str]:
        return sorted(self._wanted + self._found)

    def add(self, wanted: Counter[tuple[str, str]], found: Counter[tuple[str, str]]) -> None:
        for counts, pairs in ((self._wanted, wanted), (self._found, found), (self._right, wanted & found)):
            counts.update(name for name, _ in pairs.elements())

    def figures(self, name: str | None = None) -> dict[str, float]:
        counts = self._wanted, self._found, self._right
        wanted, found, right = (count.total() if name is None else count[name] for count in counts)
        shares = {"precision": (right, found), "recall": (right, wanted), "f1": (2 * right, wanted + found)}
        return {"count": wanted} | {
            measure: round(part / max(total, 1), 4) for measure, (part, total) in shares.items()
        }


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))
