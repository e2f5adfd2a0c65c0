"""Writes NIST's CTM, from any timed input or from a CTM file."""

from screen.input.readers.ctm import NO_WORD, CtmFile
from screen.output.writers.writing import Writer, untimed
from screen.records import Utterance, Word

_UNTIMED_RUN = 8


class CtmWriter(Writer):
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


class CtmRewriter(Writer):
    """Writes the file back without the rows of its deleted words."""

    def __init__(self, ctm: CtmFile) -> None:
        self._ctm = ctm

    def write(self, utterance: Utterance) -> str:
        lines, line_of = self._ctm.lines, self._ctm.line_of[utterance.stream]
        for index in [line_of[word.id] for word in utterance.words if not word.kept]:
            # An alternative must not be left empty.
            empty = " ".join([*lines[index].split()[:4], NO_WORD]) + "\n"
            lines[index] = empty if index in self._ctm.in_alternatives else ""
        return ""

    def finish(self) -> str:
        return "".join(self._ctm.lines)
