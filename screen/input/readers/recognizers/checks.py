"""Keeps JSON that only looks like a known format from being misread, and finds a service's own errors."""

import re
from collections.abc import Sequence

from screen.errors import InputError
from screen.input.readers.recognizers import described
from screen.input.readers.recognizers.declaring import Json
from screen_modules.speech.sequence import Heard

KIND_KEYS = ("type", "message", "message_type")
"""Under these, services tell the kind of a live message."""
FINALITY_KEY = re.compile(r"final|partial|interim|stab(le|ility)|completed?$", re.IGNORECASE)
MEANINGFUL_KEY = re.compile(
    rf"{FINALITY_KEY.pattern}|speaker|^role$|channel|^pred|^hyp|offset|(start|end|begin)_?(time|ms)", re.IGNORECASE
)
"""It tells whether words may change, who said them, which of two texts was heard, or when."""

_SPOKEN_KEY = re.compile(r"(?<!con)text$|transcript$|^(word|content|value|delta|display|lexical|partial|final)$", re.I)
_HARMLESS_KEYS = frozenset({"stream", "word", "start", "end", "confidence", "conf"})
"""They come with nearly every word, and need no test."""
_LONGEST_WORD_SECONDS = 40
_ERROR_KEYS = ("error", "error_message", "err_msg", "detail")
_ERROR_KINDS = ("error", "Error", "ConfigureFailure", "failed", "FAILED", "rejected")
_EXPLAINING_KEYS = (
    "error",
    "message",
    "description",
    "reason",
    "text",
    "data",
    "failure_detail",
    "FailureReason",
    "code",
)


class ServiceError(InputError):
    """The recognizer's own report of a failure. The words before and after it are good."""

    def __str__(self) -> str:
        return f"the recognizer reports: {super().__str__()}"


def refuse_foreign_keys(value: object, known: frozenset[str], foreign: re.Pattern[str] = MEANINGFUL_KEY) -> None:
    """Other keys are passed over, unless they would change what the known ones mean."""
    if not isinstance(value, dict):
        return
    for key in sorted(map(str, value.keys() - known - _HARMLESS_KEYS)):
        # Beside a key that is read, one such as `speaker_confidence` only tells more about it.
        stem = key.partition("_")[0]
        if foreign.search(key) and value.get(key) not in (None, []) and not (stem in known and stem in value):
            raise InputError(
                f"{described(value)} is in no format that we know, and {key[:30]!r} may change its meaning; "
                "name its recognizer with --from, or take that key out"
            )


def refuse_milliseconds(words: Sequence[Heard]) -> None:
    """Where a format's unit is the second, tells by whole numbers with which most words would last far too long."""
    spans = [(start, end, 1) for _, (start, end, _) in words if start is not None and end is not None]
    if words and not spans:
        start, end = words[0][1][0], words[-1][1][1]
        spans = [] if start is None or end is None else [(start, end, len(words))]
    lengths = [(end - start) / count for start, end, count in spans]
    too_long = sum(length > _LONGEST_WORD_SECONDS for length in lengths)
    if too_long > len(lengths) / 2 and all(start.is_integer() and end.is_integer() for start, end, _ in spans):
        raise InputError(
            f"a word lasts {max(lengths):,.0f} s, so the times cannot be seconds; "
            "name the recognizer with --from, or divide milliseconds by 1000"
        )


def has_words(value: object) -> bool:
    """Whether there is text under any key that recognizers keep speech under."""
    unvisited: list[tuple[object, object]] = [("", value)]
    while unvisited:
        key, inner = unvisited.pop()
        if isinstance(inner, dict):
            unvisited += inner.items()
        elif isinstance(inner, list):
            unvisited += [(key, item) for item in inner]
        elif isinstance(inner, str) and _SPOKEN_KEY.search(str(key)) and _is_speech(inner):
            return True
    return False


def _is_speech(text: str) -> bool:
    """Tokens such as <end> and [_BEG_] are not."""
    return any(map(str.isalnum, text)) and not text.startswith(("<", "[_"))


def raise_service_error(message: Json) -> None:
    for key in _ERROR_KEYS:
        # Beside words, such a key is no failure of the whole.
        if key in message and _explanation(message[key]) and not has_words(message | {key: None}):
            raise ServiceError(_explanation(message[key]))
    for key in (*KIND_KEYS, "status"):
        if key in message and message[key] in _ERROR_KINDS:
            raise ServiceError(_explanation(message | {key: None}) or message[key])


def _explanation(report: object) -> str:
    while isinstance(report, dict):
        report = next((report[key] for key in _EXPLAINING_KEYS if report.get(key)), None)
    # An error is one line of valid text, whatever the service sent.
    return " ".join(str(report or "")[:500].encode(errors="replace").decode().split())
