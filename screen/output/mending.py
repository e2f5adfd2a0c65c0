"""Writes out the kept words, and mends the capitals and punctuation around each deletion."""

import re
from collections.abc import Container, Sequence
from itertools import takewhile

from screen.output.brackets import unbalanced
from screen.punctuation import spaced, stop_mark
from screen.records import Frame, Utterance, Word
from screen_modules.spelling import split, unstuttered

_PLAIN_WORD = re.compile(r"""[("“‘'\[*_]*[^\W\d_]+(?:['’-][^\W\d_]+)*[)"”’'\]*_.,;:?!…—]*""")
"""Any other token may be an address, a path or an identifier, whose case is a part of it."""
_NOISE = ("pause", "filler")


def clause_starts(frames: Sequence[Frame]) -> set[int]:
    return {frame.slots[0].words[0] for frame in frames}


def mend(words: Sequence[Word], gaps: Sequence[str], clause_starts: Container[int]) -> str:
    """`gaps` is what stands before each word and after the last, and `clause_starts` holds word ids."""
    gaps = list(gaps)
    runs = _deleted_runs(words)
    for start, stop in runs:
        around = gaps[start : stop + 1]
        if any(map(str.strip, around[0 if start else 1 :])):
            # A time stamp stands in a gap, and must stay.
            gaps[stop] = around[0] + "".join(gap.lstrip(" ") for gap in around[1:])
        elif stop < len(words):
            gaps[stop] = next((gap for gap in around if "\n" in gap), around[0]) if start else around[0]
        elif not start:
            gaps[stop] = around[0].rstrip(" \t") + around[-1]
        gaps[start:stop] = [""] * (stop - start)
    return spaced(_texts(words, runs, clause_starts), gaps)


def mended_words(utterance: Utterance) -> list[str]:
    """Each word as it stands in the cleaned text. A deleted one is empty."""
    return _texts(utterance.words, _deleted_runs(utterance.words), clause_starts(utterance.frames))


def _deleted_runs(words: Sequence[Word]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for at in [at for at, word in enumerate(words) if not word.kept]:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == at else at, at + 1))
    return runs


def _texts(words: Sequence[Word], runs: list[tuple[int, int]], clause_starts: Container[int]) -> list[str]:
    texts = [_without_stutter(word.text) if "-" in word.text else word.text for word in words]
    # A loop's copies hold nothing that its first copy does not.
    said = ["" if word.error == "loop" else word.text for word in words] if runs else []
    for start, stop in runs:
        gone, (openers, closers) = words[start:stop], unbalanced(said, start, stop)
        if start:
            after = words[stop] if stop < len(words) else None
            texts[start - 1] = _mended_before(texts[start - 1], words[start - 1], gone, closers, after, clause_starts)
        if stop < len(words):
            texts[stop] = openers + _cased(texts[stop], texts[start - 1] if start and not openers else "", gone)
        texts[start:stop] = [""] * len(gone)
    return texts


def slot_text(words: Sequence[Word], interrupted: bool) -> str:
    """The words of a slot, without the sentence's punctuation after them or around a deletion among them."""
    texts = [_without_stutter(word.text) if "-" in word.text else word.text for word in words]
    if interrupted:
        texts = [text.removesuffix(",") for text in texts]
    text = " ".join(texts)
    abbreviated = texts[-1].count(".") == 2 and ".." not in texts[-1] and texts[-1][:1].isalpha()
    return text.rstrip(",;:?!—…" if abbreviated else ",;:?!—….") or text


def _without_stutter(token: str) -> str:
    before, word, after = split(token)
    return before + unstuttered(word) + after


def _mended_before(
    text: str, word: Word, gone: Sequence[Word], closers: str, after: Word | None, clause_starts: Container[int]
) -> str:
    # A full stop inside a repair ended the slip, and goes with it. One on a filler ended the sentence.
    trailing = gone[-1:] if after is None else takewhile(lambda word: word.error in _NOISE, gone)
    stop = next(filter(None, (stop_mark(word.text) for word in trailing)), "")
    goes_on = after is not None and after.text.islower() and all(one.error in _NOISE for one in gone)
    goes_on = goes_on and any(one.text[0].isupper() for one in (word, *gone))
    if stop and not stop_mark(text) and not goes_on and split(text)[1]:
        return text.rstrip(",;:") + (closers + stop if closers and gone[-1].text.endswith(stop) else stop + closers)
    if after is None or closers:
        return text.removesuffix(",") + closers + ("," if after and gone[-1].text.endswith(",") else "")
    set_off = gone[0].error in (*_NOISE, "editing-term") and any(word.text.endswith(",") for word in gone)
    return text.removesuffix(",") if set_off and not _needs_comma(word, after, clause_starts) else text


def _needs_comma(before: Word, after: Word, clause_starts: Container[int]) -> bool:
    """Whether a comma would stand between two words even with no filler between them."""
    if before.basic_syn == "interjection" or before.basic_syn == after.basic_syn == "noun":
        return True
    if after.abstract_syn == "interjection-group" and before.basic_syn == "noun":
        return True
    reports = before.basic_syn == "verb" and before.basic_sem in ("state", "say", "need")
    return after.id in clause_starts and not reports and before.basic_syn != "conjunction"


def _cased(text: str, before: str, gone: Sequence[Word]) -> str:
    """The word after a deletion, with a capital if it now opens a sentence, and without if it no longer does."""
    if not _PLAIN_WORD.fullmatch(text):
        return text
    lead, word, tail = split(text)
    said = [word for word in (split(word.text)[1] for word in gone) if word]
    # A bullet, or the sign of a heading, has no letters.
    if not split(before)[1] or stop_mark(before):
        # After "left, um. The the", it is the second deleted word that opened the sentence.
        openers = said[: 2 if before and stop_mark(gone[0].text) else 1]
        if word.islower() and any(opener[0].isupper() and not opener[1:].isupper() for opener in openers):
            word = word[0].upper() + word[1:]
    elif word.istitle() and word != "I" and word.lower() in said:
        word = word.lower()
    return lead + word + tail
