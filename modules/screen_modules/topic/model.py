"""A topic model: significance vectors, and the weights of a plausibility network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from pydantic import Field

from screen_modules import archive


class TopicHeader(archive.Versioned):
    format: int = archive.FORMATS["topics"]
    kind: str = "topics"
    classes: list[str] = Field(min_length=2)


@dataclass(frozen=True)
class TopicModel:
    header: TopicHeader
    words: Sequence[str]
    """The first is empty, and stands for every unknown word."""
    arrays: dict[str, NDArray[Any]]
    digest: str = ""

    def to_bytes(self) -> bytes:
        return archive.packed(self.header, {"words": archive.array_of(self.words), **self.arrays})

    @classmethod
    def load(cls, path: Path) -> "TopicModel":
        with archive.unpacking(path, "topics") as (header, arrays, digest):
            return cls(TopicHeader.model_validate_json(header), archive.lines_of(arrays.pop("words")), arrays, digest)
