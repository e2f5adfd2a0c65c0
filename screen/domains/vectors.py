"""A domain's word vectors as they learn: a map of the model's vector, plus the word's own, plus its affixes'."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from screen.networks.layers import dropout
from screen_modules.domain import rows
from screen_modules.lexicon import EMBEDDING, affix_rows
from screen_modules.model import Model
from screen_modules.spelling import spell

_COMMON_WORDS = 25_000
"""Of the model's. They let a domain understand words that its table does not have."""
_AFFIX_ROWS = 6000
_AFFIXES_LEFT = 0.25


class DomainVectors(nn.Module):
    def __init__(self, model: Model, tokens: Sequence[str], counts: Counter[str]) -> None:
        """`counts` tells how often each word stands in the table itself."""
        super().__init__()
        keys = [spell(token).key if token else "" for token in tokens]
        own = list(dict.fromkeys(keys))
        common = model.entries.words[: min(_COMMON_WORDS, len(model.weights["lexicon.words"]))]
        self.words = list(dict.fromkeys([*own, *common]))
        self._pretrained = torch.tensor(model.lexicon.rows(self.words)[:, EMBEDDING])
        numbers, is_common = {word: number for number, word in enumerate(own)}, set(common).__contains__
        self._word = torch.tensor([numbers[key] for key in keys])
        self._affixes = torch.tensor([affix_rows(key, _AFFIX_ROWS) for key in keys])
        self._spelling = torch.tensor([rows.spelling(token or "a") for token in tokens]).float()
        # A word that is rare here stands for those that the table lacks, and is often shown as they would be.
        self._forgetting = torch.tensor([0.05 + 0.75 / max(counts[word], 1) ** 0.7 for word in own])
        self._is_number = torch.tensor([word[:1].isdigit() for word in own])
        self._is_common = torch.tensor(list(map(is_common, own))) | self._is_number

        self.adapter = nn.Linear(self._pretrained.shape[1], rows.VECTOR, bias=False)
        self.own = nn.Parameter(torch.zeros(len(own), rows.VECTOR))
        self.affixes = nn.Parameter(torch.zeros(_AFFIX_ROWS, rows.VECTOR))

    def forward(self, token: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's vector and spelling."""
        word = self._word[token]
        is_known = torch.rand(token.shape) > self._forgetting[word]
        has_vector = is_known | (self._is_common[word] & (torch.rand(token.shape) < 0.8))
        pretrained = dropout(self._pretrained[word], 0.15, True) * has_vector[..., None]
        # Its affixes together would give a forgotten word away, so most become those of other words.
        own_rows = self._affixes[token]
        others = self._affixes[torch.randint(len(self._affixes), token.shape)]
        stays = (is_known | self._is_number[word])[..., None] | (torch.rand(own_rows.shape) < _AFFIXES_LEFT)
        affixes = functional.embedding(own_rows.where(stays, others), self.affixes).sum(2)
        own = functional.embedding(word, self.own) * is_known[..., None]
        return self.adapter(pretrained) + own + affixes, self._spelling[token]

    def arrays(self) -> dict[str, NDArray[Any]]:
        """As a domain's file holds them."""
        words = self.adapter(self._pretrained) + functional.pad(self.own, (0, 0, 0, len(self.words) - len(self.own)))
        words[0] = 0
        arrays = {}
        for name, vectors in (("words", words.detach()), ("affixes", self.affixes.detach())):
            scales = (vectors.abs().amax(1, keepdim=True) / 127).clamp(min=1e-4)
            arrays[f"{name}.vectors"] = (vectors / scales).round().to(torch.int8).numpy()
            arrays[f"{name}.scales"] = scales.numpy()
        return arrays
