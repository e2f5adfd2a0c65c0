"""Follows what the domain part says of a turn's unfinished utterance."""

from datetime import date

from screen.input.dialogue import Situation
from screen.records import Intent, Mentions
from screen_modules.messages import DomainFindings, Mention


class Understanding:
    def __init__(self) -> None:
        self._first = 0
        """The position of the utterance's first word."""
        self._intents: list[tuple[str | None, float]] = []
        self._mentions: list[Mention] = []

    def take(self, findings: DomainFindings) -> None:
        self._intents[max(findings.start - self._first, 0) :] = findings.intents[max(self._first - findings.start, 0) :]
        while self._mentions and self._mentions[-1].positions[0] >= findings.mentions_start:
            self._mentions.pop()
        self._mentions += findings.mentions

    def intent(self, words: int) -> Intent:
        """After so many words."""
        return Intent(*self._intents[words - 1]) if words else Intent(None, 1.0)

    def mentions(self, words: int, situation: Situation) -> Mentions:
        """Among so many words, with positions that count from the first."""
        found = []
        for positions, slots, withdrawn in self._mentions:
            if inside := [at - self._first for at in positions if 0 <= at - self._first < words]:
                found.append(Mention(inside, slots, withdrawn))
        return Mentions(found, situation.now.date() if situation.now else date.today(), situation.form_number)

    def cut(self, words: int) -> None:
        self._first += words
        del self._intents[:words]
        self._mentions = [mention for mention in self._mentions if mention.positions[-1] >= self._first]
