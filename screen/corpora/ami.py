"""The AMI meetings: timed words, and for some meetings the repairs that its annotators marked."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from screen.corpora.archives import members
from screen.corpora.sentences import Sentence, Token, heard_in_talk
from screen_modules.spelling import spell

EVALUATION_SERIES = ("ES2005", "ES2008", "IS1009", "TS3006")

_NITE = "{http://nite.sourceforge.net/}"
_MARKER, _EDITING_TERM, _REPARANDUM = "3", "4", "19"
_GRAMMAR_MISTAKES = ("7", "9")
"""The annotators mended these themselves, so the speaker took nothing back."""
_SECONDS_THAT_END_A_SENTENCE = 2.0


def read(archive: Path) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences whose repairs are marked, and the others. Each speaker's are in the order spoken."""
    files = {Path(name).name: content for name, content in members(archive, r"\.(words|disfluency)\.xml$").items()}
    marked: list[Sentence] = []
    unmarked: list[Sentence] = []
    for name, content in files.items():
        if name.endswith(".words.xml") and not name.startswith(EVALUATION_SERIES):
            markup = files.get(name.replace(".words.", ".disfluency."))
            kinds = dict(_kinds_of_words(ElementTree.fromstring(markup))) if markup else {}
            (marked if markup else unmarked).extend(_sentences(ElementTree.fromstring(content), kinds))
    return marked, unmarked


def _kinds_of_words(element: ElementTree.Element, outer: str = "") -> Iterator[tuple[int, str]]:
    """Each marked word's number and kind. Whatever stands inside a reparandum is a part of it."""
    for inner in element.iterfind("dsfl"):
        pointers = " ".join(pointer.get("href", "") for pointer in inner.iterfind(f"{_NITE}pointer"))
        kind = "".join(re.findall(r"ami_dsfl_(\d+)", pointers))
        if outer == _REPARANDUM and kind not in (_MARKER, _EDITING_TERM):
            kind = _REPARANDUM
        elif outer in _GRAMMAR_MISTAKES:
            kind = ""
        for child in inner.iterfind(f"{_NITE}child"):
            numbers = [int(number) for number in re.findall(r"words(\d+)\)", child.get("href", ""))]
            if numbers:
                yield from ((number, kind) for number in range(numbers[0], numbers[-1] + 1))
        yield from _kinds_of_words(inner, kind)


def _sentences(words: ElementTree.Element, kinds: dict[int, str]) -> Iterator[Sentence]:
    sentence: Sentence = []
    last_end = 0.0
    for element in words:
        is_mark = element.tag == "disfmarker" or element.get("punc")
        if is_mark and sentence and sentence[-1].text[-1].isalnum():
            # The transcribers mark where a speaker breaks off, which other transcripts show by a dash.
            mark = element.text if element.text in (",", ".", "?", "!") else "—"
            sentence[-1] = sentence[-1]._replace(text=f"{sentence[-1].text}{mark}")
        if is_mark or element.tag != "w" or not (element.text or "").strip():
            continue
        pause = max(float(element.get("starttime", last_end)) - last_end, 0)
        last_end = float(element.get("endtime", last_end))
        if sentence and (sentence[-1].text[-1] in ".?!" or pause > _SECONDS_THAT_END_A_SENTENCE):
            yield sentence
            sentence = []
        number = element.get(f"{_NITE}id", "").rpartition("words")[2]
        kind = kinds.get(int(number), "") if number.isdecimal() else ""
        sentence.append(_token(element, kind, labelled=bool(kinds))._replace(pause=pause))
    if sentence:
        yield sentence


def _token(element: ElementTree.Element, kind: str, labelled: bool) -> Token:
    # Letters that are spelled out are written as T_V_.
    text = re.sub(r"[_\s]", "", element.text or "") + ("-" if element.get("trunc") else "")
    token = heard_in_talk(text)._replace(marker=kind == _MARKER if labelled else None)
    if spell(text).noise == "filler":
        return token
    return token._replace(edit={_REPARANDUM: "reparandum", _EDITING_TERM: "editing-term"}.get(kind, token.edit))
