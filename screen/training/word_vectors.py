"""The vectors by which the networks know words, in PyTorch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from screen.training.batches import AFFIX_ROWS, Batch
from screen_modules.categories import BASIC, width


class WordVectors(nn.Module):
    """A word's own vector, plus those of its affixes and of its categories in the lexicon."""

    words: Tensor

    def __init__(self, counts: list[int], size: int) -> None:
        super().__init__()
        self.register_buffer("words", torch.zeros(len(counts), size))
        # Rare words are often shown as unknown, which teaches the networks to go by shape and context.
        self._forgetting = 0.02 + 2 / (8 + torch.tensor(counts))
        self.affixes = nn.Parameter(torch.randn(AFFIX_ROWS, size) * 0.05)
        self.categories = nn.Parameter(torch.randn(width(BASIC), size) * 0.1)

    def own(self, entry: Tensor) -> Tensor:
        return self.words[entry]

    def forward(self, batch: Batch, forget: bool) -> tuple[Tensor, Tensor]:
        """Each word's vector, and its possible categories."""
        entry, possible = batch.entry.where(batch.entry < len(self.words), 0), batch.possible
        if forget:
            # Every mention of a word in a turn is forgotten together, as an unknown word would be.
            draw = (batch.identity[..., 0].double() * (1 + torch.rand(len(entry), 1, dtype=torch.double))).frac()
            chance = self._forgetting[entry]
            entry, possible = entry.where(draw > chance, 0), possible * (draw > chance / 2)[..., None]
        affixes = functional.embedding(batch.affixes, self.affixes).sum(2)
        return self.own(entry) + affixes + possible @ self.categories, possible

    def tables(self) -> dict[str, Tensor]:
        words = self.own(torch.arange(len(self.words)))
        return {"words": words, "affixes": self.affixes, "categories": self.categories}


class AdaptedVectors(WordVectors):
    """Learns one map for all the pretrained vectors, so that words that no corpus has move with their like."""

    def __init__(self, counts: list[int], size: int, pretrained: Tensor) -> None:
        super().__init__(counts, size)
        self._pretrained = pretrained
        self.adapter = nn.Linear(pretrained.shape[1], size, bias=False)
        seen = torch.tensor([False, *(count > 0 for count in counts[1:])])
        self._learned_row = seen.cumsum(0) * seen
        self.learned = nn.Parameter(torch.zeros(int(seen.sum()) + 1, size))

    def own(self, entry: Tensor) -> Tensor:
        adapted: Tensor = self.adapter(self._pretrained[entry]).float()
        return adapted + functional.embedding(self._learned_row[entry], self.learned)
