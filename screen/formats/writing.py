"""Writers: each takes utterances as they come, and gives text."""

import csv
import io
from dataclasses import fields
from operator import attrgetter

from screen.errors import InputError
from screen.formats import labels
from screen.formats.tables import FORMULA_STARTS
from screen.mending import mended_words
from screen.records import Utterance, Word

_WORD_FIELDS = attrgetter(*(field.name for field in fields(Word)))
_UNTIMED_RUN = 8


class Writer:
    styled = False
    """Whether its text has escape codes of its own, which a terminal must get as they are."""

    def write(self, utterance: Utterance) -> str:
        raise NotImplementedError

    def finish(self) -> str:
        return ""

    @property
    def warnings(self) -> list[str]:
        """What the user should know once it has finished."""
        return []


class JsonLines(Writer):
    def write(self, utterance: Utterance) -> str:
        return utterance.to_json() + "\n"


class Text(Writer):
    """Each utterance on a line, with the speaker's name wherever the speaker changes."""

    def __init__(self) -> None:
        self._speaking: tuple[str, str] | None = None

    def write(self, utterance: Utterance) -> str:
        text = utterance.clean
        if utterance.speaker and (utterance.stream, utterance.speaker) != self._speaking and text:
            self._speaking = utterance.stream, utterance.speaker
            text = f"{labels.shown(utterance.speaker)}: {text}"
        return text if text.endswith(("\n", "\r")) else text + "\n"


class Table(Writer):
    """One word a row, separated by tabs."""

    def __init__(self) -> None:
        self._utterances = 0

    def write(self, utterance: Utterance) -> str:
        header = [("stream", "speaker", "utterance", *(field.name for field in fields(Word)))] * (not self._utterances)
        self._utterances += 1
        # A line break or a tab in a name would start a new cell.
        names = [" ".join((name or "").split()) for name in (utterance.stream, utterance.speaker)]
        rows = [(*names, self._utterances, *_WORD_FIELDS(word)) for word in utterance.words]
        table = io.StringIO()
        csv.writer(table, "excel-tab", lineterminator="\n").writerows([*header, *(map(_cell, row) for row in rows)])
        return table.getvalue()


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running a word as a formula."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def cleaned_words(utterance: Utterance) -> list[str]:
    """Each word as it stands in the cleaned text. Nothing is mended in another language."""
    return [word.text for word in utterance.words] if utterance.clean == utterance.text else mended_words(utterance)


def untimed(word: Word, purpose: str) -> InputError:
    return InputError(f"{purpose} needs times, and the input gives none for {word.text[:40]!r}, word {word.id}")


class Ctm(Writer):
    """The kept words. The format sorts them by recording, channel and time, so nothing is given before the end."""

    def __init__(self) -> None:
        self._rows: list[tuple[str, str, float, str]] = []

    def write(self, utterance: Utterance) -> str:
        recording, channel = ("_".join(name.split()) or "_" for name in (utterance.stream, utterance.speaker or "1"))
        for at, word in enumerate(utterance.words):
            if word.kept:
                start, end = _span(utterance.words, at)
                confidence = "" if word.confidence is None else f" {word.confidence:.3f}"
                text = word.text.replace(";", "\\;")
                self._rows.append((recording, channel, start, f"{start:.3f} {end - start:.3f} {text}{confidence}"))
        return ""

    def finish(self) -> str:
        self._rows.sort(key=lambda row: row[:3])
        return "".join(f"{recording} {channel} {rest}\n" for recording, channel, _, rest in self._rows)


def _span(words: list[Word], at: int) -> tuple[float, float]:
    """Words without times, as whisperX leaves numbers, get the gap between the timed words near them."""
    word, before, after = words[at], words[max(at - _UNTIMED_RUN, 0) : at][::-1], words[at + 1 :][:_UNTIMED_RUN]
    if word.start is not None and word.end is not None:
        return word.start, max(word.start, word.end)
    timed_before = [one.end for one in before if one.start is not None and one.end is not None][:1]
    timed_after = [one.start for one in after if one.start is not None and one.end is not None][:1]
    known = [*timed_before, *(time for time in (word.start, word.end) if time is not None), *timed_after]
    if not timed_before and not timed_after:
        raise untimed(word, "CTM")
    return min(known), max(known)
