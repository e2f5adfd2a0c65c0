"""What a recognizer's module declares: the marks of its formats, and how each is read."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from screen.input.readers.conversation import SpokenWord
from screen.input.readers.recognizers.channel import Channel
from screen.input.results import Result

Json = dict[str, Any]
Item = TypeVar("Item")

First = Annotated[
    list[Item], BeforeValidator(lambda items: items[:1] if isinstance(items, list) else items), Field(min_length=1)
]
"""In a mark, a list whose first item tells."""


class Mark(BaseModel):
    """The keys and values that only one format has. A field of the type None must be absent."""

    model_config = ConfigDict(strict=True, defer_build=True)

    @classmethod
    def required_keys(cls) -> list[list[str]]:
        """Each with all its spellings."""
        aliases = {name: field.validation_alias for name, field in cls.model_fields.items() if field.is_required()}
        return [
            list(map(str, alias.choices)) if isinstance(alias, AliasChoices) else [name]
            for name, alias in aliases.items()
        ]

    @classmethod
    def fits(cls, value: Json) -> bool:
        try:
            cls.model_validate(value)
        except ValidationError:
            return False
        return True


class LiveReader:
    """Reads the messages of one connection to a recognizer, and remembers what it must between them."""

    names_speakers = False
    """Whether a message's key `speaker` is the recognizer's. Elsewhere the user added it, to name the connection."""

    def __init__(self) -> None:
        self.channels: dict[object, Channel] = defaultdict(Channel)

    @property
    def channel(self) -> Channel:
        """The only one, for a recognizer that has no channels."""
        return self.channels[None]

    def numbered(self, number: object) -> Channel:
        return self.channels.setdefault(number, Channel(number))

    def read(self, message: Json) -> list[Result]:
        raise NotImplementedError

    def close(self) -> list[Result]:
        """Fixes whatever is still open, and ends its turns."""
        return [result for channel in self.channels.values() for result in channel.flush() + channel.end()]


class LiveFormat(NamedTuple):
    marks: tuple[type[Mark], ...]
    reader: type[LiveReader]


class TranscriptFormat(NamedTuple):
    marks: tuple[type[Mark], ...]
    read: Callable[[Json], Iterable[SpokenWord]]
    among_messages: LiveFormat | None = None
    """For a recognizer whose drafts can look just like a finished transcript."""


Format = LiveFormat | TranscriptFormat
