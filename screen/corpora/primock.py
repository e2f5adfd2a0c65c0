"""PriMock57: verbatim transcripts of mock medical consultations."""

import re
from collections.abc import Iterator
from pathlib import Path

from screen.corpora.archives import members
from screen.corpora.sentences import Sentence, heard_in_talk, sentences_of


def read(archive: Path) -> Iterator[Sentence]:
    for content in members(archive, r"\.TextGrid$").values():
        for interval in re.findall(r'text = "(.*)"', content.decode()):
            yield from sentences_of([heard_in_talk(word) for word in re.sub(r"<[^>]*>", "", interval).split()])
