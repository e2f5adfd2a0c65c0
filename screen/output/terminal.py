"""Keeps users' text from acting on a terminal."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069](?<!\r(?=\n))")


def printable(text: str) -> str:
    """Writes control characters as JSON would, so JSON stays the same JSON."""
    return _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
