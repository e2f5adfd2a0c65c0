"""A topic model: significance vectors, and the weights of a plausibility network."""

from pathlib import Path

from pydantic import Field

from screen_modules import archive


class TopicHeader(archive.Versioned):
    format: int = archive.FORMATS["topics"]
    kind: str = "topics"
    classes: list[str] = Field(min_length=2)


class TopicModel(archive.WordModel[TopicHeader]):
    @classmethod
    def load(cls, path: Path) -> "TopicModel":
        return cls._load(path, "topics", TopicHeader)
