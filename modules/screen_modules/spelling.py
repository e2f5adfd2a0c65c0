"""What a token's spelling alone tells: the word inside it, its punctuation, and whether it is a word at all."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

PAUSE_KEY = "<pause>"
PAUSES = frozenset("· ... … (.) <sil> [sil] <pause> [pause] (pause)".split()) | frozenset(
    "[blank_audio] [silence] (silence) <silence> [no_speech] <|nospeech|>".split()  # recognizers' tags
)
HOMOGRAPHS = frozenset("um uh er mm ah eh hm hmm".split())
"""Fillers that can also be a unit, a name, a foreign word or a part of an answer. The others are no words at all."""
BULLET = re.compile(r"[-*+•>]|#+|\d+[.)]")
"""What opens a list item, a quotation or a heading."""

_FILLER = re.compile(r"u+h+|u+h*m+|e+r+m+|er|errr+|e+h+m*|e+mmm+|ee+mm+|e+u+h+|a+h+m*|h+m+|mm+|ээ+м*|э+мм+")
_PARTS = re.compile(r"([\W_]*)(.*[^\W_])(.*)", re.DOTALL)
_BRACKETED_LETTERS = re.compile(r"\[[a-z]{1,2}\]\W*")
_DOT_AFTER_LETTER = re.compile(r"(?<=[a-z])\.")
_STUTTER = re.compile(
    r"(?P<onset>[^\W\d_]{1,3})-(?P<more>(?:(?P=onset)-)*)(?P<word>(?P=onset)[^\W\d_]*(?:['’]\w+)?)", re.I
)
_CLUSTER = re.compile(r"[^aeiouy]{2,3}|[bfhjlmnpw]", re.I)

Noise = Literal["pause", "filler", "fragment"]


class Shape(NamedTuple):
    """The punctuation that the networks see. They never see case, so upper-case text gets the same analysis."""

    comma: bool = False
    stop: bool = False
    question: bool = False
    dash: bool = False
    opens: bool = False
    closes: bool = False
    broken: bool = False


class Spelling(NamedTuple):
    key: str
    """The word in lower case, without accents, stutter or the punctuation around it."""
    noise: Noise | None
    """What the token looks like; the correction part decides whether it is one."""
    shape: Shape


def split(token: str) -> tuple[str, str, str]:
    """The punctuation before a word, the word, and the punctuation after it."""
    parts = _PARTS.fullmatch(token) if any(map(str.isalnum, token)) else None
    return (parts[1], parts[2], parts[3]) if parts else ("", "", token)


def unstuttered(word: str) -> str:
    """The word that a stuttered spelling such as "b-b-but" stands for; any other word as it is."""
    stutter = _STUTTER.fullmatch(word)
    if not stutter:
        return word
    onset, whole = stutter["onset"], stutter["word"]
    # One repeat is weak evidence: "re-read", "t-test" and "so-so" are words.
    sure = len(whole) > len(onset) and (stutter["more"] or _CLUSTER.fullmatch(onset))
    return onset + whole[len(onset) :] if sure or whole.partition("'")[0] == onset == "I" else word


def _folded(token: str) -> str:
    letters = unicodedata.normalize("NFKD", token.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=1 << 15)
def spell(token: str) -> Spelling:
    folded = token.lower() if token.isascii() else _folded(token)
    if folded in PAUSES:
        return Spelling(PAUSE_KEY, "pause", Shape())
    before, word, after = split("uh" if folded == "%hesitation" else folded)
    dash = any(mark in after for mark in ("--", "—", "–", ".."))
    broken = (word.isalpha() and after.rstrip(",.") == "-") or bool(_BRACKETED_LETTERS.fullmatch(folded))
    filler = bool(_FILLER.fullmatch(word))
    shape = Shape(
        comma=any(mark in after for mark in ",;:"),
        stop=not dash and any(mark in after for mark in ".!"),
        question="?" in after,
        dash=dash,
        opens=any(mark in before for mark in '("“'),
        closes=any(mark in after for mark in ')"”'),
        broken=broken and not filler,
    )
    key = _DOT_AFTER_LETTER.sub("", unstuttered(word)) or folded
    return Spelling(key, "filler" if filler else "fragment" if broken else None, shape)
