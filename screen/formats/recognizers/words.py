"""Makes words of what recognizers give: timed items, pieces of words, or a text beside its bare words."""

from collections.abc import Iterable, Sequence

from screen.formats.conversation import Said
from screen.formats.results import TimedWord, speaker_name
from screen.turns import split_words
from screen_modules.messages import UNHEARD, Acoustics
from screen_modules.speech.sequence import Heard
from screen_modules.spelling import spell

_FIRST_UNSPACED_SCRIPT = "\u2e80"
"""Chinese and Japanese have no spaces, so their pieces would all become one word."""


def said(words: Iterable[TimedWord], english: bool | None = None, channel: object = None) -> list[Said]:
    return [
        Said(text, (word.start, word.end, word.confidence), speaker_name(channel, word.speaker), None, english)
        for word in words
        for text in split_words(word.word)
    ]


def from_milliseconds(time: float | None) -> float | None:
    return time and time / 1000


def joined(pieces: Iterable[Said]) -> list[Said]:
    """A piece with no white space before it goes on with the word before it."""
    words: list[Said] = []
    inside_word = False
    for piece_text, acoustics, speaker, cue, english, recording in pieces:
        if not piece_text:
            continue
        texts, first = split_words(piece_text), piece_text[0]
        if inside_word and not first.isspace() and not (first >= _FIRST_UNSPACED_SCRIPT and first.isalpha()):
            words[-1] = _continued(words[-1], texts.pop(0), acoustics)
        for text in texts:
            words.append(Said(text, acoustics, speaker, cue, english, recording))
        inside_word = not piece_text[-1].isspace()
    return words


def _continued(word: Said, text: str, acoustics: Acoustics) -> Said:
    """The word is as sure as its least sure piece. Punctuation adds nothing to its time."""
    (whole,) = split_words(word.text + text)
    if not any(map(str.isalnum, text)):
        return word._replace(text=whole)
    (start, _, confidence), (_, end, piece_confidence) = word.acoustics, acoustics
    confidences = [one for one in (confidence, piece_confidence) if one is not None]
    return word._replace(text=whole, acoustics=(start, end, min(confidences, default=None)))


def aligned(text: str, timed: Sequence[Heard]) -> list[Heard]:
    """The words of a formatted text, with the times of the bare words that they match."""
    keys = [spell(word).key for word, _ in timed]
    words, at, unmatched = [], 0, 0
    for word in split_words(text):
        # One written word, such as $1,250, can stand for many spoken ones.
        ahead, key = keys[at : at + min(2 + 8 * unmatched, 50)], spell(word).key
        if key in ahead:
            at, unmatched = at + ahead.index(key) + 1, 0
        else:
            unmatched += 1
        words.append((word, UNHEARD if unmatched else timed[at - 1][1]))
    return words
