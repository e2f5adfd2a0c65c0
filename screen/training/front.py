"""The word vectors, the speech interface's predictors and the category networks, which learn together."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from screen.training.batches import Batch
from screen.training.layers import behind, dropout
from screen.training.losses import activations, label_loss, prediction_loss
from screen.training.word_vectors import WordVectors
from screen_modules.categories import BASIC, CATEGORIES, units, width
from screen_modules.features import LEXICAL_SCALE, LONGEST_PAUSE


class Described(NamedTuple):
    """What the speech interface and the category part say of each word."""

    features: Tensor
    embedding: Tensor
    categories: Tensor
    category_scores: Tensor
    predicted_scores: Tensor
    predicted_word: Tensor


class Front(nn.Module):
    def __init__(self, vectors: WordVectors, speech: nn.Module, category: nn.Module) -> None:
        """Both networks take each word's form and its possible categories."""
        super().__init__()
        self.vectors, self.speech, self.category = vectors, speech, category

    def forward(self, batch: Batch, forget: bool) -> Described:
        embedding, possible = self.vectors(batch, forget)
        form = torch.cat([dropout(embedding, 0.15, self.training), batch.shape], -1)
        category_scores = self.category(form, possible)
        predicted = self.speech(behind(form, 1)[:, :, 0], behind(possible, 1)[:, :, 0]).float()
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
