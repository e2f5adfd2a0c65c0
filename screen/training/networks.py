"""The five parts' networks in PyTorch, and their losses."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from screen.training.batches import Batch
from screen.training.layers import Equality, Hindsight, WordVectors, behind
from screen_modules.categories import BASIC, CATEGORIES, OUTPUTS, Outputs, units, width
from screen_modules.correction.equality import COMPARED, EQUALITIES, FIRST_CATEGORY_EQUALITY
from screen_modules.features import LEXICAL_SCALE, LONGEST_PAUSE, SPEECH_FEATURES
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


def label_loss(scores: Tensor, outputs: Outputs, batch: Batch, counted: Tensor) -> Tensor:
    """Cross-entropy, where any of several answers may be right."""
    loss = torch.zeros(())
    for name, answers in units(outputs).items():
        logits = scores[..., answers].float()
        wrong = batch.labels[name][..., None] >> torch.arange(logits.shape[-1]) & 1 == 0
        loss = loss + ((logits.logsumexp(-1) - logits.masked_fill(wrong, -1e4).logsumexp(-1)) * counted).sum()
    return loss / batch.present.sum()


def activations(scores: Tensor, outputs: Outputs) -> Tensor:
    return torch.cat([scores[..., answers].float().softmax(-1) for answers in units(outputs).values()], -1)


def prediction_loss(predicted: Tensor, embedding: Tensor, present: Tensor, noise: int = 64) -> Tensor:
    """Teaches `predicted · embedding` to be the log of how much likelier a word is here than anywhere."""
    predicted, words = predicted[present], embedding[present]
    others = words[torch.randint(len(words), (noise,))]
    true = functional.softplus(log(noise) - (predicted * words).sum(-1).float())
    false = functional.softplus((predicted @ others.T).float() - log(noise)).sum(-1)
    return (true + false).mean()


class Described(NamedTuple):
    """What the speech interface and the category part say of each word."""

    features: Tensor
    embedding: Tensor
    categories: Tensor
    category_scores: Tensor
    predicted_scores: Tensor
    predicted_word: Tensor


class Predictor(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.recurrent = nn.GRU(inputs, hidden, batch_first=True)
        self.output = nn.Linear(hidden, outputs)

    def forward(self, inputs: Tensor) -> Tensor:
        scores: Tensor = self.output(functional.dropout(self.recurrent(inputs)[0], 0.15, self.training))
        return scores


class Front(nn.Module):
    """The word vectors, the speech interface's predictors and the category networks, which learn together."""

    def __init__(self, sizes: Sizes, vectors: WordVectors) -> None:
        super().__init__()
        self.vectors = vectors
        self.speech = Predictor(sizes.form, sizes.speech, width(BASIC) + sizes.embedding)
        self.category = Predictor(sizes.form, sizes.category, width(CATEGORIES))

    def forward(self, batch: Batch, forget: bool) -> Described:
        embedding = self.vectors(batch, forget)
        form = torch.cat([functional.dropout(embedding, 0.15, self.training), batch.shape], -1)
        category_scores = self.category(form)
        predicted = self.speech(behind(form, 1)[:, :, 0]).float()
        predicted_scores, predicted_word = predicted[..., : width(BASIC)], predicted[..., width(BASIC) :]
        expected = activations(predicted_scores, BASIC) * batch.possible
        speech = [
            batch.pause.clamp(max=LONGEST_PAUSE),
            *(expected[..., answers].sum(-1) for answers in units(BASIC).values()),
            (predicted_word * embedding).sum(-1) * LEXICAL_SCALE,
        ]
        categories = activations(category_scores, CATEGORIES)
        features = torch.cat([form, categories, torch.stack(speech, -1)], -1)
        return Described(features, embedding, categories, category_scores, predicted_scores, predicted_word)

    def loss(self, batch: Batch) -> Tensor:
        said: Described = self(batch, forget=True)
        # The predictors learn to foresee what the category networks will say, for which they need no labels.
        foreseen = activations(said.predicted_scores, BASIC).clamp(min=1e-6).log()
        surprise = -(foreseen * said.categories[..., : width(BASIC)].detach()).sum(-1)[batch.present].mean()
        return (
            label_loss(said.category_scores, CATEGORIES, batch, batch.present)
            + 0.2 * surprise
            + 0.5 * prediction_loss(said.predicted_word, said.embedding, batch.present, noise=256)
        )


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
        first = self.first(functional.dropout(said.features, 0.1, self.training))[0]
        first = functional.dropout(first, 0.15, self.training)
        phrase_word = batch.identity[..., :1].where(said.categories[..., -1:] > 0.5, torch.nan)
        symbols = torch.cat([batch.identity, phrase_word], -1)
        equalities = self.equality(said.embedding, said.categories, symbols, first)
        second = self.second(torch.cat([first, equalities.flatten(2)], -1))[0]
        second = functional.dropout(second, 0.15, self.training)
        return self.hindsight(second, batch.present, equalities), equalities, first

    def loss(self, batch: Batch, said: Described) -> Tensor:
        scores, equalities, first = self(batch, said)
        next_word = (
            prediction_loss(self.training_only(first[:, :-1]), said.embedding[:, 1:], batch.present[:, 1:])
            if first.shape[1] > 1
            else 0
        )
        return (
            _hindsight_loss(scores, OUTPUTS["correction"], batch, batch.present)
            + 0.02 * _equality_loss(equalities, said.categories, batch.present)
            + 0.02 * next_word
        )


def _equality_loss(equalities: Tensor, categories: Tensor, present: Tensor) -> Tensor:
    """Holds the four category comparisons to their names: 1 for equal categories, and -1 for others."""
    winners = torch.stack([categories[..., answers].argmax(-1) + 1 for answers in COMPARED.values()], -1)
    before = behind(winners, 2)
    given = equalities[:, :, :2, FIRST_CATEGORY_EQUALITY : FIRST_CATEGORY_EQUALITY + len(COMPARED)]
    error = (given - (2 * (before == winners[:, :, None]) - 1)) ** 2
    return (error * (before > 0))[present].mean()


def _hindsight_loss(scores: Tensor, outputs: Outputs, batch: Batch, counted: Tensor) -> Tensor:
    """The last decision counts most, but the early ones are shown to users too."""
    weights = {0: 0.05, 1: 0.05, 3: 0.1, -1: 1.0}
    losses = [weight * label_loss(scores[:, :, delay], outputs, batch, counted) for delay, weight in weights.items()]
    return torch.stack(losses).sum()


class KeptWordTagger(nn.Module):
    """GEN-FRAME? and SLOT-FINDING, which see of a deleted word only that it was there."""

    def __init__(self, sizes: Sizes, hidden: int, reach: int, outputs: Outputs) -> None:
        super().__init__()
        self.outputs = outputs
        self.recurrent = nn.GRU(sizes.features + 1, hidden, batch_first=True)
        self.hindsight = Hindsight(hidden, sizes.pair, reach, width(outputs))

    def forward(self, batch: Batch, said: Described) -> Tensor:
        kept = batch.kept[..., None]
        inputs = torch.cat([functional.dropout(said.features, 0.15, self.training) * kept, ~kept], -1)
        scores: Tensor = self.hindsight(
            functional.dropout(self.recurrent(inputs)[0], 0.15, self.training), batch.present
        )
        return scores

    def loss(self, batch: Batch, said: Described) -> Tensor:
        return _hindsight_loss(self(batch, said), self.outputs, batch, batch.kept)
