"""Numbers, and rows of digits."""

import re

from text_to_num import alpha2digit

NUMERAL = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
HEDGE = r"(?:(?:about|around|roughly|approximately|exactly|just|only|for|at|on|the) )*"

_SCALES = {
    "hundred": 100,
    "thousand": 10**3,
    "k": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
    "dozen": 12,
}
_FRACTIONS = {"a half": 0.5, "1 half": 0.5, "a quarter": 0.25, "3 quarters": 0.75}
QUANTITY = rf"{NUMERAL}(?: and (?:{'|'.join(_FRACTIONS)}))?(?: ?(?:{'|'.join(_SCALES)})s?\b)?"
_QUANTITY = re.compile(rf"({NUMERAL})(?: and ({'|'.join(_FRACTIONS)}))? ?(?:({'|'.join(_SCALES)})s?)?")
_NUMBER = re.compile(
    rf"{HEDGE}(?:(?:a )?(?:party|group|table) (?:of|for) )?(?P<minus>-|minus |negative )?(?P<quantity>{QUANTITY})"
    r"(?:st|nd|rd|th)?(?P<counted>(?: [a-z]{2,}){0,2})"
)
_CHANGES_THE_COUNT = re.compile(
    r"\b(couples?|pairs?|families|dozens?|half|halves|quarters?|\w+ths|thirds|more|less|fewer|other|others|extra|or|and|"
    r"plus|to|point|over|each|times|hundreds?|thousands?|\w+illions?|lakhs?|crores?|grand|score|mil|bn|mm|mln|friends?)\b"
)
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_SCALE_WORDS = "hundred|thousand|million|billion|dozen"


def with_digits(text: str) -> str:
    """ "twenty two" becomes "22", and "seven thirty" becomes "7 30"."""
    text = re.sub(rf"\ba (?=(?:{_SCALE_WORDS})\b)", "one ", text)
    # The library would read "2 million" as two numbers, and the "second" of "one second" as an ordinal.
    pieces = re.split(rf"((?<=\d) (?:{_SCALE_WORDS})|(?<=half) (?:{_SCALE_WORDS}))\b", text)
    pieces[::2] = [alpha2digit(piece, "en", threshold=0) for piece in pieces[::2]]
    return "".join(pieces)


def quantity(text: str) -> int | float:
    """Of a text that matches QUANTITY."""
    found = _QUANTITY.fullmatch(text)
    assert found
    numeral = found[1].replace(",", "")
    amount = float(numeral) if "." in numeral else int(numeral)
    return whole_if_possible((amount + _FRACTIONS.get(found[2], 0)) * _SCALES.get(found[3], 1))


def whole_if_possible(amount: int | float) -> int | float:
    rounded = round(amount, 9)
    return int(rounded) if rounded == int(rounded) else rounded


def number(text: str) -> int | float | None:
    """What is counted may follow, as in "four people". But "three couples" are not three."""
    found = _NUMBER.fullmatch(with_digits(text.rstrip(".")))
    if not found or _CHANGES_THE_COUNT.search(found["counted"]):
        return None
    return quantity(found["quantity"]) * (-1 if found["minus"] else 1)


def digits(text: str) -> str | None:
    """ "double five oh" is "550". "Twenty two" may be 22 or 202, and is taken as it is nearly always meant."""
    words = re.sub(r"\b(oh|o|nought)\b", "zero", text).replace(",", " ,").split()
    pieces = re.split(r"\b(?:(double|triple|treble) (\w+))", " ".join(words))
    row = ""
    for at in range(0, len(pieces), 3):
        row += _in_a_row(pieces[at])
        if at + 2 < len(pieces):
            repeated = _in_a_row(pieces[at + 2])
            row += repeated * _REPEATS[pieces[at + 1]] if len(repeated) == 1 else "?"
    return row if row.isdecimal() and row.isascii() else None


def _in_a_row(text: str) -> str:
    # "eight hundred five" may be 805 or 8005.
    if re.search(r"(hundred|thousand) (?!and|,)\w", text):
        return "?"
    return re.sub(r"[\s,.()-]", "", with_digits(text))
