"""NIST's CTM: `file channel start duration word [confidence [type speaker]]`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from screen.errors import InputError, at_line
from screen.input import limits
from screen.input.readers import conversation
from screen.input.readers.conversation import SpokenWord
from screen.input.readers.numbers import number
from screen.input.results import speaker_name
from screen.input.turns import Turn, split_words
from screen.records import CueLine

_TIME = r"\d+\.?\d*|\.\d+|\*"
_ROW = re.compile(
    rf"(?P<recording>\S+)\s+(?P<channel>\S+)\s+(?P<start>{_TIME})\s+(?P<duration>{_TIME})\s+\S+"
    r"(?:\s+(?:-?[\d.]+(?:e-?\d+)?|NA)(?:\s+\S+){0,2})?",
    re.IGNORECASE,
)
_CHANNEL = re.compile(r"[A-Z]|\d+")
_TAG = re.compile(r"(?<!\\);.*")
_ALTERNATIVES = ("<ALT_BEGIN>", "<ALT>", "<ALT_END>")
NO_WORD = "@"


def may_be_row(line: str) -> bool:
    return bool(_ROW.fullmatch(line))


def opens_file(first: str, second: str) -> bool:
    """Prose with two numbers can look like a row, so one row alone must look very much like one."""
    row, following = _ROW.fullmatch(first), _ROW.fullmatch(second)
    if not row:
        return False
    exact = [not time.isdecimal() for one in (row, following) if one for time in one.group("start", "duration")]
    has_channel = bool(_CHANNEL.fullmatch(row["channel"]))
    if following:
        return any(exact) and (has_channel or row.group(1, 2) == following.group(1, 2))
    return all(exact) and has_channel


class CtmFile:
    """A file with the line of each word, so that it can be rewritten."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = limits.listed(lines)
        self.in_alternatives: set[int] = set()
        self.line_of: dict[str, list[int]] = defaultdict(list)
        """For each recording, by the words' ids."""

    def turns(self) -> Iterator[Turn]:
        """Each recording is a stream, and each of its channels a speaker. Of alternatives, the first counts."""
        for recording, channels in self._recordings().items():
            several = len(channels) > 1
            words = conversation.interleaved(
                [word._replace(speaker=_speaker(channel, word.speaker, several)) for word in said]
                for channel, said in channels.items()
            )
            for turn in conversation.turns(words):
                self.line_of[recording] += [cue.number for cue in turn.cues or () if cue]
                yield replace(turn, cues=None)

    def _recordings(self) -> dict[str, dict[str, list[SpokenWord]]]:
        recordings: dict[str, dict[str, list[SpokenWord]]] = defaultdict(lambda: defaultdict(list))
        mark = "<ALT_END>"
        for index, line in enumerate(self.lines):
            with at_line(index + 1):
                fields = split_words(line)
                if not fields or fields[0].startswith((";;", "#", "//")):
                    continue
                if len(fields) < 5:
                    raise InputError(
                        f"a CTM row has file, channel, start, duration and word, and this has {len(fields)} fields"
                    )
                if fields[4].upper() in _ALTERNATIVES:
                    mark = fields[4].upper()
                elif mark != "<ALT>" and fields[4] != NO_WORD:
                    recordings[fields[0]][fields[1]].append(_word(fields, index))
                    if mark == "<ALT_BEGIN>":
                        self.in_alternatives.add(index)
        return recordings


def _word(fields: list[str], index: int) -> SpokenWord:
    """Its cue only carries its line's index through the sorting into turns."""
    recording, _, start, duration, word, *rest = fields
    began = None if start == "*" else number(start, "start")
    ended = None if began is None or duration == "*" else round(began + number(duration, "duration"), 6)
    confidence = number(rest[0], "confidence") if rest and rest[0].upper() != "NA" else None
    text = _TAG.sub("", word).replace("\\;", ";") or word
    if len(text) > 2 and text[0] == "(" and text[-1] == ")":
        text = text[1:-1]  # a word that a scorer may leave out
    speaker = rest[2] if len(rest) > 2 and rest[2].lower() not in ("na", "<na>", "null", "unknown") else None
    return SpokenWord(text, (began, ended, confidence), speaker, CueLine(index, 0, 0), None, recording)


def _speaker(channel: str, speaker: str | None, several_channels: bool) -> str | None:
    return speaker_name(channel if several_channels else None, speaker) if speaker else channel


def read(lines: Iterable[str]) -> Iterator[Turn]:
    return CtmFile(lines).turns()
