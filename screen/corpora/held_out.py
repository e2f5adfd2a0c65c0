"""The sentences that no model may learn from."""

import re
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

import numpy as np

from screen.corpora.sentences import Sentence

_PUBLISHED_SETS = Path(__file__).with_name("evaluation_checksums.npy")
"""The checksum of every sentence in the sets of docs/figures.md, some of which also stand in a training corpus."""
_NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


class HeldOut:
    def __init__(self, more: Iterable[Sentence] = ()) -> None:
        self._checksums = {*np.load(_PUBLISHED_SETS).tolist(), *map(checksum, more)}

    def __contains__(self, sentence: Sentence) -> bool:
        return checksum(sentence) in self._checksums


def checksum(sentence: Sentence) -> int:
    """The same for two copies of a sentence, however each is tokenized and punctuated."""
    return crc32(_NOT_LETTER_OR_DIGIT.sub("", "".join(token.text for token in sentence).lower()).encode())
