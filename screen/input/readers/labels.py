"""Speakers' labels and time stamps in text. They are structure: never analysed, and never deleted.

Most labels are known by their look. Others, such as "host:", could as well be speech. Those count only where the file
shows that it has such labels: the same one comes again, or most lines have one.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from screen.input.readers.clock import CLOCK, seconds

_UNTIL = r" {0,3}(?:-{1,2}>|[-–]) {0,3}"
_SPAN = rf"(?P<start>{CLOCK})(?:{_UNTIL}(?P<end>{CLOCK}))?"
_STAMP = re.compile(rf"(?P<bracket>\*{{0,2}}[\[(])?{_SPAN}(?(bracket)[\])]\*{{0,2}})(?:\s+-(?=\s)|:)?(?:\s+|$)")
_STAMP_IN_SECONDS = re.compile(
    rf"(?P<bracket>\[) *(?P<start>\d{{1,6}}\.\d{{1,3}})s?{_UNTIL}(?P<end>\d{{1,6}}\.\d{{1,3}})s?\](?:\s+|$)"
)
_INDENT = re.compile(r"\s*(?:(?:>{1,3}|[-*•]) +)?")
INLINE_STAMP = re.compile(rf"(?<!\S)(?:\[|\((?=0\d?:|\d+:\d\d:)){_SPAN}[\])](?!\S)")
"""In round brackets, only a time that cannot be one of the day."""

_NUMBERED = r"(?i:speaker|spk|channel|turn)[\s_-]?(?:\d{1,3}|[A-Z?])"
_PLAIN_NAME = re.compile(rf"[A-ZÀ-Þ][\w.'’-]{{0,30}}(?:\s[A-ZÀ-Þ\d][\w.'’-]{{0,30}}){{0,3}}|{_NUMBERED}|@\w{{1,30}}")
_NUMBERED_NAME = re.compile(_NUMBERED)
_ANY_NAME = r"[^\s:\[\]*<>(\"“][^:\[\]*<>\n]{0,79}?"
_OWN_STAMP = rf"(?:\s*[\[(](?P<start>{CLOCK})[\])])?"
_MARKED = [
    re.compile(rf"{pattern}(?:\s+|$)")
    for pattern in (
        rf"\[(?P<name>[^\[\]\n]{{1,80}})\]{_OWN_STAMP}:",
        rf"[\[(](?P<name>{_NUMBERED})[\])]{_OWN_STAMP}:?",
        rf"(?P<name>SPEAKER_\d\d){_OWN_STAMP}",
        rf"(?P<name>{_ANY_NAME})(?:\t|  +)(?P<start>\d\d:\d\d:\d\d)(?=\t|  )",
        rf"\*\*(?P<name>{_ANY_NAME}){_OWN_STAMP}(?::\*\*|\*\*:)",
        rf"(?:\*\*)?(?P<name>{_ANY_NAME})(?:\*\*)?\s*[\[(](?P<start>{CLOCK})[\])]:",
    )
]
_WITH_COLON = re.compile(r"(?P<name>[^\s:*<\"“][^:<>\n]{0,79}?)\s?(?::(?:\s+|$)|：\s*)")
_HEADER = re.compile(
    rf"(?:\[(?P<bracketed>[^\[\]\n]{{1,80}})\]|(?:\*\*)?(?P<name>{_ANY_NAME})(?:\*\*)?)"
    rf"(?P<gap>\s+(?:[-–|]\s+)?)(?P<bracket>[\[(])?(?P<start>{CLOCK})(?(bracket)[\])])\s*$"
)
_TAGGED = re.compile(r"(?P<opening>\s*<(?P<name>[^<>/]{1,40})>\s*)(?P<text>[^<>]*?)(?P<closing>\s*</(?P=name)>\s*)")
_BRACKETED = re.compile(r"[\[(<](?P<name>[^\[\]()<>]{1,40})[\])>] +(?=\S)")
_ASIDE = re.compile(r"\([^()]*\)")
_OTHER_SIGN = re.compile(r"[\[(：]|SPEAKER_")
_LONGEST_OPENING = 200
_MOST_SMALL_WORDS = 2
"""In a name, as in "Ludwig van der Berg". With more it is a clause."""


class LineStart(NamedTuple):
    """What stands before the first word of a line."""

    length: int = 0
    speaker: str | None = None
    start: float | None = None
    end: float | None = None


_NO_OPENING = LineStart()


class LabelledText(NamedTuple):
    """A transcript's words inside its label, such as "A: " or "<S1>" and "</S1>"."""

    opening: str
    words: str
    closing: str
    speaker: str | None

    def around(self, words: str) -> str:
        return self.opening + words + self.closing


class _Label(NamedTuple):
    stop: int
    name: str
    start: str | None
    sure: bool
    like_a_sound: bool = False
    """As [Ann] is like [Music], which also comes again."""


