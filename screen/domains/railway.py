"""The ready domain: inquiries about trains, made from the Schema-Guided Dialogue corpus's bus and flight requests."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from screen.corpora.held_out import HeldOut
from screen.corpora.sentences import unlabelled
from screen.domains.examples import Example, pieces_of
from screen_modules.messages import ValueType

TYPES: dict[str, ValueType] = {"date": "date", "return_date": "date", "time": "time"}

_SLOTS = {
    **dict.fromkeys(("from_location", "origin", "origin_city"), "origin"),
    **dict.fromkeys(("to_location", "destination", "destination_city"), "destination"),
    **dict.fromkeys(("leaving_date", "departure_date"), "date"),
    **dict.fromkeys(("leaving_time", "departure_time", "outbound_departure_time"), "time"),
    "return_date": "return_date",
}
_INTENTS = {
    "REQUEST_ALTS": "other_options",
    "INFORM_INTENT": "travel",
    "REQUEST": "ask_details",
    "GOODBYE": "goodbye",
    "THANK_YOU": "goodbye",
    "AFFIRM": "confirm",
    "AFFIRM_INTENT": "confirm",
    "SELECT": "confirm",
    "INFORM": "travel",
}
"""By the corpus's dialog acts, in order of precedence."""
_BY_TRAIN = {
    "buses|busses|flights": "trains",
    "bus|flight|plane": "train",
    "flying": "travelling",
    "fly": "travel",
    "airport": "station",
}


def read_railway(data: Path) -> Iterator[Example]:
    unseen = HeldOut()
    with gzip.open(data / "sgd/train.jsonl.gz", "rt", encoding="utf-8") as lines:
        turns = [turn for turn in map(json.loads, lines) if turn["service"].startswith(("Buses", "Flights"))]
    for turn in turns:
        if unlabelled(turn["text"]) not in unseen and not re.search(r"[][]", turn["text"]):
            intent = next((intent for act, intent in _INTENTS.items() if act in turn["acts"]), "")
            yield Example(intent, (), list(pieces_of(_marked(turn))))


def _marked(turn: dict[str, Any]) -> str:
    text: str = turn["text"]
    for span in sorted(turn["slots"], key=lambda span: -span["start"]):
        if span["slot"] in _SLOTS:
            start, end = span["start"], span["end"]
            text = f"{text[:start]}[{_SLOTS[span['slot']]}: {text[start:end]}]{text[end:]}"
    for words, by_train in _BY_TRAIN.items():
        text = re.sub(rf"\b({words})\b", by_train, text, flags=re.IGNORECASE)
    return text
