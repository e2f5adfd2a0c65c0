"""Durations, in seconds; and money, as an amount and the name of its currency."""

import re

from screen.values.numbers import HEDGE, QUANTITY, quantity, whole_if_possible, with_digits

_SECONDS = {
    **dict.fromkeys(("second", "sec", "s"), 1),
    **dict.fromkeys(("minute", "min"), 60),
    **dict.fromkeys(("hour", "hr", "h"), 3600),
    "day": 86_400,
    "week": 604_800,
    "fortnight": 1_209_600,
}
"""Months and years have no fixed length."""
_LENGTH = re.compile(rf"({QUANTITY})[ -]?({'|'.join(_SECONDS)})s?\b( and a half)?(?:,? and |,? |$)")
_IDIOMS = {
    r"(?<!and )(?<!and a )\b(?:a )?half(?: an?)?[ -](?=hour|minute|day)": "0.5 ",
    r"(?<!and )(?<!and a )\b(?:a )?quarter (?:of an )?(?=hour)": "0.25 ",
    r"\b3 quarters of an ": "0.75 ",
    r"\ban? (?=second|minute|hour|day|week|fortnight)": "1 ",
}
_CURRENCIES = {
    "dollar": r"\$|dollars?|bucks?|usd",
    "euro": r"€|euros?|eur",
    "pound": r"£|pounds?|quid|gbp",
    "yen": r"yen|jpy",
    "rupee": r"₹|rupees?|inr",
    "franc": r"francs?|chf",
    "peso": r"pesos?",
    "yuan": r"yuan|cny|rmb",
}
_CURRENCY = "|".join(_CURRENCIES.values())
_MONEY = re.compile(
    rf"{HEDGE}(?:(?P<before>{_CURRENCY}) ?)?(?P<amount>{QUANTITY})(?: ?(?P<after>{_CURRENCY})"
    r"(?:,?(?: and)? (?P<cents>\d\d?)(?P<named> (?:cents?|pence|p))?)?)?"
)


def duration(text: str) -> int | float | None:
    # The "second" of "one second" is no ordinal.
    text = with_digits(re.sub(r"\bseconds?\b", "secs", text.rstrip(".")).replace("a secs", "1 secs"))
    for idiom, plain in _IDIOMS.items():
        text = re.sub(idiom, plain, text)
    text = re.sub(f"^{HEDGE}", "", text)
    if not text or _LENGTH.sub("", text):
        return None
    lengths = [(quantity(count) + 0.5 * bool(half), _SECONDS[unit]) for count, unit, half in _LENGTH.findall(text)]
    units = [unit for _, unit in lengths]
    if units != sorted(set(units), reverse=True):
        return None
    return whole_if_possible(sum(count * unit for count, unit in lengths))


def money(text: str) -> dict[str, str | int | float | None] | None:
    found = _MONEY.fullmatch(with_digits(re.sub(r"^an? (?=dollar|buck|euro|pound)", "1 ", text.rstrip("."))))
    if not found:
        return None
    signs = filter(None, found.group("before", "after"))
    names = {name for sign in signs for name, spellings in _CURRENCIES.items() if re.fullmatch(spellings, sign)}
    # "two dollars five" may be 2.05 or 2.50.
    if len(names) > 1 or (found["cents"] and len(found["cents"]) == 1 and not found["named"]):
        return None
    amount = whole_if_possible(quantity(found["amount"]) + int(found["cents"] or 0) / 100)
    return {"amount": amount, "currency": names.pop() if names else None}
