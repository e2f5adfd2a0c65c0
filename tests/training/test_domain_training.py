from itertools import product

import pytest

pytest.importorskip("torch", reason="needs the extra `domain`")

import screen
from tests.support.cluster import run


def test_a_small_table_teaches_intents_slots_and_corrections(tmp_path):
    rows = ["intent,asked,text", ",people,[people: six]", ",,what is the weather like"]
    for people, day in product(["two", "five", "8"], ["Monday", "tomorrow", "June 3rd"]):
        rows += [
            f"book,,a table for [people: {people}] on [date: {day}]",
            f"cancel,,cancel my table for [date: {day}].",
        ]
    (tmp_path / "table.csv").write_text("\n".join([*rows, "book,,[date: [people: odd]]"]))
    done = run(
        "domain",
        "train",
        "table.csv",
        "--type",
        "people=number",
        "--type",
        "date=date",
        "--out",
        "tables",
        cwd=tmp_path,
        timeout=110,
    )
    assert "2 intents and 2 slots" in done.stdout
    assert "line 22: is left out" in done.stderr

    analyzer = screen.Analyzer(domain=tmp_path / "tables")
    booking = analyzer.analyze("a table for three no four on Friday", now="2027-03-01")
    assert (booking.intent.label, booking.form) == ("book", {"people": 4, "date": "2027-03-05"})
    assert analyzer.analyze("cancel my table for Sunday").intent.label == "cancel"
    assert analyzer.analyze("what is the weather like").intent.label is None
