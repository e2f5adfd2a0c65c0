"""How much the readers take. Input at any of these limits is analysed within 2 GB of memory."""

from collections.abc import Iterable

from screen.errors import InputError

LONGEST_TEXT = 50_000_000
"""In characters, for what is read in one piece: a line, a JSON value, or a file of captions."""
MOST_JSON_PARTS = 3_000_000
"""The commas and opening brackets of one JSON value. Each takes far more memory than its character."""
MOST_WORDS_IN_FILE = 1_000_000
"""For the formats whose words must all be read before the first is analysed."""
MOST_LINES = 1_000_000
"""For a file of captions, of segments or of CTM."""
LONGEST_CUE = 1_000_000
"""In characters."""
MOST_WORDS_IN_MESSAGE = 100_000
LARGEST_NUMBER = 1e15
"""For times and confidences. Beyond it, their sums and differences are no longer exact."""


def check(count: int, limit: int, unit: str, subject: str = "") -> None:
    if count > limit:
        raise InputError(f"{subject} has more than {limit:,} {unit}, which is the limit".lstrip())


def listed(lines: Iterable[str]) -> list[str]:
    """For a file that is read in one piece."""
    found, length = [], 0
    for line in lines:
        found.append(line)
        length += len(line)
        if length > LONGEST_TEXT or len(found) > MOST_LINES:
            break
    check(length, LONGEST_TEXT, "characters")
    check(len(found), MOST_LINES, "lines")
    return found
