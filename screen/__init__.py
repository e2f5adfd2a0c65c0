"""SCREEN turns spontaneous speech into what the speaker meant, word by word."""

from functools import cache

from screen.analyzer import Analyzer, Stream
from screen.errors import InputError
from screen.records import Event, Frame, FrameEvent, Phrase, Slot, Utterance, UtteranceEvent, Word, WordEvent
from screen_modules.model import ModelError

_default_analyzer = cache(Analyzer)


def analyze(text: str) -> Utterance:
    """Analyses a text as one utterance, with the default model."""
    return _default_analyzer().analyze(text)


def clean(text: str) -> str:
    """The text without its pauses, fillers and repaired slips."""
    return analyze(text).clean
