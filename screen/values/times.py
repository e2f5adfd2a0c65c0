"""Times of day, as "19:30"."""

import re

from screen.values.numbers import HEDGE, with_digits

_PERIOD = re.compile(
    r"(?:\b(?:in the|this|at|the) )?(?:(?<![a-z])([ap])\.? ?m\b\.?|\b(morning|afternoon|evening|tonight|night)\b)"
)
_IDLE_WORDS = re.compile(r"\b(o' ?clock|oclock|sharp|please)\b|-?ish\b")
_CLOCK = re.compile(
    rf"{HEDGE}(?:(?:a )?(?P<share>half|quarter|\d\d?)(?: minutes?| mins?)?[ -](?P<side>past|after|to|before|till) )?"
    r"(?:(?P<named>(?:12 )?(?:noon|midday|midnight))|(?P<hour>\d\d?)(?:[:. h]?(?P<minute>[0-5]\d)(?::00)?)?)"
    r"(?P<military> ?(?:hours|hrs?|h))?"
)
_SHARES = {"half": 30, "quarter": 15}
_HOURS_OF_PERIODS = {
    "a": range(12),
    "p": range(12, 24),
    "morning": range(12),
    "afternoon": range(12, 19),
    "evening": range(16, 24),
    "night": [*range(18, 24), *range(5)],
    "tonight": [*range(17, 24), *range(3)],
}
_DAY = 24 * 60


def time(text: str) -> str | None:
    text = with_digits(re.sub(r"\b(oh|o) (?!clock)", "zero ", text))
    periods = [half or part for half, part in _PERIOD.findall(text)]
    found = _CLOCK.fullmatch(" ".join(_IDLE_WORDS.sub(" ", _PERIOD.sub(" ", text)).strip(" .,").split()))
    if not found:
        return None
    share = found["share"] or "0"
    offset = _SHARES.get(share) or int(share)
    is_before = found["side"] in ("to", "before", "till")
    # "five to seven" may be a span of time.
    if offset > 30 or (found["side"] and found["minute"]) or (is_before and offset <= 12 and "min" not in text):
        return None
    if found["named"]:
        hours = [0 if "night" in found["named"] else 12]
    else:
        hour = int(found["hour"])
        has_24_hours = hour > 12 or found["hour"].startswith("0") or bool(found["military"] and found["minute"])
        hours = [hour] if has_24_hours and (hour > 12 or not periods) else [hour % 12, hour % 12 + 12]
        hours = [one for one in hours if one < 24 and all(one in _HOURS_OF_PERIODS[period] for period in periods)]
        # Is a quarter to twelve in the morning before noon, or before midnight?
        hours = [] if is_before and hour == 12 else hours
    if len(hours) != 1:
        return None
    minutes = (hours[0] * 60 + int(found["minute"] or 0) + (-offset if is_before else offset)) % _DAY
    return f"{minutes // 60:02}:{minutes % 60:02}"
