"""The word vectors, the speech interface's predictors and the category networks, which learn together."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from screen.networks.gated import Predictor
from screen.networks.layers import activations, dropout, nothing_before
from screen.networks.paper import Cascade
from screen.training.batches import Batch
from screen.training.losses import label_loss, prediction_loss
from screen.training.word_vectors import WordVectors
from screen_modules.categories import BASIC, CATEGORIES, units, width


class Predictions(NamedTuple):
    category_scores: Tensor
    word: Tensor


class Front(nn.Module):
    def __init__(self, vectors: WordVectors, speech: Predictor | Cascade, category: Predictor | Cascade) -> None:
        super().__init__()
        self.vectors, self.speech, self.category = vectors, speech, category
        self.tells_plausibility = False
        """Only to the later networks of a model that has learned to read it."""

    def forward(self, batch: Batch, forget: bool) -> Tensor:
        """Each word's row as `screen_modules.features` lays it out, with no word deleted yet."""
        words, embedding = self._lexicon_rows(batch, forget)
        categories = activations(self._category_scores(words), CATEGORIES)
        pause, present = batch.pause[..., None], batch.present[..., None].float()
        plausibility = torch.zeros(*batch.present.shape, 3)
        if self.tells_plausibility:
            scores, next_word = self._predictions(words)
            allowed = activations(scores, BASIC) * batch.possible
            sums = [allowed[..., answers].sum(-1) for answers in units(BASIC).values()]
            plausibility = torch.stack([*sums, (next_word * embedding).sum(-1)], -1)
        return torch.cat([words, categories, pause, plausibility, torch.zeros_like(present), present], -1)

    def loss(self, batch: Batch) -> Tensor:
        words, embedding = self._lexicon_rows(batch, forget=True)
        category_scores, predicted = self._category_scores(words), self._predictions(words)
        # The predictors learn to foresee what the category networks will say, for which they need no labels.
        foreseen = activations(predicted.category_scores, BASIC).clamp(min=1e-6).log()
        surprise = -(foreseen * activations(category_scores, BASIC).detach()).sum(-1)[batch.present].mean()
        return (
            label_loss(category_scores, CATEGORIES, batch, batch.present)
            + 0.2 * surprise
            + 0.5 * prediction_loss(predicted.word, embedding, batch.present, noise=256)
        )

    def _lexicon_rows(self, batch: Batch, forget: bool) -> tuple[Tensor, Tensor]:
        embedding, possible = self.vectors(batch, forget)
        # No network reads a word's frequency, or whether it is spelled like a noise.
        identity = functional.pad(batch.identity, (0, 2))
        return torch.cat([identity, possible, dropout(embedding, 0.15, self.training), batch.shape], -1), embedding

    def _category_scores(self, words: Tensor) -> Tensor:
        scores: Tensor = self.category(words, nothing_before(words, self.category.remembered))[1]
        return scores

    def _predictions(self, words: Tensor) -> Predictions:
        previous = functional.pad(words, (0, 0, 1, -1))
        predicted = self.speech(previous, nothing_before(words, self.speech.remembered))[1].float()
        return Predictions(predicted[..., : width(BASIC)], predicted[..., width(BASIC) :])
