"""Tells a caption's speech from its tags, labels and stamps, and writes text so that it stays text."""

import html
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from screen.input.readers import labels
from screen.input.readers.clock import CLOCK, seconds

NEW_SPEAKER = ""
"""A dash or an arrow tells only that someone else speaks."""

# Only tags that players know are tags. "x<5 and y>3" and "<unk>" are text.
_TAG = (
    r"<rt>[^<>]{0,200}</rt>|</?(?:[bicus]|ruby|rt|v|lang|font)(?:\.[^\s<>]{0,200})?>|"
    r"<(?:v|lang|font)(?:\.[^\s<>]{0,200})?\s[^<>]{0,200}>|\{\\[^{}]{0,200}\}"
)
TAG = re.compile(rf"{_TAG}|<(?P<time>{CLOCK})>", re.IGNORECASE)
VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>", re.IGNORECASE)
_ARROWS = r"(?:>>|&gt;&gt;)(?:>|&gt;)?\s*"
_CHANGE = re.compile(rf"{_ARROWS}|[-–—](?:\s+|(?=[A-ZÀ-Þ\[(\"“¿¡<]|\.\.\.))")
_ANY_DASH = re.compile(r"[-–—](?![\d-])\s*")
_INNER_CHANGE = re.compile(rf"(?<=\s){_ARROWS}(?=[A-Z\[])|(?<=[.?!]\s)[-–—](?:\s+(?=\S)|(?=[A-Z]))")
_JOINER = "\u2060"
"""It shows as nothing. SRT has no escapes, so this is what keeps a player from seeing a tag."""


class Span(NamedTuple):
    kind: Literal["text", "tag", "label"]
    written: str
    speaker: str | None = None
    time: float | None = None


def without_tags(line: str) -> str:
    return TAG.sub("", line) if "<" in line or "{" in line else line


def opens_with_dash(line: str) -> bool:
    return bool(_ANY_DASH.match(without_tags(line).lstrip()))


def after_dash(line: str) -> str:
    """Where a label may stand."""
    text = without_tags(line).lstrip()
    change = _CHANGE.match(text)
    return text[change.end() :] if change else text


def parts(line: str, known: labels.Labels, is_dialogue: bool) -> list[Span]:
    """In a dialogue, where each line opens with a dash, even "-yes" has a new speaker. Elsewhere it is half a word."""
    found: list[Span] = []
    at_start = True
    for part in _tags_and_texts(line):
        if part.kind != "text" or part.written.isspace():
            found.append(part)
            at_start = at_start and not part.speaker  # after a voice, "Note:" is speech
            continue
        text = part.written
        if at_start:
            opening = _opening(text, known, is_dialogue)
            found += opening
            text = text[sum(len(label.written) for label in opening) :]
            at_start = not text.strip()
        found += _texts_and_labels(text, has_dashes=is_dialogue or opens_with_dash(line))
    return found


def _tags_and_texts(line: str) -> Iterator[Span]:
    at = 0
    for tag in TAG.finditer(line) if "<" in line or "{" in line else ():
        if tag.start() > at:
            yield Span("text", line[at : tag.start()])
        voice = VOICE.fullmatch(tag[0])
        speaker = " ".join(html.unescape(voice[1]).split()) or None if voice else None
        yield Span("tag", tag[0], speaker, seconds(tag["time"]) if tag["time"] else None)
        at = tag.end()
    if at < len(line):
        yield Span("text", line[at:])


def _opening(text: str, known: labels.Labels, is_dialogue: bool) -> list[Span]:
    indent = len(text) - len(text.lstrip())
    change = _CHANGE.match(text, indent) or (_ANY_DASH.match(text, indent) if is_dialogue else None)
    at = change.end() if change else 0
    opening = known.opening(text[at:])
    if not change and not opening.length:
        return []
    return [Span("label", text[: at + opening.length], opening.speaker or (NEW_SPEAKER if change else None))]


def _texts_and_labels(text: str, has_dashes: bool) -> Iterator[Span]:
    at = 0
    for change in _INNER_CHANGE.finditer(text) if has_dashes or ">>" in text or "&gt;" in text else ():
        opening = labels.Labels().opening(text[change.end() : change.end() + 200])
        if change.start() >= at:
            yield Span("text", text[at : change.start()])
            at = change.end() + opening.length
            yield Span("label", text[change.start() : at], opening.speaker or NEW_SPEAKER)
    if at < len(text):
        yield Span("text", text[at:])


def unescaped(text: str, format_name: str) -> str:
    return html.unescape(text) if format_name == "vtt" else text.replace(_JOINER, "")


def escaped(text: str, format_name: str) -> str:
    if format_name == "vtt":
        return html.escape(text, quote=False).replace("{\\", "&#123;\\")
    text = TAG.sub(lambda tag: tag[0][0] + _JOINER + tag[0][1:].replace("<", f"<{_JOINER}"), text)
    return text.replace("-->", f"--{_JOINER}>")
