"""Trains a model, one stage after the other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from random import Random
from typing import Any, TypeVar
from zlib import crc32

import numpy as np
import torch
from torch import Tensor, nn

from screen.errors import InputError
from screen.training.batches import Batch, batches
from screen.training.corpora.collection import Corpora
from screen.training.corpora.wordnet import WordNet
from screen.training.curriculum import Curriculum
from screen.training.networks import SIZES, Networks
from screen.training.pretrained import Pretrained
from screen.training.recipe import RECIPES, Mix, Recipe, Stage
from screen.training.sentences import Sentence, keys
from screen.training.vocabulary import Vocabulary, build_vocabulary
from screen.training.word_vectors import AdaptedVectors, WordVectors
from screen_modules.model import Model

Report = Callable[[str, float, float], None]
"""Is told the stage, the share of it that is done, and the loss."""
Example = TypeVar("Example")

_TEACHING = Stage("teacher", 1, Mix(), learning_rate=1.5e-4, weight_decay=0.01)


@dataclass(frozen=True)
class Run:
    checkpoints: Path
    """Each stage is saved here after every epoch, and goes on from there."""
    report: Report
    seed: int = 1

    def learn(
        self,
        name: str,
        stage: Stage,
        network: nn.Module,
        lesson: Callable[[Random], Sequence[Example]],
        loss: Callable[[Example], Tensor],
        data: int = 0,
    ) -> None:
        """`data` is a number that tells this stage's data from any other."""
        learning = [weights for weights in network.parameters() if weights.requires_grad]
        optimizer = torch.optim.AdamW(learning, betas=(0.9, 0.98), weight_decay=stage.weight_decay, fused=True)
        checkpoint, purpose = self.checkpoints / f"{name}.pt", repr((stage, self.seed, data))
        has_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        # With several threads, the gradients of indexing would otherwise add up in any order.
        torch.use_deterministic_algorithms(True)
        network.train()
        for epoch in range(_resume(checkpoint, purpose, network, optimizer), stage.epochs):
            # Each epoch has its own seed, so that resuming gives the same model.
            random = Random(f"{self.seed} {name} {epoch}")
            torch.manual_seed(random.getrandbits(32))
            examples = lesson(random)
            for step, example in enumerate(examples, 1):
                done = (epoch + step / len(examples)) / stage.epochs
                optimizer.param_groups[0]["lr"] = stage.learning_rate * min(done / 0.02, 1.01 - done)
                with torch.autocast("cpu", enabled=has_bfloat16):
                    error = loss(example)
                optimizer.zero_grad()
                torch.autograd.backward(error)
                nn.utils.clip_grad_norm_(learning, 1.0)
                optimizer.step()
                self.report(name, done, error.item())
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            torch.save(state | {"purpose": purpose, "epochs": epoch + 1}, unfinished := checkpoint.with_suffix(".part"))
            unfinished.replace(checkpoint)
        network.eval()


def _resume(checkpoint: Path, purpose: str, network: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    """Returns how many epochs are done."""
    if not checkpoint.exists():
        return 0
    try:
        saved: dict[str, Any] = torch.load(checkpoint, weights_only=True)
        if saved["purpose"] != purpose:
            raise LookupError
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
    except (RuntimeError, UnpicklingError, EOFError, LookupError, TypeError):
        raise InputError(f"{checkpoint}: damaged, or of a run with other data or options") from None
    return int(saved["epochs"])


class Trainer:
    def __init__(self, corpora: Corpora, vocabulary: Vocabulary, networks: Networks) -> None:
        self.corpora, self.vocabulary, self.networks = corpora, vocabulary, networks.eval()

    @classmethod
    def anew(cls, corpora: Corpora, wordnet: WordNet, encoder: str, recipe: Recipe, seed: int) -> "Trainer":
        torch.manual_seed(seed)
        size = SIZES[recipe.architecture].embedding
        pretrained = Pretrained(encoder) if size else None
        sentences = (sentence for corpus in corpora.all for sentence in corpus)
        vocabulary = build_vocabulary(sentences, wordnet, pretrained.words if pretrained else ())
        words, counts = list(vocabulary.entries.words), vocabulary.counts
        vectors = WordVectors(counts, size)
        if pretrained:
            vectors = AdaptedVectors(counts, size, pretrained.vectors(words[: len(counts)]))
        networks = Networks(recipe.architecture, vectors)
        mix = RECIPES["open" if recipe.commercial else "default"].stages["categories"].mix
        networks.frequencies[:] = _frequencies(Curriculum(corpora, vocabulary, Random(seed)).epoch(mix), vocabulary)
        if recipe.atis_sentences:
            parsed = [sentence for sentence in corpora.atis if sentence[0].basic_syn]
            corpora = replace(corpora, atis=Random(seed).sample(parsed, min(recipe.atis_sentences, len(parsed))))
        return cls(corpora, vocabulary, networks)

    @classmethod
    def going_on_from(cls, model: Model, corpora: Corpora, seed: int) -> "Trainer":
        torch.manual_seed(seed)
        vocabulary = Vocabulary.of(model)
        return cls(corpora, vocabulary, Networks.of(model, vocabulary.counts))

    def train(self, recipe: Recipe, run: Run, teacher: str = "") -> Model:
        """`teacher` names the encoder that the stages that are taught learn from."""
        for name, stage in recipe.stages.items():
            corpora = self.corpora
            if stage.taught:
                corpora = replace(corpora, conversations=_read_by_teacher(corpora.conversations, teacher, run))
            random = Random(run.seed)
            lesson = partial(self._lesson, stage, Curriculum(corpora, self.vocabulary, random), random)
            data = crc32(repr((corpora.own, list(map(len, corpora.all)))).encode())
            run.learn(
                name,
                stage,
                self.networks.learner(stage.learner),
                lesson,
                partial(self.networks.loss, stage.learner),
                data,
            )
        return self.networks.model(self.vocabulary.entries, recipe.deletion_threshold)

    def _lesson(self, stage: Stage, curriculum: Curriculum, its_random: Random, random: Random) -> list[Batch]:
        its_random.seed(random.getrandbits(64))
        shuffler = np.random.default_rng(random.getrandbits(32))
        return batches(curriculum.epoch(stage.mix), self.vocabulary.entries, stage.batch_words, shuffler)


def _frequencies(turns: list[Sentence], vocabulary: Vocabulary) -> Tensor:
    """As the predictors meet the words, because they learn only how much likelier than that a word is."""
    entries = [vocabulary.entries.find(key) for turn in turns for key in keys(turn)]
    counts = torch.tensor(entries).bincount(minlength=len(vocabulary.counts))[: len(vocabulary.counts)]
    counts[0] = 0
    return ((counts + 0.3) / len(entries)).log()


def _read_by_teacher(conversations: list[Sentence], encoder: str, run: Run) -> list[Sentence]:
    if not (saved := run.checkpoints / "doubts.npy").exists():
        from screen.training.teacher import Teacher

        torch.manual_seed(run.seed)
        teacher = Teacher(encoder)
        run.learn("teacher", _TEACHING, teacher, partial(teacher.lesson, conversations), teacher.loss)
        np.save(unfinished := saved.with_suffix(".part.npy"), teacher.doubts(conversations).numpy())
        unfinished.replace(saved)
    doubts = np.load(saved).tolist()
    if len(doubts) != sum(map(len, conversations)):
        raise InputError(f"{saved}: of a run with other data")
    each = iter(doubts)
    return [[token._replace(doubt=next(each)) for token in sentence] for sentence in conversations]
