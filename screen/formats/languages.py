"""Finds the language that a recognizer's JSON declares."""

from contextlib import suppress
from typing import Any

from screen.errors import InputError
from screen.turns import is_english

_PLACES: tuple[tuple[str | int, ...], ...] = (
    ("language",),
    ("language_code",),
    ("result", "language"),
    ("results", "language_code"),
    ("results", "channels", 0, "detected_language"),
    ("results", 0, "languageCode"),
    ("results", 0, "language_code"),
    ("response", "results", 0, "languageCode"),
    ("recognizedPhrases", 0, "locale"),
    ("phrases", 0, "locale"),
    ("phrases", 0, "PrimaryLanguage", "Language"),
)
_TELLING_KEYS = {place[0] for place in _PLACES}


def declared_in(document: dict[str, Any]) -> bool | None:
    """Whether that is English, or None if it declares none."""
    # Told to translate, Whisper names the language that it heard, and writes English.
    if (
        _TELLING_KEYS.isdisjoint(document)
        or document.get("task") == "translate"
        or _at(document, "params", "translate")
    ):
        return None
    for place in _PLACES:
        if isinstance(language := _at(document, *place), str):
            with suppress(InputError):
                return is_english(language)
    return None


def _at(value: Any, *path: str | int) -> Any:
    with suppress(LookupError, TypeError):
        for step in path:
            value = value[step]
        return value
    return None
