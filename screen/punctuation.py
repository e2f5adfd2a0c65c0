"""The spaces between words, and the marks that end sentences."""

import re
from collections.abc import Sequence
from itertools import chain

from screen_modules.spelling import split

_STOP = re.compile(r"(?<!\.)[.?!]+(?!\.)")


def spaced(texts: Sequence[str], gaps: Sequence[str]) -> str:
    return "".join(chain.from_iterable(zip(gaps, [*texts, ""], strict=True)))


def stop_mark(token: str) -> str:
    """The mark with which a token ends a sentence, if it does. An ellipsis does not."""
    mark = None if token[-1].isalnum() else _STOP.search(split(token)[2])
    return mark[0] if mark and mark[0].count(".") < 2 else ""
