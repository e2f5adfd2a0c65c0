"""SRT and WebVTT."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from screen.errors import InputError, missing_extra
from screen.formats import conversation
from screen.formats.conversation import Said, said_by
from screen.formats.languages import declared_in
from screen.formats.plain import LABEL
from screen.formats.results import spanning
from screen.records import CueLine
from screen.turns import Turn

if TYPE_CHECKING:
    from webvtt.models import Caption, Timestamp

_TAG = r"</?[A-Za-z\d][^<>]{0,200}>|\{\\[^{}]{0,200}\}"
_TAGS = re.compile(_TAG)
_OPENING = re.compile(rf"(?:\s|{_TAG})*(?P<change>(?:-(?=[^\d-])|>>|&gt;&gt;)\s*)?(?:\s|{_TAG})*")
_CLOSING = re.compile(r"(?:</[a-z.]{1,20}>){0,5}$")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
_WORD_TIME = re.compile(r"<((?:\d{1,4}:)?\d\d:\d\d\.\d{3})>")
_HOLDING_SECONDS = 0.05


def read(lines: Iterable[str], format_name: str) -> Iterator[Turn]:
    listed = [line.rstrip() or line.rstrip("\r\n") for line in lines]
    captions = _parse(listed, format_name)
    header = [line.partition(": ") for line in takewhile(bool, listed)] if format_name == "vtt" else []
    english = declared_in({name.lower(): value for name, _, value in header})
    shown = [[line for line in caption.lines if _text(line, format_name).strip()] for caption in captions]
    new = _without_rolling_copies(shown, [_seconds(one.end_time) - _seconds(one.start_time) for one in captions])
    return (replace(turn, english=english) for turn in conversation.turns(_words(captions, new, format_name)))


def _parse(lines: list[str], format_name: str) -> list["Caption"]:
    try:
        import webvtt
    except ModuleNotFoundError as error:
        raise missing_extra(error, "reading captions", "captions") from None
    timings = [number for number, line in enumerate(lines, 1) if "-->" in line]
    content = "\n".join(lines).strip().split("\n")
    try:
        captions = webvtt.from_buffer([*content, ""], format=format_name).captions if any(content) else []
        if len(captions) == len(timings):
            return captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError):
        captions = []
    # The library passes over a cue that it cannot read, and its words must not get lost.
    starts = iter(caption.start[-9:-4] for caption in captions)
    expected, line = next(starts, None), 1
    for line in timings:
        if expected is None or expected not in lines[line - 1].partition("-->")[0]:
            break
        expected = next(starts, None)
    raise InputError(f"line {line}: not a well-formed {format_name.upper()} cue; is the file cut short?")


def _without_rolling_copies(cues: list[list[str]], durations: list[float]) -> list[list[str]]:
    """Rolling captions show each line again above the next. Ordinary ones may well say the same thing twice."""
    plain = [[" ".join(_TAGS.sub("", line).split()) for line in cue] for cue in cues]
    copies = [
        max(count for count in range(min(len(before), len(cue), 4) + 1) if cue[:count] == before[len(before) - count :])
        for before, cue in zip([[], *plain], plain, strict=False)
    ]
    rolled = sum(
        copied > 0 and (copied < len(cue) or seconds <= _HOLDING_SECONDS)
        for copied, cue, seconds in zip(copies, cues, durations, strict=True)
    )
    return [cue[copied:] for cue, copied in zip(cues, copies, strict=True)] if rolled * 4 >= len(cues) else cues


def _words(captions: list["Caption"], new_lines: list[list[str]], format_name: str) -> Iterator[Said]:
    speaker, changes = None, 0
    for number, (caption, lines) in enumerate(zip(captions, new_lines, strict=True)):
        start, end = _seconds(caption.start_time), _seconds(caption.end_time)
        settings = str(caption.settings or "")
        for at, line in enumerate(lines):
            marks = _OPENING.match(line)
            opening = marks[0] if marks else ""
            label = LABEL.match(line, len(opening))
            opening += label[0] if label else ""
            if voice := _VOICE.search(line):
                speaker = voice[1].strip()
            elif label:
                speaker = " ".join(label["name"].split())
            elif marks and marks["change"]:
                # A dash tells only that someone else speaks, so each change gets a new name.
                speaker = f"turn {(changes := changes + 1)}"
            spoken = line[len(opening) :].rstrip()
            closing = "".join(_CLOSING.findall(spoken[-120:]))
            if _TAGS.search(spoken.removesuffix(closing)):
                # Tags inside a changed line are lost, so those around it could no longer be balanced.
                opening, closing = _TAGS.sub(lambda tag: tag[0] * tag[0].startswith(("<v", "{")), opening), ""
            text = " ".join(_text(spoken, format_name).split())
            cue = CueLine(
                number, start, end, at, format_name, caption.identifier or "", settings, line, text, opening, closing
            )
            pieces = _WORD_TIME.split(spoken)
            times = [None if at else start, *map(_clock_seconds, pieces[1::2]), end if at == len(lines) - 1 else None]
            for piece, began, ended in zip(pieces[::2], times, times[1:], strict=False):
                yield from said_by(speaker, spanning(_text(piece, format_name), began, ended), cue)


def _text(markup: str, format_name: str) -> str:
    text = _TAGS.sub("", markup)
    return html.unescape(text) if format_name == "vtt" else text


def _seconds(time: "Timestamp") -> float:
    return _clock_seconds(str(time))


def _clock_seconds(clock: str) -> float:
    return round(sum(float(part) * 60**power for power, part in enumerate(reversed(clock.split(":")))), 3)
