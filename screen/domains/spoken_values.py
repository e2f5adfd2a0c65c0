"""Makes up values of each type as callers say them, because a table seldom has them all."""

from calendar import day_name, month_name
from random import Random

from screen_modules.messages import ValueType

_UNITS = "one two three four five six seven eight nine".split()
_HOURS = [*_UNITS, "ten", "eleven", "twelve"]
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_FIRST_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth".split()
_ORDINALS = [
    *_FIRST_ORDINALS,
    *"tenth eleventh twelfth twentieth thirtieth".split(),
    *(f"{teen}th" for teen in _TEENS),
    *(f"twenty {ordinal}" for ordinal in _FIRST_ORDINALS),
]
_PERIODS = ["am", "pm", "pm", "pm", "p.m.", "in the morning", "in the afternoon", "in the evening", "at night"]


def spoken_value(kind: ValueType, random: Random) -> str | None:
    pick = random.choice
    hour, weekday, month = pick(_HOURS), pick(list(day_name)), pick(month_name[1:])
    small = pick([hour, hour, hour, pick(_TEENS), str(random.randint(1, 20))])
    large = pick([small, pick(_TENS), f"{pick(_TENS)} {pick(_UNITS)}", f"{pick(_UNITS)} hundred"])
    match kind:
        case "number":
            return pick([small, small, small, large])
        case "date":
            day = pick(_ORDINALS)
            near = pick(
                ["today", "tomorrow", "tomorrow", "the day after tomorrow", f"{pick(['next', 'this'])} {weekday}"]
            )
            return pick([weekday, weekday, near, near, f"{day} of {month}", f"{month} {day}"])
        case "time":
            minutes = pick(["fifteen", "thirty", "thirty", "forty five", "o'clock"])
            share = pick(["half past", "half past", "quarter past", "quarter to", "ten past", "twenty to"])
            clock = pick([hour, hour, str(random.randint(1, 12)), f"{hour} {minutes}", f"{share} {hour}"])
            return f"{clock} {pick(_PERIODS)}" if random.random() < 0.8 else clock
        case "duration":
            length = f"{large} {pick(['minutes', 'minutes', 'hours', 'days', 'seconds', 'weeks'])}"
            return pick([length, length, length, "half an hour", "an hour", f"{hour} and a half hours"])
        case "money":
            return f"{large} {pick(['dollars', 'dollars', 'euros', 'pounds'])} {pick(['', '', '', pick(_TENS)])}"
        case "digits":
            digits = random.choices([*_UNITS, "oh", "zero", f"double {pick(_UNITS)}"], k=random.randint(3, 10))
            return " ".join(digits)
    return None