class Labels:
    """Reads the openings of one file's lines, in their order."""

    def __init__(self) -> None:
        self._names: Counter[str] = Counter()
        self._lines = self._labelled_lines = 0
        self._has_bare_stamps = False

    def learn(self, lines: Iterable[str]) -> None:
        """Counts the labels in lines that may open a speaker's turn."""
        for line in lines:
            self._lines += not line.isspace()
            self._has_bare_stamps |= line.startswith(("0:", "00:"))
            _, label = _stamp_and_label(line)
            if label:
                self._names[label.name] += 1
                self._labelled_lines += 1

    def in_doubt(self, line: str) -> bool:
        """Whether later lines must tell if this one has a label."""
        _, label = _stamp_and_label(line)
        return label is not None and not self._counts(label)

    def opening(self, line: str) -> LineStart:
        stamp, label = _stamp_and_label(line)
        if label and not self._counts(label):
            label = None
        if stamp and not label and not self._is_stamp(stamp):
            stamp = None
        if label and not stamp:
            stamp = _STAMP.match(line, label.stop)
            stamp = stamp if stamp and stamp["bracket"] else None
        if not stamp and not label:
            return _NO_OPENING
        stop = max(label.stop if label else 0, stamp.end() if stamp else 0)
        start = stamp["start"] if stamp else label.start if label else None
        # The line's end belongs to the words, even if there are none.
        length = min(stop, len(line.rstrip("\r\n")))
        return LineStart(length, label.name if label else None, time(start), time(stamp["end"] if stamp else None))

    def _counts(self, label: _Label) -> bool:
        if label.sure:
            return True
        words = _ASIDE.sub("", label.name).split()
        comes_again = self._names[label.name] > 1
        like_a_clause = len(words) > 1 and words[0][0].isupper() and words[-1].islower()
        short = sum(word[0].islower() for word in words) <= _MOST_SMALL_WORDS
        if self._labelled_lines < max(self._lines / 2, 2):
            return comes_again and short and not like_a_clause and not label.like_a_sound
        if self._labelled_lines > len(self._names):  # some names come again
            return comes_again or short or self._labelled_lines == self._lines
        return short and not like_a_clause

    def _is_stamp(self, stamp: re.Match[str]) -> bool:
        """A bare 10:30 is speech, unless the file has stamps in its first minute."""
        return self._has_bare_stamps or bool(stamp["bracket"]) or stamp["start"].count(":") == 2


def _stamp_and_label(line: str) -> tuple[re.Match[str] | None, _Label | None]:
    """What may open the line, in this order."""
    line = line[:_LONGEST_OPENING]
    if ":" not in line and not _OTHER_SIGN.search(line):
        return None, None
    indent = _INDENT.match(line)
    at = indent.end() if indent else 0
    stamp = _STAMP.match(line, at) or _STAMP_IN_SECONDS.match(line, at)
    return stamp, _label(line, stamp.end() if stamp else at, after_stamp=bool(stamp))


def _label(line: str, at: int, after_stamp: bool) -> _Label | None:
    for pattern in _MARKED:
        if found := pattern.match(line, at):
            return _Label(found.end(), _tidy(found["name"]), found["start"], sure=True)
    if found := _WITH_COLON.match(line, at):
        name = _tidy(found["name"])
        return _Label(found.end(), name, None, sure=bool(_PLAIN_NAME.fullmatch(name)))
    if (found := _BRACKETED.match(line, at)) and _PLAIN_NAME.fullmatch(found["name"]) and not _HEADER.match(line, at):
        return _Label(found.end(), found["name"], None, sure=False, like_a_sound=True)
    if len(line) == _LONGEST_OPENING:
        return None
    if after_stamp:
        name = _tidy(line[at:])
        return _Label(len(line), name, None, sure=True) if _NUMBERED_NAME.fullmatch(name) else None
    if found := _HEADER.match(line, at):
        name = _tidy(found["bracketed"] or found["name"])
        set_off = bool(found["bracket"]) or found["gap"] != " " or found["start"].count(":") == 2
        sure = found["bracketed"] or _NUMBERED_NAME.fullmatch(name) or (set_off and _PLAIN_NAME.fullmatch(name))
        # With one space, "Meet at 10:30" is speech even if it comes again.
        if sure or set_off or _PLAIN_NAME.fullmatch(name):
            return _Label(found.end(), name, found["start"], bool(sure))
    return None


def _tidy(name: str) -> str:
    return " ".join(name.split())


def time(stamp: str | None) -> float | None:
    return None if stamp is None else seconds(stamp)


def labelled(text: str, names: Iterable[str] = ()) -> LabelledText:
    """For a transcript that comes alone. `names` are those that a label of any look may give its speaker."""
    if tagged := _TAGGED.fullmatch(text):
        return LabelledText(tagged["opening"], tagged["text"], tagged["closing"], tagged["name"])
    length, speaker, _, _ = Labels().opening(text)
    found = _BRACKETED.match(text) or _WITH_COLON.match(text)
    if found and not length and any(re.search(rf"(?<![^\W_]){re.escape(name)}$", found["name"]) for name in names):
        length, speaker = found.end(), found["name"]
    return LabelledText(text[:length], text[length:], "", speaker)


def shown(speaker: str) -> str:
    """A speaker's name on one line, for people to read."""
    return f"Speaker {speaker}" if speaker.isdecimal() else _tidy(speaker)


def written(speaker: str) -> str:
    """The label that is read as this speaker again, whatever the name."""
    name = shown(speaker)
    return f"{name}: " if _PLAIN_NAME.fullmatch(name) else f"[{name.replace('[', '(').replace(']', ')')[:80]}]: "
