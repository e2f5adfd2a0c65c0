"""The networks of the paper's Table 3 in PyTorch, and those that follow from them by analogy."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from screen.training.batches import Batch
from screen.training.front import Described
from screen_modules.categories import BASIC, CATEGORIES, REPAIRS, Outputs, units
from screen_modules.correction.equality import COMPARED
from screen_modules.correction.neighbours import LEVELS, neighbours
from screen_modules.networks.cascade import READS

_HIDDEN = {"phrase_start": 7}
_EQUALITY_HIDDEN = {"basic_syn": 8, "basic_sem": 8, "abstract_syn": 7, "abstract_sem": 7}


class Elman(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.recurrent = nn.RNN(inputs, hidden, batch_first=True)
        self.output = nn.Linear(hidden, outputs)

    def forward(self, inputs: Tensor) -> Tensor:
        scores: Tensor = self.output(self.recurrent(inputs)[0])
        return scores


class FeedForward(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.hidden, self.output = nn.Linear(inputs, hidden), nn.Linear(hidden, 2)

    def forward(self, inputs: Tensor) -> Tensor:
        """The scores of "no" and "yes"."""
        scores: Tensor = self.output(self.hidden(inputs).tanh()).float()
        return scores


class Cascade(nn.ModuleDict):
    def __init__(self, outputs: Outputs) -> None:
        super().__init__()
        for name, answers in outputs.items():
            units_out = 1 if name == "phrase_start" else len(answers)
            self[name] = Elman(len(BASIC[READS[name]]), _HIDDEN.get(name, 14), units_out)

    def forward(self, form: Tensor, possible: Tensor) -> Tensor:
        scores: dict[str, Tensor] = {}
        for name, network in self.items():
            # Each module learns by itself, as in the paper.
            inputs = possible[..., units(BASIC)[name]] if name in BASIC else scores[READS[name]].detach().softmax(-1)
            scores[name] = functional.pad(network(inputs).float(), (int(name == "phrase_start"), 0))
        return torch.cat(list(scores.values()), -1)


class NeighbourCorrection(nn.ModuleDict):
    def __init__(self) -> None:
        super().__init__(
            {name: FeedForward(2 * len(CATEGORIES[name]), size) for name, size in _EQUALITY_HIDDEN.items()}
        )
        self.update({level: FeedForward(3, 4) for level in LEVELS})

    def loss(self, batch: Batch, said: Described) -> Tensor:
        categories, identity = said.categories.flatten(0, 1), batch.identity[..., 0].flatten()
        labels = {name: bits.flatten() for name, bits in batch.labels.items()}
        later, word, phrase_end, phrase_start, own_start, is_end = _pairs(batch, said)
        repaired = labels["repair"] & ~(1 | 1 << REPAIRS.index("editing-term")) > 0
        loss = torch.zeros(())
        for level, earlier, alike, counted in (
            ("word_error", word, identity[word] == identity[later], word >= 0),
            (
                "phrase_error",
                phrase_end,
                identity[phrase_start] == identity[own_start],
                (phrase_end >= 0) & (is_end > 0),
            ),
        ):
            verdicts = [alike.float()]
            for name in LEVELS[level]:
                scores = self[name](
                    torch.cat([categories[earlier, COMPARED[name]], categories[later, COMPARED[name]]], 1)
                )
                verdicts.append(scores.detach().softmax(1)[:, 1])
                loss = loss + self._equality_loss(name, categories[batch.present.flatten(), COMPARED[name]])
            wrong = repaired[earlier] & (repaired[phrase_start] | (level == "word_error"))
            errors = functional.cross_entropy(self[level](torch.stack(verdicts, 1)), wrong.long(), reduction="none")
            loss = loss + (errors * counted).sum() / max(len(later), 1)
        return loss

    def _equality_loss(self, name: str, activations: Tensor) -> Tensor:
        """On as many equal pairs as unequal ones, so that "never equal" does not pay."""
        winners = activations.argmax(1)
        by_category = (winners + torch.rand(len(winners))).argsort()
        first = torch.cat([by_category, by_category])
        second = torch.cat([by_category.roll(1), torch.randperm(len(winners))])
        scores = self[name](torch.cat([activations[first], activations[second]], 1))
        return functional.cross_entropy(scores, (winners[first] == winners[second]).long())


def _pairs(batch: Batch, said: Described) -> tuple[Tensor, ...]:
    """Each word that is no noise, its neighbours, and whether it ends its phrase: as rows of the flattened batch."""
    rows = []
    length = batch.present.shape[1]
    skipped, opens = (batch.noise | ~batch.present).tolist(), (said.categories[..., -1] > 0.5).tolist()
    for turn, (is_noise, starts) in enumerate(zip(skipped, opens, strict=True)):
        words = [at for at in range(length) if not is_noise[at]]
        for at, following in zip(words, [*words[1:], None], strict=False):
            found = [-1 if index is None else turn * length + index for index in neighbours(is_noise, starts, at)]
            rows.append((turn * length + at, *found, following is None or starts[following]))
    return torch.from_numpy(np.array(rows, np.int64).reshape(-1, 6)).unbind(1)
