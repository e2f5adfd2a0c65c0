"""Trains a domain."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from screen.domains.examples import Example, Piece
from screen.domains.lessons import Lesson, lessons
from screen.domains.variants import Variants
from screen.domains.vectors import DomainVectors
from screen.networks.domain import DomainNetwork
from screen.networks.layers import dropout, nothing_before
from screen_modules.domain import rows
from screen_modules.domain.mentions import NO_SLOT, STARTS, WITHDRAWN
from screen_modules.domain.model import Domain, DomainHeader
from screen_modules.model import Model
from screen_modules.spelling import spell

_MOST_VARIED_WORDS = 500_000
_MOST_VARIANTS = 50
"""Of each example."""
_MOST_WORDS_READ = 3_200_000
"""In all the epochs, which bounds the time."""
_MOST_EPOCHS = 7
_LEAST_STEPS = 400
_LESSON_WORDS = 1000
_LEARNING_RATE = 6e-3
_STRANGE_SHARE = 0.03
_COMMONEST_WORDS = 3000


class _Learner(nn.Module):
    def __init__(self, header: DomainHeader, vectors: DomainVectors) -> None:
        super().__init__()
        self.vectors, self.network = vectors, DomainNetwork(len(header.intents), len(header.slots))
        self.asked = nn.Parameter(torch.randn(len(header.slots), rows.ASKED) * 0.5)

    def loss(self, lesson: Lesson) -> Tensor:
        vector, spelling = self.vectors(lesson.token)
        present = (lesson.token > 0).float()
        asked = (lesson.asked @ self.asked)[:, None].expand(-1, present.shape[1], -1)
        read = [dropout(vector, 0.2, True), spelling, dropout(lesson.categories, 0.15, True), asked]
        words = torch.cat([*read, lesson.deleted[..., None], present[..., None]], -1)
        _, evidence, intents = self.network(words, nothing_before(words, self.network.remembered))

        # The last decision counts most, but the early ones are shown to users too.
        at_last, at_once = (self.network.slot_scores(some[:, 1:]) for some in (evidence.sum(1), evidence[:, 0]))
        slots = _slot_loss(at_last, lesson) + 0.1 * _slot_loss(at_once, lesson)
        lengths = present.sum(1, keepdim=True)
        weight = (present.cumsum(1) == lengths) * present + 0.2 * present / lengths
        right = lesson.intent[:, None].expand_as(present)
        errors = functional.cross_entropy(intents.transpose(1, 2), right, reduction="none", label_smoothing=0.02)
        return (slots + 2 * (errors * weight).sum()) / present.sum()


def _slot_loss(scores: Tensor, lesson: Lesson) -> Tensor:
    slot = functional.cross_entropy(scores[..., NO_SLOT:].flatten(0, 1), lesson.slot.flatten(), reduction="sum")
    right = torch.stack([lesson.starts, lesson.withdrawn], -1)
    errors = functional.binary_cross_entropy_with_logits(scores[..., [STARTS, WITHDRAWN]], right, reduction="none")
    return slot + errors[lesson.slot > 0].sum()


def train(
    examples: Sequence[Example], header: DomainHeader, model: Model, seed: int, report: Callable[[float], None]
) -> Domain:
    """`report` is told the share that is done."""
    random, tokens = Random(seed), {"": 0}
    varied = _varied(examples, header, model, random)
    all_lessons = list(lessons(varied, header, model, tokens, _LESSON_WORDS))
    steps = max(min(_MOST_EPOCHS * len(all_lessons), _MOST_WORDS_READ // _LESSON_WORDS), _LEAST_STEPS)
    counts = Counter(spell(word).key for example in examples for word in example.words)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        learner = _Learner(header, DomainVectors(model, list(tokens), counts))
        optimizer = torch.optim.AdamW(learner.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
        unread: list[Lesson] = []
        for step in range(steps):
            unread = unread or random.sample(all_lessons, len(all_lessons))
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min((step + 1) / 50, 1 - step / steps)
            optimizer.zero_grad()
            torch.autograd.backward(learner.loss(unread.pop()))
            nn.utils.clip_grad_norm_(learner.network.parameters(), 1.0)
            optimizer.step()
            report((step + 1) / steps)
    weights = {f"network.{name}": array.numpy() for name, array in learner.network.state_dict().items()}
    arrays = learner.vectors.arrays() | weights | {"asked": learner.asked.detach().numpy()}
    return Domain(header, learner.vectors.words, arrays)


def _varied(examples: Sequence[Example], header: DomainHeader, model: Model, random: Random) -> list[Example]:
    """The examples, their variants, and some rows of random words, in which nothing fits."""
    variants, varied = Variants(examples, header.slots, random), list(examples)
    words = sum(len(example.words) for example in examples)
    wanted = min(_MOST_VARIED_WORDS, _MOST_VARIANTS * words)
    for example in cycle(random.sample(examples, len(examples))):
        if words >= wanted:
            break
        varied.append(variants(example))
        words += len(varied[-1].words)
    common = model.entries.words[1:_COMMONEST_WORDS]
    rarities = [1 / rank**0.8 for rank in range(10, 10 + len(common))]
    strange = iter(random.choices(common, rarities, k=10 * int(_STRANGE_SHARE * len(varied))))
    for _ in range(int(_STRANGE_SHARE * len(varied))):
        varied.append(Example("", (), [Piece(tuple(next(strange) for _ in range(random.randint(2, 10))))]))
    random.shuffle(varied)
    return varied
