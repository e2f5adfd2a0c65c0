"""Reads the values of Microsoft's Recognizers-Text specifications, from FOLDER with their `Specs`.

Each case's own span is given, as a slot tagger would give it. Where a case lists two days, the one before its date and
the one after, either is right. Where it lists two times, the text has two readings, and only null is right.
"""

import json
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

import click

from screen.values import read_value

FILES = [
    "DateTime/English/DateTimeModel",
    "Number/English/NumberModel",
    "Number/English/OrdinalModel",
    "NumberWithUnit/English/CurrencyModel",
]
TYPES = {
    "datetimeV2.date": "date",
    "datetimeV2.time": "time",
    "datetimeV2.duration": "duration",
    "number": "number",
    "ordinal": "number",
    "currency": "money",
}


def is_right(kind, value, resolution):
    wanted = [one.get("value") or "" for one in resolution.get("values", [resolution])]
    if kind == "date":
        return value in wanted
    if kind == "time":
        return wanted == [f"{value}:00"]
    if kind == "money":
        if value["currency"] and value["currency"] not in resolution["unit"].lower():
            return False
        value = value["amount"]
    try:
        return abs(float(wanted[0]) - value) <= 1e-9 * abs(value)
    except ValueError:
        return False


@click.command(help=__doc__)
@click.argument("folder", type=Path)
def main(folder):
    counts = defaultdict(Counter)
    for case in (case for name in FILES for case in json.loads((folder / f"Specs/{name}.json").read_text("utf-8-sig"))):
        today = date.fromisoformat(case.get("Context", {}).get("ReferenceDateTime", "2016-11-07")[:10])
        for result in case["Results"]:
            if (kind := TYPES.get(result.get("TypeName"))) and result.get("Resolution"):
                value = read_value(kind, result["Text"], today)
                outcome = (
                    "null" if value is None else "right" if is_right(kind, value, result["Resolution"]) else "wrong"
                )
                counts[kind][outcome] += 1
    counts["all"] = sum(counts.values(), Counter())
    print("| type | cases | right | null | wrong |\n| --- | --- | --- | --- | --- |")
    for kind, found in counts.items():
        shares = (f"{found[outcome] / found.total():.1%}" for outcome in ("right", "null", "wrong"))
        print(f"| {kind} | {found.total()} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
