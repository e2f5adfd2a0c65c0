"""What lasts from one turn of a stream to the next."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import NamedTuple

from screen.records import Form


class Situation(NamedTuple):
    """What the agent knows as a turn is spoken."""

    asked: tuple[str, ...] = ()
    """The slots that it has just asked for."""
    now: datetime | None = None
    """From which "tomorrow" counts, if not from the clock."""
    form_number: int = 0
    """How often the forms were cleared."""


class Briefing(NamedTuple):
    """What a program tells of the situation. None changes nothing."""

    asked: tuple[str, ...] | None = None
    now: datetime | None = None
    clear_form: bool = False


@dataclass
class Dialogue:
    """A stream's speakers share one."""

    ids: "count[int]" = field(default_factory=count)
    """Of its words."""
    situation: Situation = Situation()
    forms: dict[str | None, Form] = field(default_factory=dict)
    """By speaker."""

    def take(self, briefing: Briefing) -> None:
        asked, now, form_number = self.situation
        self.situation = Situation(
            asked if briefing.asked is None else briefing.asked, briefing.now or now, form_number + briefing.clear_form
        )
        if briefing.clear_form:
            self.forms.clear()
