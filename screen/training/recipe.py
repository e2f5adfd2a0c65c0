"""What each shipped model learns from, and for how long."""

from dataclasses import dataclass, field, replace

from screen_modules.model import Architecture


@dataclass(frozen=True)
class Mix:
    """How many times an epoch goes through each corpus, and how many sentences it generates."""

    conversations: float = 0
    trees: float = 0
    treebanks: float = 0
    transcripts: float = 0
    atis: float = 0
    sgd: float = 0
    requests: float = 0
    corrections: float = 0
    own: float = 0
    rehearsal: float = 0
    templates: int = 0
    look_alikes: int = 0
    """Fluent sentences that look like repairs."""
    echoes: int = 0
    """Fluent requests in which a word is made to come twice."""
    recurring: float = 0
    """The written sentences in which one does by itself."""
    chat: int = 0
    repaired: float = 0
    """The share of the written sentences that get a slip and its repair."""
    stumbling: float = 0
    """The share of the fluent sentences of conversation that get slips."""


@dataclass(frozen=True)
class Stage:
    learner: str
    """Which networks learn: those of the "categories", of the "repairs" or of the "frames"."""
    epochs: int
    mix: Mix
    learning_rate: float = 3e-3
    weight_decay: float = 0.05
    batch_words: int = 2000
    taught: bool = False
    """Whether a teacher reads the conversations first."""


@dataclass(frozen=True)
class Recipe:
    stages: dict[str, Stage] = field(default_factory=dict)
    architecture: Architecture = "gated"
    commercial: bool = False
    """Whether to leave out every corpus whose licence does not allow commercial use."""
    atis_sentences: int | None = None
    """Learn from no more of ATIS than this."""
    deletion_threshold: float = 0.5

    def shortened(self, epochs: int) -> "Recipe":
        return replace(self, stages={name: replace(stage, epochs=epochs) for name, stage in self.stages.items()})


_LABELLED = Mix(trees=1, treebanks=1.5, atis=4, sgd=0.4, templates=13_000, repaired=0.25)
_REPAIRS = Mix(
    conversations=1, treebanks=0.3, atis=0.4, sgd=0.2, requests=2, corrections=2.5,
    templates=8000, look_alikes=12_000, echoes=15_000, recurring=1, repaired=0.4, stumbling=0.04,
)  # fmt: skip
_CATEGORIES = replace(_LABELLED, conversations=0.4, requests=0.7, look_alikes=2000, corrections=0.5)
_FRAMES = replace(_LABELLED, conversations=0.2, look_alikes=1300)


def _paper(times: int, sentences: int | None = None) -> Recipe:
    """An epoch goes so many times through the sentences of ATIS."""
    epochs_and_repairs = {"categories": (24, 0.2), "repairs": (8, 0.7), "frames": (8, 0.2)}
    stages = {
        name: Stage(name, epochs, Mix(atis=times, repaired=repaired), 1e-2, weight_decay=0, batch_words=500)
        for name, (epochs, repaired) in epochs_and_repairs.items()
    }
    return Recipe(stages, architecture="paper", atis_sentences=sentences)


RECIPES = {
    "default": Recipe(
        {
            "categories": Stage("categories", 10, _CATEGORIES),
            "repairs": Stage("repairs", 22, _REPAIRS),
            "distillation": Stage("repairs", 16, _REPAIRS, 2e-3, taught=True),
            "frames": Stage("frames", 8, _FRAMES),
        }
    ),
    "open": Recipe(
        {
            "categories": Stage("categories", 8, replace(_CATEGORIES, treebanks=3, sgd=0.3, chat=6000, stumbling=0.4)),
            "repairs": Stage("repairs", 18, replace(_REPAIRS, treebanks=1, transcripts=6, chat=14_000, stumbling=0.3)),
            "frames": Stage("frames", 6, replace(_FRAMES, treebanks=3, chat=5000, stumbling=0.3)),
        },
        commercial=True,
    ),
    "paper": _paper(1),
    "paper-37": _paper(100, sentences=37),
}
