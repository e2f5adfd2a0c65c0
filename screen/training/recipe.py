"""Trains a model, one stage after the other."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from screen.errors import InputError
from screen.training.batches import Batch, batches
from screen.training.corpora.wordnet import WordNet
from screen.training.curriculum import Corpora, Curriculum, Mix
from screen.training.layers import WordVectors
from screen.training.networks import Correction, Front, KeptWordTagger, Sizes
from screen.training.pretrained import Pretrained
from screen.training.sentences import keys
from screen.training.vocabulary import build_vocabulary
from screen_modules.categories import OUTPUTS
from screen_modules.model import Header, Model

Report = Callable[[str, float, float], None]
"""Is told the stage, the share of it that is done, and the loss."""


@dataclass(frozen=True)
class Stage:
    epochs: int
    mix: Mix
    learning_rate: float = 3e-3
    weight_decay: float = 0.05


_LABELLED = {"trees": 1, "treebanks": 1.5, "atis": 4, "sgd": 0.4, "templates": 3}
STAGES = {
    "categories": Stage(
        10, Mix(**_LABELLED, conversations=0.4, requests=0.7, look_alikes=0.5, corrections=0.5, repaired=0.25)
    ),
    "repairs": Stage(
        22,
        Mix(
            conversations=1, treebanks=0.5, atis=0.6, sgd=0.25, requests=2, corrections=2,
            templates=2.5, look_alikes=2.5, repaired=0.4,
        ),
    ),
    "frames": Stage(8, Mix(**_LABELLED, conversations=0.2, look_alikes=0.3, repaired=0.25)),
}  # fmt: skip


@dataclass(frozen=True)
class Recipe:
    seed: int = 1
    sizes: Sizes = field(default_factory=Sizes)
    stages: dict[str, Stage] = field(default_factory=lambda: STAGES)
    batch_words: int = 2000
    deletion_threshold: float = 0.5


class Trainer:
    def __init__(self, corpora: Corpora, wordnet: WordNet, pretrained: Pretrained, recipe: Recipe) -> None:
        torch.manual_seed(recipe.seed)
        self._corpora, self._recipe = corpora, recipe
        self._cities = [name.replace("_", " ") for name, category in wordnet.names.items() if category == "location"]
        sentences = (sentence for corpus in corpora.all for sentence in corpus)
        self.vocabulary = build_vocabulary(sentences, wordnet, pretrained.words)
        sizes, counts = recipe.sizes, self.vocabulary.counts
        start = pretrained.vectors(list(self.vocabulary.entries.words[: len(counts)]))
        self.front = Front(sizes, WordVectors(start, counts, sizes.embedding))
        self.correction = Correction(sizes)
        self.subclause = KeptWordTagger(sizes, sizes.subclause, sizes.subclause_reach, OUTPUTS["subclause"])
        self.case_frame = KeptWordTagger(sizes, sizes.case_frame, sizes.case_frame_reach, OUTPUTS["case_frame"])

    def train(self, checkpoints: Path, report: Report) -> Model:
        """Trains each stage that has no checkpoint yet, and loads the others."""
        learners: dict[str, tuple[nn.Module, Callable[[Batch], Tensor]]] = {
            "categories": (self.front, self.front.loss),
            "repairs": (self.correction, self._loss_of(self.correction)),
            "frames": (
                nn.ModuleList([self.subclause, self.case_frame]),
                self._loss_of(self.subclause, self.case_frame),
            ),
        }
        for name, stage in self._recipe.stages.items():
            network, loss = learners[name]
            checkpoint = checkpoints / f"{name}.pt"
            if checkpoint.exists():
                try:
                    network.load_state_dict(torch.load(checkpoint, weights_only=True))
                except (RuntimeError, UnpicklingError, EOFError, LookupError):
                    raise InputError(f"{checkpoint}: damaged, or of a run on other data") from None
            else:
                self._run(name, stage, network, loss, report)
                torch.save(network.state_dict(), unfinished := checkpoint.with_suffix(".part"))
                unfinished.replace(checkpoint)
            network.eval()
        return self.model()

    def model(self) -> Model:
        networks = {
            "lexicon": self.front.vectors.tables() | {"frequencies": self._frequencies()},
            "speech": self.front.speech.state_dict(),
            "category": self.front.category.state_dict(),
            "correction": self.correction.state_dict(),
            "subclause": self.subclause.state_dict(),
            "case_frame": self.case_frame.state_dict(),
        }
        weights = {
            f"{part}.{name}": array.detach().numpy()
            for part, arrays in networks.items()
            for name, array in arrays.items()
            if not name.startswith("training_only")
        }
        header = Header(horizon=self._recipe.sizes.horizon, deletion_threshold=self._recipe.deletion_threshold)
        return Model(header, self.vocabulary.entries, weights)

    def _frequencies(self) -> Tensor:
        """As the predictors met the words, because they learned only how much likelier than that a word is."""
        curriculum = Curriculum(self._corpora, self.vocabulary, self._cities, Random(self._recipe.seed))
        find = self.vocabulary.entries.find
        entries = [find(key) for turn in curriculum.epoch(STAGES["categories"].mix) for key in keys(turn)]
        counts = torch.tensor(entries).bincount(minlength=len(self.vocabulary.counts))[: len(self.vocabulary.counts)]
        counts[0] = 0
        return ((counts + 0.3) / len(entries)).log()

    def _loss_of(self, *networks: Correction | KeptWordTagger) -> Callable[[Batch], Tensor]:
        def loss(batch: Batch) -> Tensor:
            with torch.no_grad():
                said = self.front(batch, forget=True)
            return torch.stack([network.loss(batch, said) for network in networks]).sum()

        return loss

    def _run(
        self, name: str, stage: Stage, network: nn.Module, loss: Callable[[Batch], Tensor], report: Report
    ) -> None:
        # Each stage has its own seed, so that resuming from a checkpoint gives the same model.
        random = Random(f"{self._recipe.seed} {name}")
        torch.manual_seed(random.getrandbits(32))
        shuffler = np.random.default_rng(random.getrandbits(32))
        curriculum = Curriculum(self._corpora, self.vocabulary, self._cities, random)
        optimizer = torch.optim.AdamW(
            network.parameters(), betas=(0.9, 0.98), weight_decay=stage.weight_decay, fused=True
        )
        has_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        network.train()
        for epoch in range(stage.epochs):
            lesson = batches(curriculum.epoch(stage.mix), self.vocabulary.entries, self._recipe.batch_words, shuffler)
            for step, batch in enumerate(lesson, 1):
                done = (epoch + step / len(lesson)) / stage.epochs
                optimizer.param_groups[0]["lr"] = stage.learning_rate * min(done / 0.02, 1.01 - done)
                with torch.autocast("cpu", enabled=has_bfloat16):
                    error = loss(batch)
                optimizer.zero_grad()
                torch.autograd.backward(error)
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                report(name, done, error.item())
