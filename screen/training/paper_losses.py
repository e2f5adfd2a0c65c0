"""What the paper's equality and error modules are penalised for."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from screen.networks.paper import NeighbourCorrection
from screen.training.batches import Batch
from screen_modules.categories import REPAIRS
from screen_modules.correction.equalities import COMPARED
from screen_modules.correction.neighbours import neighbours

_NO_SLIP = 1 << REPAIRS.index("none") | 1 << REPAIRS.index("editing-term")


def neighbour_loss(network: NeighbourCorrection, batch: Batch, categories: Tensor) -> Tensor:
    later, word, phrase_end, phrase_start, own_start, is_end = _pairs(batch, categories)
    categories, identity = categories.flatten(0, 1), batch.identity[..., 0].flatten()
    is_slip = batch.labels["repair"].flatten() & ~_NO_SLIP > 0

    def level_loss(level: int, earlier: Tensor, same_word: Tensor, wrong: Tensor, counted: Tensor) -> Tensor:
        _, scores = network(categories[earlier], categories[later], same_word.float()[:, None])
        errors = functional.cross_entropy(scores[:, level], wrong.long(), reduction="none")
        return (errors * counted).sum() / max(len(later), 1)

    loss = level_loss(0, word, identity[word] == identity[later], is_slip[word], word >= 0)
    same_start, wrong_phrase = (
        identity[phrase_start] == identity[own_start],
        is_slip[phrase_end] & is_slip[phrase_start],
    )
    loss = loss + level_loss(1, phrase_end, same_start, wrong_phrase, (phrase_end >= 0) & (is_end > 0))
    for name, answers in COMPARED.items():
        loss = loss + _equality_loss(network[name], categories[batch.present.flatten(), answers])
    return loss


def _equality_loss(module: nn.Module, activations: Tensor) -> Tensor:
    """On as many equal pairs as unequal ones, so that "never equal" does not pay."""
    # Equality is the same for every category, and a few sentences do not have them all.
    activations = torch.cat([activations, activations[:, torch.randperm(activations.shape[1])]])
    winners = activations.argmax(1)
    by_category = (winners + torch.rand(len(winners))).argsort()
    first = torch.cat([by_category, by_category])
    second = torch.cat([by_category.roll(1), torch.randperm(len(winners))])
    scores = module(activations[first], activations[second])
    return functional.cross_entropy(scores, (winners[first] == winners[second]).long())


def _pairs(batch: Batch, categories: Tensor) -> tuple[Tensor, ...]:
    """Each word that is no noise, its neighbours, and whether it ends its phrase: as rows of the flattened batch."""
    rows = []
    length = batch.present.shape[1]
    skipped, opens = (batch.noise | ~batch.present).tolist(), (categories[..., -1] > 0.5).tolist()
    for turn, (is_noise, starts) in enumerate(zip(skipped, opens, strict=True)):
        words = [at for at in range(length) if not is_noise[at]]
        for at, following in zip(words, [*words[1:], None], strict=False):
            found = [-1 if index is None else turn * length + index for index in neighbours(is_noise, starts, at)]
            rows.append((turn * length + at, *found, following is None or starts[following]))
    return torch.from_numpy(np.array(rows, np.int64).reshape(-1, 6)).unbind(1)
