"""The choices that make one plausibility network differ from another."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from screen.errors import InputError
from screen_modules.topic.network import MOST_LAYERS

MOST_CLASSES = 200


class Hyperparameters(BaseModel):
    model_config = ConfigDict(frozen=True)

    hidden: tuple[Annotated[int, Field(ge=1, le=2048)], ...] = Field(default=(48,), max_length=MOST_LAYERS)
    """The size of each hidden layer."""
    contexts: int = Field(default=1, ge=0, le=16)
    """How many of its earlier states each hidden layer reads: 0 is a feed-forward network, and 1 an Elman network."""
    rich: bool = True
    """Whether a word's pieces and its pairing with the word before have vectors too."""
    noise: float = Field(default=0.2, ge=0, lt=1)
    """The share of the words that each epoch shows as unknown."""
    epochs: int | None = Field(default=None, ge=1)
    """By default 8, or more for few phrases."""
    learning_rate: float = Field(default=7e-3, gt=0)

    @staticmethod
    def classes_of(labels: Iterable[str]) -> list[str]:
        classes = sorted(set(labels))
        if len(classes) < 2:
            found = f"every label is {classes[0]!r}" if classes else "there are no phrases"
            raise InputError(f"a filter needs two classes or more, and {found}")
        if len(classes) > MOST_CLASSES:
            raise InputError(f"there are {len(classes):,} classes, and the limit is {MOST_CLASSES}")
        return classes


PAPER = Hyperparameters(hidden=(10,), rich=False, noise=0, epochs=60)
