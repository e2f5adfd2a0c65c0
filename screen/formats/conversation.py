"""Sorts a recording's words into turns, so that speakers and channels never mix."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from screen.mending import stop_mark
from screen.records import CueLine
from screen.turns import DEFAULT_STREAM, Turn
from screen_modules.messages import Acoustics
from screen_modules.speech.sequence import Heard

_YIELDING_SECONDS = 1.0


class Said(NamedTuple):
    text: str
    acoustics: Acoustics
    speaker: str | None = None
    cue: CueLine | None = None


def said_by(speaker: str | None, words: Iterable[Heard], cue: CueLine | None = None) -> list[Said]:
    return [Said(text, acoustics, speaker, cue) for text, acoustics in words]


def interleaved(channels: Iterable[list[Said]]) -> Iterator[Said]:
    """The words of several channels in the order of time. An untimed word stays with the one before it."""

    def timed(words: list[Said]) -> Iterator[tuple[float, Said]]:
        return zip(accumulate((word.acoustics[0] or 0.0 for word in words), max), words, strict=True)

    return (word for _, word in heapq.merge(*map(timed, channels), key=lambda pair: pair[0]))


def turns(words: Iterable[Said], stream: str = DEFAULT_STREAM) -> Iterator[Turn]:
    """In the order in which they start. Someone's "uh-huh" in the middle of a sentence does not end it."""
    found: list[list[Said]] = []
    latest: dict[str | None, list[Said]] = {}
    previous: Said | None = None
    for word in words:
        own = latest.get(word.speaker)
        if not own or (own[-1] is not previous and _gave_way(own[-1], word)):
            found.append(own := [])
            latest[word.speaker] = own
        own.append(previous := word)
    next_id = 0
    for said in found:
        texts, acoustics, speakers, cues = map(list, zip(*said, strict=True))
        yield Turn(
            texts, acoustics, stream=stream, speaker=speakers[0], first_id=next_id, cues=cues if any(cues) else None
        )
        next_id += len(said)


def _gave_way(last: Said, following: Said) -> bool:
    ended, starts = last.acoustics[1], following.acoustics[0]
    return ended is None or starts is None or starts - ended >= _YIELDING_SECONDS or bool(stop_mark(last.text))
