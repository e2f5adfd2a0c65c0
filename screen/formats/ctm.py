"""NIST's CTM: `file channel start duration word [confidence]`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from screen.errors import InputError, at_line
from screen.formats import conversation
from screen.formats.conversation import Said
from screen.formats.numbers import number
from screen.turns import Turn, split_words

ROW = re.compile(r"\S+\s+\S+\s+(\d+\.\d*|\*)\s+(\d*\.\d*|\d+|\*)\s+\S+(\s+\S+){0,3}\s*")
_TAG = re.compile(r"(?<!\\);.*")


def read(lines: Iterable[str]) -> Iterator[Turn]:
    """Each recording is a stream, and each of its channels a speaker. Of alternatives, the first counts."""
    recordings: dict[str, dict[str, list[Said]]] = defaultdict(lambda: defaultdict(list))
    in_later_alternative = False
    for line_number, line in enumerate(lines, 1):
        with at_line(line_number):
            fields = split_words(line)
            if not fields or fields[0].startswith(";;"):
                continue
            if len(fields) < 5:
                raise InputError(
                    f"a CTM row has file, channel, start, duration and word, and this has {len(fields)} fields"
                )
            recording, channel, start, duration, word, *rest = fields
            if word.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
                in_later_alternative = word.upper() == "<ALT>"
            elif not in_later_alternative and word != "@":
                began = None if start == "*" else number(start, "start")
                ended = None if began is None or duration == "*" else round(began + number(duration, "duration"), 6)
                confidence = number(rest[0], "confidence") if rest and rest[0].upper() != "NA" else None
                text = _TAG.sub("", word).replace("\\;", ";") or word
                recordings[recording][channel].append(Said(text, (began, ended, confidence), channel))
    for recording, channels in recordings.items():
        yield from conversation.turns(conversation.interleaved(channels.values()), recording)
