"""The five parts' networks in PyTorch, and their way into a model file and back."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from screen.training.batches import Batch
from screen.training.front import Described, Front
from screen.training.layers import Equality, Hindsight, Predictor, behind, dropout
from screen.training.losses import hindsight_loss, prediction_loss, repair_loss
from screen.training.paper import Cascade, NeighbourCorrection
from screen.training.word_vectors import WordVectors
from screen_modules.categories import BASIC, CATEGORIES, OUTPUTS, REPAIRS, Outputs, width
from screen_modules.correction.equality import COMPARED, EQUALITIES, FIRST_CATEGORY_EQUALITY
from screen_modules.features import SPEECH_FEATURES
from screen_modules.lexicon import Entries
from screen_modules.model import Architecture, Header, Model
from screen_modules.spelling import Shape


@dataclass(frozen=True)
class Sizes:
    embedding: int = 96
    speech: int = 128
    category: int = 160
    correction: int = 160
    subclause: int = 64
    case_frame: int = 128
    comparison: int = 24
    pair: int = 48
    correction_reach: int = 20
    subclause_reach: int = 4
    case_frame_reach: int = 8

    @property
    def form(self) -> int:
        return self.embedding + len(Shape._fields)

    @property
    def features(self) -> int:
        return self.form + width(CATEGORIES) + SPEECH_FEATURES

    @property
    def horizon(self) -> int:
        return self.correction_reach + max(self.subclause_reach, self.case_frame_reach)


SIZES: dict[Architecture, Sizes] = {"gated": Sizes(), "paper": Sizes(embedding=0, subclause=14, case_frame=14, pair=14)}


class Correction(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        hidden, reach = sizes.correction, sizes.correction_reach
        self.first = nn.GRU(sizes.features, hidden, batch_first=True)
        self.equality = Equality(sizes.embedding, hidden, sizes.comparison, reach)
        self.second = nn.GRU(hidden + reach * len(EQUALITIES), hidden, batch_first=True)
        self.hindsight = Hindsight(hidden, sizes.pair, reach, width(OUTPUTS["correction"]), len(EQUALITIES))
        self.training_only = nn.Linear(hidden, sizes.embedding)

    def forward(self, batch: Batch, said: Described) -> tuple[Tensor, Tensor, Tensor]:
        first = dropout(self.first(dropout(said.features, 0.1, self.training))[0], 0.15, self.training)
        equalities = self.equality(said.embedding, said.categories, batch.identity, first)
        second = dropout(self.second(torch.cat([first, equalities.flatten(2)], -1))[0], 0.15, self.training)
        return self.hindsight(second, batch.present, equalities), equalities, first

    def loss(self, batch: Batch, said: Described) -> Tensor:
        scores, equalities, first = self(batch, said)
        next_word = (
            prediction_loss(self.training_only(first[:, :-1]), said.embedding[:, 1:], batch.present[:, 1:])
            if first.shape[1] > 1
            else 0
        )
        return repair_loss(scores, batch) + 0.02 * (_equality_loss(equalities, said, batch.present) + next_word)


def _equality_loss(equalities: Tensor, said: Described, present: Tensor) -> Tensor:
    """Holds the four category comparisons to their names: 1 for equal categories, and -1 for others."""
    winners = torch.stack([said.categories[..., answers].argmax(-1) + 1 for answers in COMPARED.values()], -1)
    before = behind(winners, 2)
    given = equalities[:, :, :2, FIRST_CATEGORY_EQUALITY : FIRST_CATEGORY_EQUALITY + len(COMPARED)]
    error = (given - (2 * (before == winners[:, :, None]) - 1)) ** 2
    return (error * (before > 0))[present].mean()


class KeptWordTagger(nn.Module):
    """GEN-FRAME? and SLOT-FINDING, which see of a deleted word only that it was there."""

    def __init__(self, recurrent: nn.RNNBase, pair: int, reach: int, outputs: Outputs) -> None:
        super().__init__()
        self.outputs = outputs
        self.recurrent = recurrent
        self.hindsight = Hindsight(recurrent.hidden_size, pair, reach, width(outputs))

    def forward(self, batch: Batch, said: Described) -> Tensor:
        kept = batch.kept[..., None]
        inputs = torch.cat([dropout(said.features, 0.15, self.training) * kept, ~kept], -1)
        scores: Tensor = self.hindsight(dropout(self.recurrent(inputs)[0], 0.15, self.training), batch.present)
        return scores

    def loss(self, batch: Batch, said: Described) -> Tensor:
        return hindsight_loss(self(batch, said), self.outputs, batch, batch.kept)


class Networks(nn.Module):
    frequencies: Tensor

    def __init__(self, architecture: Architecture, vectors: WordVectors) -> None:
        super().__init__()
        self.architecture, sizes = architecture, SIZES[architecture]
        self.register_buffer("frequencies", torch.zeros(len(vectors.words)))
        self.correction: Correction | NeighbourCorrection
        if architecture == "paper":
            self.front = Front(vectors, Cascade(BASIC), Cascade(CATEGORIES))
            self.correction = NeighbourCorrection()
        else:
            speech = Predictor(sizes.form, sizes.speech, width(BASIC) + sizes.embedding)
            self.front = Front(vectors, speech, Predictor(sizes.form, sizes.category, width(CATEGORIES)))
            self.correction = Correction(sizes)

        def tagger(part: str, hidden: int, reach: int) -> KeptWordTagger:
            recurrent = (nn.RNN if architecture == "paper" else nn.GRU)(sizes.features + 1, hidden, batch_first=True)
            return KeptWordTagger(recurrent, sizes.pair, reach, OUTPUTS[part])

        self.subclause = tagger("subclause", sizes.subclause, sizes.subclause_reach)
        self.case_frame = tagger("case_frame", sizes.case_frame, sizes.case_frame_reach)

    @classmethod
    def of(cls, model: Model, counts: list[int]) -> "Networks":
        """The word vectors stay as they are, because every network reads them."""
        architecture = model.header.architecture
        networks = cls(architecture, WordVectors(counts, SIZES[architecture].embedding).requires_grad_(False))
        for part, network in networks._parts().items():
            weights = {name: torch.from_numpy(array) for name, array in model.network(part).items()}
            network.load_state_dict(weights, strict=False)
        networks.frequencies[:] = torch.from_numpy(model.network("lexicon")["frequencies"])
        return networks

    def learner(self, name: str) -> nn.Module:
        learners: dict[str, list[nn.Module]] = {
            "categories": [self.front],
            "repairs": [self.correction],
            "frames": [self.subclause, self.case_frame],
        }
        return nn.ModuleList(learners[name])

    def loss(self, learner: str, batch: Batch) -> Tensor:
        if learner == "categories":
            return self.front.loss(batch)
        with torch.no_grad():
            said = self.front(batch, forget=True)
        if learner == "repairs":
            return self.correction.loss(batch, said)
        return self.subclause.loss(batch, said) + self.case_frame.loss(batch, said)

    def doubts(self, batch: Batch) -> Tensor:
        """How likely each word is to go, once all the evidence is in."""
        scores, _, _ = self.correction(batch, self.front(batch, forget=False))
        doubts: Tensor = 1 - scores[:, :, -1, : len(REPAIRS)].softmax(-1)[..., 0]
        return doubts

    def model(self, entries: Entries, deletion_threshold: float) -> Model:
        parts = {part: network.state_dict() for part, network in self._parts().items()}
        parts["lexicon"] = self.front.vectors.tables() | {"frequencies": self.frequencies}
        weights = {
            f"{part}.{name}": array.detach().numpy()
            for part, arrays in parts.items()
            for name, array in arrays.items()
            if not name.startswith("training_only")
        }
        horizon = SIZES[self.architecture].horizon
        header = Header(architecture=self.architecture, horizon=horizon, deletion_threshold=deletion_threshold)
        return Model(header, entries, weights)

    def _parts(self) -> dict[str, nn.Module]:
        return {
            "lexicon": self.front.vectors,
            "speech": self.front.speech,
            "category": self.front.category,
            "correction": self.correction,
            "subclause": self.subclause,
            "case_frame": self.case_frame,
        }
