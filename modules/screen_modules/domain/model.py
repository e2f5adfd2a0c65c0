"""A domain: its intents and slots, its own word vectors, and the weights of its network.

It holds all the vectors that it reads, so that it goes on working with any model's categories.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from pydantic import Field

from screen_modules import archive
from screen_modules.messages import ValueType

MOST_INTENTS = 200
MOST_SLOTS = 100
REACH = 8
"""How many later words bear on a word's slot. With those that bear on a repair, that makes the horizon."""


class DomainHeader(archive.Versioned):
    format: int = archive.FORMATS["domain"]
    kind: str = "domain"
    intents: list[str] = Field(max_length=MOST_INTENTS)
    slots: dict[str, ValueType] = Field(max_length=MOST_SLOTS)


@dataclass(frozen=True)
class Domain:
    header: DomainHeader
    words: Sequence[str]
    """The first is empty, and stands for every unknown word."""
    arrays: dict[str, NDArray[Any]]
    digest: str = ""

    def to_bytes(self) -> bytes:
        return archive.packed(self.header, {"words": archive.array_of(self.words), **self.arrays})

    @classmethod
    def load(cls, path: Path) -> "Domain":
        with archive.unpacking(path, "domain") as (header, arrays, digest):
            return cls(DomainHeader.model_validate_json(header), archive.lines_of(arrays.pop("words")), arrays, digest)
