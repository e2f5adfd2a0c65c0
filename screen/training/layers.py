"""The layers in PyTorch. Each has a twin in screen_modules that computes the same in NumPy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from screen.training.batches import AFFIX_ROWS, Batch
from screen_modules.categories import BASIC, width
from screen_modules.correction.equality import COMPARED, EQUALITIES, LEARNED


def behind(values: Tensor, reach: int) -> Tensor:
    """For each word, the values of the words 1 to `reach` before it. Zeros stand before the first word."""
    padded = functional.pad(values, (0, 0, reach, 0))
    return padded[:, torch.arange(values.shape[1])[:, None] + reach - 1 - torch.arange(reach)]


def _band(pairs: Tensor, reach: int) -> Tensor:
    """From a score for every two words, each word's scores with the words 1 to `reach` before it."""
    length = pairs.shape[-1]
    earlier = torch.arange(length)[:, None] + reach - 1 - torch.arange(reach)
    return functional.pad(pairs, (reach, 0)).gather(-1, earlier.expand(*pairs.shape[:-2], length, reach))


class WordVectors(nn.Module):
    """A word's own vector, plus those of its affixes and of its categories in the lexicon."""

    pretrained: Tensor
    forgetting: Tensor

    def __init__(self, pretrained: Tensor, counts: list[int], size: int) -> None:
        super().__init__()
        self.register_buffer("pretrained", pretrained)
        # Rare words are often shown as unknown, which teaches the networks to go by shape and context.
        self.register_buffer("forgetting", 0.02 + 2 / (8 + torch.tensor(counts)))
        self.adapter = nn.Linear(pretrained.shape[1], size, bias=False)
        self.learned = nn.Parameter(torch.zeros(sum(count > 0 for count in counts[1:]) + 1, size))
        self._learned_row = torch.tensor([0, *(count > 0 for count in counts[1:])]).cumsum(0) * (
            torch.tensor(counts) > 0
        )
        self.affixes = nn.Parameter(torch.randn(AFFIX_ROWS, size) * 0.05)
        self.categories = nn.Parameter(torch.randn(width(BASIC), size) * 0.1)

    def own(self, entry: Tensor) -> Tensor:
        return functional.linear(self.pretrained[entry], self.adapter.weight).float() + functional.embedding(
            self._learned_row[entry], self.learned
        )

    def forward(self, batch: Batch, forget: bool) -> Tensor:
        entry, possible = batch.entry.where(batch.entry < len(self.pretrained), 0), batch.possible
        if forget:
            # Every mention of a word in a turn is forgotten together, as an unknown word would be.
            draw = (batch.identity[..., 0].double() * (1 + torch.rand(len(entry), 1, dtype=torch.double))).frac()
            chance = self.forgetting[entry]
            entry, possible = entry.where(draw > chance, 0), possible * (draw > chance / 2)[..., None]
        affixes = functional.embedding_bag(batch.affixes.flatten(0, 1), self.affixes, mode="sum")
        return self.own(entry) + affixes.view(*entry.shape, -1) + possible @ self.categories

    def tables(self) -> dict[str, Tensor]:
        words = self.own(torch.arange(len(self.pretrained)))
        return {"words": words, "affixes": self.affixes, "categories": self.categories}


class Equality(nn.Module):
    """Compares each word with the words before it."""

    def __init__(self, embedding: int, hidden: int, size: int, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.categories = nn.ParameterDict(
            {name: torch.eye(units.stop - units.start) * 6 - 3 for name, units in COMPARED.items()}
        )
        self.word = nn.Linear(embedding, size, bias=False)
        self.query = nn.Linear(hidden, size * (LEARNED - 1))
        self.key = nn.Linear(hidden, size * (LEARNED - 1))

    def forward(self, embedding: Tensor, categories: Tensor, symbols: Tensor, hidden: Tensor) -> Tensor:
        word = self.word(embedding)
        queries = [categories[..., units] @ self.categories[name] for name, units in COMPARED.items()]
        keys = [categories[..., units] for units in COMPARED.values()]
        queries += [word, *self.query(hidden).chunk(LEARNED - 1, -1)]
        keys += [word, *self.key(hidden).chunk(LEARNED - 1, -1)]
        scores = [_band(query @ key.mT, self.reach) for query, key in zip(queries, keys, strict=True)]
        same = behind(symbols, self.reach) == symbols[:, :, None]
        equalities = torch.cat([same, (torch.stack(scores, -1) / 4).tanh()], -1)
        assert equalities.shape[-1] == len(EQUALITIES)
        return equalities


class Hindsight(nn.Module):
    """Each word gives evidence on the labels of the words before it."""

    def __init__(self, hidden: int, size: int, reach: int, outputs: int, equalities: int = 0) -> None:
        super().__init__()
        self.reach = reach
        self.own = nn.Linear(hidden, outputs)
        self.later = nn.Linear(hidden, size)
        self.earlier = nn.Linear(hidden, size, bias=False)
        self.distance = nn.Parameter(torch.randn(reach, size) * 0.3)
        self.equalities = nn.Linear(equalities, size, bias=False) if equalities else None
        self.evidence = nn.Linear(size, outputs, bias=False)
        self.onward = nn.Linear(size, outputs, bias=False)
        nn.init.zeros_(self.onward.weight)

    def forward(self, hidden: Tensor, present: Tensor, equalities: Tensor | None = None) -> Tensor:
        """Each word's scores after 0 to `reach` more words."""
        pairs = (
            self.later(hidden)[:, :, None] + behind(self.earlier(hidden), self.reach) + self.distance.to(hidden.dtype)
        )
        if self.equalities is not None:
            pairs = pairs + self.equalities(equalities)
        pairs = pairs.relu()
        length = hidden.shape[1]
        exists = torch.arange(length)[:, None] > torch.arange(self.reach)
        # Evidence that a repair starts at some word also bears on the words from there onward.
        onward = (self.onward(pairs).float() * exists[..., None]).flip(2).cumsum(2).flip(2) / self.reach
        given = functional.pad((self.evidence(pairs) + onward) * present[..., None, None], (0, 0, 0, 0, 0, self.reach))
        distance = torch.arange(self.reach)
        received = given[:, torch.arange(length)[:, None] + distance + 1, distance]
        return torch.cat([self.own(hidden).float()[:, :, None], received], 2).cumsum(2)
