"""The graph's own answers about many turns, for the scores that need more than the records tell."""

from collections.abc import Iterator, Sequence

from screen.analyzer import Analyzer
from screen.turns import Turn
from screen_modules.messages import MOST_WORDS, Framed

_WORDS_AT_ONCE = 1024


def answers(analyzer: Analyzer, turns: Sequence[Turn], words: int = MOST_WORDS) -> Iterator[tuple[int, Framed]]:
    """Each turn's index and answers, when it is given so many words at a time."""
    step = min(_WORDS_AT_ONCE // words, 256)
    for first in range(0, len(turns), step):
        messages = {index: turn.hypotheses(words) for index, turn in enumerate(turns[first : first + step], first)}
        running = dict.fromkeys(messages, analyzer.initial)
        while running:
            states, found = analyzer.advance(list(running.values()), [next(messages[index]) for index in running])
            yield from zip(running, found, strict=True)
            running = {
                index: state for index, state, one in zip(running, states, found, strict=True) if not one.path.end
            }
