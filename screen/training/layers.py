"""The layers in PyTorch. Each has a twin in screen_modules that computes the same in NumPy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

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


def dropout(values: Tensor, share: float, training: bool) -> Tensor:
    """With one mask for all the words of a turn, which is also far cheaper to draw."""
    if not training:
        return values
    return values * ((torch.rand(len(values), 1, values.shape[2]) > share) / (1 - share)).to(values.dtype)


class Predictor(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.recurrent = nn.GRU(inputs, hidden, batch_first=True)
        self.output = nn.Linear(hidden, outputs)

    def forward(self, form: Tensor, possible: Tensor) -> Tensor:
        scores: Tensor = self.output(dropout(self.recurrent(form)[0], 0.15, self.training))
        return scores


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

    def forward(self, embedding: Tensor, categories: Tensor, identity: Tensor, hidden: Tensor) -> Tensor:
        word = self.word(embedding)
        queries = [categories[..., units] @ self.categories[name] for name, units in COMPARED.items()]
        keys = [categories[..., units] for units in COMPARED.values()]
        queries += [word, *self.query(hidden).chunk(LEARNED - 1, -1)]
        keys += [word, *self.key(hidden).chunk(LEARNED - 1, -1)]
        scores = [_band(query @ key.mT, self.reach) for query, key in zip(queries, keys, strict=True)]
        phrase_word = identity[..., :1].where(categories[..., -1:] > 0.5, torch.nan)
        symbols = torch.cat([identity[..., :2], phrase_word], -1)
        same = behind(symbols, self.reach) == symbols[:, :, None]
        passed = behind(identity[..., 2:], self.reach) <= identity[:, :, None, 2:3]
        equalities = torch.cat([same, passed[..., :1] > passed[..., 1:], (torch.stack(scores, -1) / 4).tanh()], -1)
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
        length = hidden.shape[1]
        exists = (torch.arange(length)[:, None] > torch.arange(self.reach))[..., None]
        both = functional.linear(pairs.relu(), torch.cat([self.evidence.weight, self.onward.weight])) * exists
        # Evidence that a repair starts at some word also bears on the words from there onward.
        spread = torch.stack([torch.eye(self.reach), torch.ones(self.reach, self.reach).triu() / self.reach], -1)
        evidence = (spread.flatten(1) @ both.reshape(len(both), length, 2 * self.reach, -1)).float()
        given = functional.pad(evidence * present[..., None, None], (0, 0, 0, 0, 0, self.reach))
        distance = torch.arange(self.reach)
        received = given[:, torch.arange(length)[:, None] + distance + 1, distance]
        return torch.cat([self.own(hidden).float()[:, :, None], received], 2).cumsum(2)
