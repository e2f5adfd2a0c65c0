"""What a user can change about a model without training it."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from screen_modules.categories import BasicSem

LONGEST_PHRASE = 8


def _phrase(text: str) -> str:
    if not 0 < len(text.split()) <= LONGEST_PHRASE:
        raise ValueError(f"a phrase has 1 to {LONGEST_PHRASE} words, and {text[:60]!r} has {len(text.split())}")
    return text


def _word(text: str) -> str:
    if len(text.split()) != 1:
        raise ValueError(f"a filler is one word, and {text[:60]!r} has {len(text.split())}")
    return text.strip()


Phrase = Annotated[str, AfterValidator(_phrase)]
Word = Annotated[str, AfterValidator(_word)]


class Controls(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    protect: tuple[Phrase, ...] = ()
    """Words and phrases that are never deleted."""
    lexicon: dict[Phrase, BasicSem] = {}
    """More words, each with its basic semantic category."""
    fillers: tuple[Word, ...] = ()
    """More fillers, which always go."""
    drop_markers: bool = False
    """Whether discourse markers, such as "well" and "you know", go too."""
    threshold: Annotated[float, Field(gt=0, le=1)] | None = None
    """How sure the networks must be before a word goes, in place of the model's own figure."""
