"""The general plausibility network: hidden layers, each with any number of context layers.

Users choose its sizes, so unlike the other networks it is written as one step, which the export repeats.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import log

import torch
from torch import Tensor, nn
from torch.nn import functional

_KEPT_SHARE = 31 / 32
_FIRST_GAIN = 2.0


class Hidden(nn.Module):
    """A hidden layer that also reads its own last states. There may be none, one or several."""

    def __init__(self, inputs: int, size: int, contexts: int) -> None:
        super().__init__()
        self.weight_ih_l0 = nn.Parameter(torch.randn(size, inputs) / inputs**0.5)
        self.weight_hh_l0 = nn.Parameter(torch.eye(size, size * contexts) * 0.5)
        self.bias_ih_l0 = nn.Parameter(torch.zeros(size))

    def forward(self, inputs: Tensor, contexts: Tensor) -> tuple[Tensor, Tensor]:
        """The new state, and the context layers after it."""
        sums = functional.linear(inputs, self.weight_ih_l0, self.bias_ih_l0)
        state = torch.addmm(sums, contexts, self.weight_hh_l0.T).tanh()
        return state, torch.cat([state, contexts], 1)[:, : self.weight_hh_l0.shape[1]]


class PlausibilityStep(nn.Module):
    """Its state holds the sum of the vectors so far, in which the older ones fade, and then each layer's contexts."""

    fading: Tensor

    def __init__(self, inputs: int, hidden: Sequence[int], contexts: int, classes: int, summing: bool) -> None:
        super().__init__()
        sums = inputs * summing
        self.remembered = sums + contexts * sum(hidden)
        self.register_buffer("fading", torch.full((sums,), _KEPT_SHARE))
        sizes = [inputs + sums, *hidden]
        self.hidden = nn.ModuleList(Hidden(below, size, contexts) for below, size in pairwise(sizes))
        self.output = nn.Linear(sizes[-1] + sums, classes)
        if summing:
            # It starts as the regression that the vectors hold, so that even a few phrases are enough.
            nn.init.zeros_(self.output.weight)
            self.output.weight.data[:, -inputs:] = _FIRST_GAIN * torch.eye(2 * classes)[classes:].repeat(1, 3)
        nn.init.constant_(self.output.bias, -log(classes - 1))

    def forward(self, state: Tensor, vector: Tensor) -> tuple[Tensor, Tensor]:
        """The state and each class's score after one more word of each stream."""
        column = self.fading.shape[0]
        sums = state[:, :column] * self.fading + vector[:, :column]
        below, after = torch.cat([vector, sums], 1), [sums]
        for layer in self.hidden:
            assert isinstance(layer, Hidden)
            next_column = column + layer.weight_hh_l0.shape[1]
            below, contexts = layer(below, state[:, column:next_column])
            after.append(contexts)
            column = next_column
        return torch.cat(after, 1), self.output(torch.cat([below, sums], 1))

    def scores(self, vectors: Tensor) -> Tensor:
        """After each word of whole phrases."""
        state, scores = torch.zeros(len(vectors), self.remembered), []
        for vector in vectors.unbind(1):
            state, after_word = self(state, vector)
            scores.append(after_word)
        return torch.stack(scores, 1)
