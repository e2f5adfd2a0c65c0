"""Numbers in the formats that are plain text."""

from screen.errors import InputError
from screen.input.limits import LARGEST_NUMBER


def number(text: str, name: str) -> float:
    try:
        if abs(value := float(text)) < LARGEST_NUMBER:
            return value
    except ValueError:
        pass
    raise InputError(f"the {name} is {text[:40]!r}, which is no usable number")


def integer(text: str, name: str) -> int:
    if not (value := number(text, name)).is_integer():
        raise InputError(f"the {name} is {text[:40]!r}, which is no whole number")
    return int(value)
