"""Writes out the kept words, and mends the capitals and punctuation around each deletion."""

import re
from collections.abc import Container, Sequence
from itertools import groupby, takewhile

from screen.records import Word
from screen_modules.spelling import split, unstuttered

_STOP = re.compile(r"(?<!\.)[.?!]+(?!\.)")
_PAIRS = {"(": ")", "[": "]", "“": "”", '"': '"'}
_NOISE = ("pause", "filler")


def mend(words: Sequence[Word], gaps: Sequence[str], clause_starts: Container[int]) -> str:
    """`gaps` is the white space before each word and after the last, and `clause_starts` holds word ids."""
    texts = [_without_stutter(word.text) if "-" in word.text else word.text for word in words]
    gaps = list(gaps)
    deleted = [at for at, word in enumerate(words) if not word.kept]
    for _, run in groupby(enumerate(deleted), lambda pair: pair[1] - pair[0]):
        positions = [at for _, at in run]
        start, stop = positions[0], positions[-1] + 1
        gone = words[start:stop]
        if start:
            after = words[stop] if stop < len(words) else None
            texts[start - 1] = _mended_before(texts[start - 1], words[start - 1], gone, after, clause_starts)
        if stop < len(words):
            texts[stop] = _mended_after(texts[stop], texts[start - 1] if start else "", gone)
            around = gaps[start : stop + 1]
            gaps[stop] = next((gap for gap in around if "\n" in gap), around[0]) if start else around[0]
        texts[start:stop] = gaps[start:stop] = [""] * len(gone)
    return "".join([gap + text for gap, text in zip(gaps, [*texts, ""], strict=True)])


def slot_text(words: Sequence[Word], interrupted: bool) -> str:
    """The words of a slot, without the sentence's punctuation after them or around a deletion among them."""
    texts = [_without_stutter(word.text) if "-" in word.text else word.text for word in words]
    if interrupted:
        texts = [text.removesuffix(",") for text in texts]
    text = " ".join(texts)
    abbreviated = texts[-1].count(".") == 2 and ".." not in texts[-1] and texts[-1][:1].isalpha()
    return text.rstrip(",;:?!—…" if abbreviated else ",;:?!—….") or text


def stop_mark(token: str) -> str:
    """The mark with which a token ends a sentence, if it does. An ellipsis does not."""
    mark = _STOP.search(split(token)[2])
    return mark[0] if mark and mark[0].count(".") < 2 else ""


def _without_stutter(token: str) -> str:
    before, word, after = split(token)
    return before + unstuttered(word) + after


def _mended_before(
    text: str, word: Word, gone: Sequence[Word], after: Word | None, clause_starts: Container[int]
) -> str:
    # A full stop inside a repair ended the slip, and goes with it. One on a filler ended the sentence.
    trailing = gone[-1:] if after is None else takewhile(lambda word: word.error in _NOISE, gone)
    stop = next(filter(None, (stop_mark(word.text) for word in trailing)), "")
    closers = _unmatched(gone)[1]
    if stop and not stop_mark(text):
        return text.rstrip(",;:") + (closers + stop if closers and gone[-1].text.endswith(stop) else stop + closers)
    if after is None or closers:
        return text.removesuffix(",") + closers + ("," if after and gone[-1].text.endswith(",") else "")
    set_off = gone[0].error in (*_NOISE, "editing-term") and any(word.text.endswith(",") for word in gone)
    return text.removesuffix(",") if set_off and not _needs_comma(word, after, clause_starts) else text


def _needs_comma(before: Word, after: Word, clause_starts: Container[int]) -> bool:
    """Whether a comma would stand between two words even with no filler between them."""
    if before.basic_syn == "interjection" or before.basic_syn == after.basic_syn == "noun":
        return True
    reports = before.basic_syn == "verb" and before.basic_sem in ("state", "say", "need")
    return after.id in clause_starts and not reports and before.basic_syn != "conjunction"


def _mended_after(text: str, before: str, gone: Sequence[Word]) -> str:
    lead, word, tail = split(text)
    opened = _unmatched(gone)[0]
    said = [word for word in (split(word.text)[1] for word in gone) if word]
    if not before or stop_mark(before) or opened:
        # After "left, um. The the", it is the second deleted word that opened the sentence.
        openers = said[: 2 if before and stop_mark(gone[0].text) else 1]
        if word.islower() and any(opener[0].isupper() for opener in openers):
            word = word[0].upper() + word[1:]
    elif word.istitle() and word != "I" and word.lower() in said and stop_mark(gone[-1].text):
        word = word.lower()
    return opened + lead + word + tail


def _unmatched(gone: Sequence[Word]) -> tuple[str, str]:
    """The quotes and brackets that the deleted words open for later words, and those that they close."""
    opened: list[str] = []
    closed = ""
    for before, word, after in (split(word.text) for word in gone):
        opened += [mark for mark in before if mark in _PAIRS]
        for mark in after if word else "":
            if opened and mark == _PAIRS[opened[-1]]:
                opened.pop()
            elif mark in _PAIRS.values():
                closed += mark
    return "".join(opened), closed
