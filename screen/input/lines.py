"""Analyses a text of several lines as a file of them would be: no line can repair another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from screen.input.readers.plain import passage_texts
from screen.input.turns import Turn
from screen.records import Topic, Utterance
from screen_modules.messages import Mention


def apart(turn: Turn) -> list[Turn]:
    """A turn for each line, together with the lines that it was wrapped onto."""
    gaps = "".join(turn.gaps or ())
    # A file's reader has parted its lines already, and may have left labels and time stamps in the gaps.
    if not (turn.whole and turn.cues is None and gaps.isspace() and "\n" in turn.text.strip()):
        return [turn]
    lines, first_id = [], turn.first_id
    for text in passage_texts(turn.text):
        line = Turn.of_text(text)
        lines.append(replace(turn, words=line.words, gaps=line.gaps, first_id=first_id))
        first_id += len(line.words)
    return lines if len(lines) > 1 else [turn]


def together(lines: Sequence[Utterance]) -> Utterance:
    if len(lines) == 1:
        return lines[0]
    return replace(
        lines[0],
        text="".join(line.text for line in lines),
        clean="".join(line.clean for line in lines),
        words=[word for line in lines for word in line.words],
        frames=[frame for line in lines for frame in line.frames],
        topic=_mean_topic(lines),
        raw_activations=b"".join(line.raw_activations for line in lines),
        complete=lines[-1].complete,
        act=lines[-1].act,
        **(_understood(lines) if lines[0].mentions else {}),
    )


def _understood(lines: Sequence[Utterance]) -> dict[str, Any]:
    """The intent is the surest of those that the lines have."""
    found, first = [], 0
    for line in lines:
        for positions, slots, withdrawn in line.mentions.found if line.mentions else ():
            found.append(Mention([first + at for at in positions], slots, withdrawn))
        first += len(line.words)
    intents = [line.intent for line in lines if line.intent]
    return {
        "intent": max(intents, key=lambda intent: (intent.label is not None, intent.sureness)),
        "entities": [entity for line in lines for entity in line.entities or ()],
        "form": {slot: value for line in lines for slot, value in (line.form or {}).items()},
        "mentions": lines[0].mentions and lines[0].mentions._replace(found=found),
    }


def _mean_topic(lines: Sequence[Utterance]) -> Topic | None:
    """Each line counts by its length."""
    topics = [line.topic.plausibilities for line in lines if line.topic]
    if not topics:
        return None
    rows = [list(plausibilities.values()) for plausibilities in topics]
    mean = np.average(rows, axis=0, weights=[len(line.words) for line in lines])
    return Topic.of_rows(list(topics[0]), mean[None].astype(np.float32))[0]
