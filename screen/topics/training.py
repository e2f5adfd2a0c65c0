"""Trains a plausibility network."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from screen.networks.topic import PlausibilityStep
from screen.topics.hyperparameters import Hyperparameters
from screen.topics.vectors import learn_vectors
from screen_modules.topic.model import TopicHeader, TopicModel
from screen_modules.topic.significance import words_of

_LONGEST_PHRASE = 200
_LEAST_STEPS = 300
_PLENTY = 20_000
_EARLY_WEIGHT = 0.3
"""Of all of a phrase's words together, against its last: the network is to answer as soon as it can."""


def train(texts: Sequence[str], labels: Sequence[str], settings: Hyperparameters, seed: int = 1) -> TopicModel:
    labelled = [(words, label) for text, label in zip(texts, labels, strict=True) if (words := words_of(text))]
    return train_on_words([words for words, _ in labelled], [label for _, label in labelled], settings, seed)


def train_on_words(
    phrases: Sequence[Sequence[str]],
    labels: Sequence[str],
    settings: Hyperparameters,
    seed: int,
    only: Sequence[int] = (),
) -> TopicModel:
    """The vectors come from all the phrases. `only` names those that the network learns from, if not all."""
    classes = settings.classes_of(labels)
    phrases = [phrase[:_LONGEST_PHRASE] for phrase in phrases]
    numbers = np.array(list(map({label: number for number, label in enumerate(classes)}.__getitem__, labels)))
    learned = learn_vectors(phrases, numbers, settings.rich, seed)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        summing = settings.rich and settings.contexts > 0
        network = PlausibilityStep(learned.unseen.shape[1], settings.hidden, settings.contexts, len(classes), summing)
        vectors = torch.split(torch.from_numpy(learned.unseen), list(map(len, phrases)))
        chosen = list(only or range(len(phrases)))
        _learn(network, [vectors[at] for at in chosen], torch.from_numpy(numbers[chosen]), settings, learned.pair_width)
    weights = {f"network.{name}": array.numpy() for name, array in network.state_dict().items()}
    return TopicModel(TopicHeader(classes=classes), learned.words, learned.arrays | weights)


def _learn(
    network: PlausibilityStep, vectors: Sequence[Tensor], numbers: Tensor, settings: Hyperparameters, pair_width: int
) -> None:
    lengths = torch.tensor(list(map(len, vectors)))
    targets = functional.one_hot(numbers).float()
    groups = torch.split((lengths + torch.rand(len(lengths))).argsort(), min(max(len(lengths) // 50, 16), 128))
    batches = [(pad_sequence([vectors[at] for at in group], True), lengths[group], targets[group]) for group in groups]
    epochs = settings.epochs or max(8, -(-_LEAST_STEPS // len(batches)))
    order = torch.cat([torch.randperm(len(batches)) for _ in range(epochs)]).tolist()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    # From few phrases, a network that starts out well has little to learn, and much to learn by heart.
    rate = settings.learning_rate * (min(len(lengths) / _PLENTY, 1) ** 0.5 if len(network.fading) else 1)
    for step, index in enumerate(order):
        inputs, length, target = batches[index]
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1 - step / len(order))
        scores = network.scores(_with_unknown_words(inputs, settings.noise, pair_width))
        place = torch.arange(1, inputs.shape[1] + 1)
        weight = (place == length[:, None]) + _EARLY_WEIGHT * (place <= length[:, None]) / length[:, None]
        errors = functional.binary_cross_entropy_with_logits(
            scores, target[:, None].expand_as(scores), reduction="none"
        )
        optimizer.zero_grad()
        torch.autograd.backward((errors.sum(2) * weight).sum() / len(length))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()


def _with_unknown_words(inputs: Tensor, noise: float, pair_width: int) -> Tensor:
    heard = torch.rand(*inputs.shape[:2], 1) >= noise
    inputs = inputs * heard
    inputs[:, 1:, inputs.shape[2] - pair_width :] *= heard[:, :-1]
    return inputs
