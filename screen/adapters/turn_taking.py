"""The two questions that the frameworks' hooks ask: has the caller finished, and does this interrupt the agent?"""

from screen.adapters.engine import Engine
from screen.input.readers.labels import labelled

LIKELY_FINISHED = 0.3
_LONGEST_ACKNOWLEDGEMENT = 4
_LAST_WORDS = 60


async def completeness(engine: Engine, text: str, language: str | None) -> float:
    """1 where nothing can be told, so that the turn ends when it would have."""
    utterance = await engine.analyze(" ".join(labelled(text).words.split()[-_LAST_WORDS:]), language)
    return 1.0 if utterance is None or utterance.complete is None else utterance.complete


async def only_listens(engine: Engine, text: str, language: str | None) -> bool:
    """Whether the words are an "uh-huh" or a filler, for which an agent need not stop talking."""
    words = labelled(text).words
    utterance = await engine.analyze(words, language) if len(words.split()) <= _LONGEST_ACKNOWLEDGEMENT else None
    return utterance is not None and (utterance.act == "acknowledgement" or not utterance.clean.strip())
