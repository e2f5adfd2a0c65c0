"""Files of JSON: a finished transcript, or the messages of a live stream. Their keys tell which."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from screen.dictation import Dictation
from screen.errors import InputError, at_line, naming_the_field
from screen.formats import azure, conversation, google, live, services, whisper
from screen.formats.json_values import values
from screen.formats.languages import declared_in
from screen.formats.results import Result
from screen.switchboard import Switchboard
from screen.turns import Turn
from screen_modules.messages import Hypotheses

DOCUMENTS: dict[str, Callable[[dict[str, Any]], Iterable[conversation.Said]]] = {
    "whisper": whisper.read,
    "whisper-cpp": whisper.read_cpp,
    "deepgram": services.read_deepgram,
    "aws": services.read_aws,
    "assemblyai": services.read_assemblyai,
    "watson": services.read_watson,
    "google": google.read,
    "azure": azure.read,
}
_TELLING_KEYS = {
    "whisper-cpp": {"transcription"},
    "google": {"response"},
    "azure": {"recognizedPhrases", "phrases"},
    "assemblyai": {"status", "audio_url", "audio_duration"},
    "whisper": {"segments", "task", "duration"},
}
_MESSAGE_KEYS = {"word", "partial", "final", "alternatives", "competing", "end_of_turn", "frames", "channel", "type"}


def read(text: str, format_name: str | None = None) -> Iterator[Turn]:
    items = ((line, item) for line, value in values(text) for item in (value if isinstance(value, list) else [value]))
    if (first := next(items, None)) is None:
        return
    found: Iterable[tuple[int, object]] = chain([first], items)
    if isinstance(first[1], dict) and first[1].keys() & {"RecognitionStatus", "NBest", "Offset"}:
        # Azure's real-time results are the phrases of one transcript. Its interims have no status.
        phrases = [value for _, value in found if not isinstance(value, dict) or "Text" not in value]
        found = [first := (first[0], {"phrases": phrases})]
    shown = _document_format(first[1])
    if format_name not in (None, *live.READERS):
        shown = format_name
    if shown and format_name in (None, shown):
        for line, document in found:
            with at_line(line), naming_the_field():
                if not isinstance(document, dict):
                    raise InputError("a transcript is a JSON object")
                said = list(DOCUMENTS[shown](document))
            english = declared_in(document)
            yield from (replace(turn, english=english) for turn in conversation.turns(said))
    else:
        yield from collected(_results(found, format_name))


def _document_format(document: object) -> str | None:
    """None for the message of a live stream."""
    if not isinstance(document, dict):
        return None
    results = document.get("results")
    if isinstance(results, dict):
        return "deepgram" if "channels" in results else "aws"
    if isinstance(results, list):
        is_watson = "result_index" in document or any(isinstance(one, dict) and "final" in one for one in results[:1])
        return ("watson" if "speaker_labels" in document else None) if is_watson else "google"
    if document.keys() & _MESSAGE_KEYS:
        return None
    return next((name for name, keys in _TELLING_KEYS.items() if keys & document.keys()), None)


def _results(messages: Iterable[tuple[int, object]], format_name: str | None) -> Iterator[Result]:
    for line, message in messages:
        with at_line(line):
            results = live.results_of(message, format_name)
        yield from results


class _Collector:
    """Listens as a stream would, but only keeps what gets fixed."""

    def __init__(self, stream: str, speaker: str | None) -> None:
        self._who = Turn([], stream=stream, speaker=speaker)
        self._dictation = Dictation()
        self._fixed: list[Hypotheses] = []

    def take(self, result: Result) -> list[Turn]:
        self._fixed += [message for message in self._dictation.take(result) if message.arcs or not message.draft]
        turn = self._who.saying(self._fixed) if result.kind == "end" else self._who
        return [turn] if turn.size else []


def collected(results: Iterable[Result]) -> Iterator[Turn]:
    """The turns of a live stream, in the order in which they end."""
    switchboard = Switchboard(_Collector)
    next_ids: Counter[str] = Counter()
    for collector, result in chain(chain.from_iterable(map(switchboard.route, results)), switchboard.hang_up()):
        for turn in collector.take(result):
            yield replace(turn, first_id=next_ids[turn.stream])
            next_ids[turn.stream] += turn.size
