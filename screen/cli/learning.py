"""The commands that train and evaluate models."""

import gc
import json
import lzma
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from gzip import BadGzipFile
from pathlib import Path

import click

from screen import evaluation
from screen.analyzer import Analyzer
from screen.cli.common import model_option, progress_bar, write
from screen.errors import InputError, missing_extra
from screen.training.corpora.wordnet import WordNet
from screen.training.curriculum import read_corpora
from screen.training.sentences import unlabelled

_wordnet_option = click.option(
    "--wordnet", type=Path, default="/usr/share/wordnet", metavar="FOLDER", help="WordNet 3's database files."
)


@contextmanager
def _reading(data: Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, BadGzipFile, EOFError, KeyError, ValueError) as error:
        raise InputError(f"{data}: a corpus is damaged, or not laid out as docs/training.md says ({error!r})") from None


@click.command()
@click.option("--data", type=Path, required=True, metavar="FOLDER", help="The public corpora.")
@click.option("--out", type=Path, default="model.npz", metavar="FILE", help="The model file to make.")
@click.option(
    "--hold-out",
    type=Path,
    multiple=True,
    metavar="PATH",
    help="An evaluation set, or a folder of them, whose sentences are never trained on.",
)
@_wordnet_option
@click.option(
    "--encoder",
    default="sentence-transformers/all-MiniLM-L6-v2",
    help="Word vectors start from this model's: a Hugging Face name or a folder.",
)
@click.option(
    "--checkpoints",
    type=Path,
    metavar="FOLDER",
    help="Keep each finished stage here, and resume from those that are there.",
)
@click.option("--epochs", type=click.IntRange(1), help="Of each stage, in place of the recipe's numbers.")
@click.option("--seed", default=1)
def train(
    data: Path,
    out: Path,
    hold_out: tuple[Path, ...],
    wordnet: Path,
    encoder: str,
    checkpoints: Path | None,
    epochs: int | None,
    seed: int,
) -> None:
    """Train a model on the public corpora."""
    try:
        from screen.training.pretrained import Pretrained
        from screen.training.recipe import STAGES, Recipe, Trainer
    except ModuleNotFoundError as error:
        raise missing_extra(error, "training", "train") from None
    if out.exists() or not out.parent.is_dir():
        raise InputError(f"--out {out}: {'it exists already' if out.exists() else 'its folder does not exist'}")
    stages = {name: replace(stage, epochs=epochs or stage.epochs) for name, stage in STAGES.items()}
    sets = [file for path in hold_out for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]
    rows = [row for path in sets for row in evaluation.read_set(path)]
    held_out = [unlabelled(text) for row in rows for text in (row.text, row.clean) if text]

    with progress_bar() as progress, tempfile.TemporaryDirectory() as scratch:
        task = progress.add_task("Reading the corpora", total=None)
        with _reading(data):
            senses = WordNet(wordnet)
            corpora = read_corpora(data, senses, held_out)
        trainer = Trainer(corpora, senses, Pretrained(encoder), Recipe(seed=seed, stages=stages))
        # The corpora are millions of small objects, which the collector would walk again and again.
        gc.freeze()
        reported: set[tuple[str, int]] = set()

        def report(stage: str, done: float, loss: float) -> None:
            progress.update(task, description=f"{stage}, loss {loss:.3f}", total=1, completed=min(done, 0.999))
            if not progress.console.is_terminal and (tenth := (stage, int(done * 10))) not in reported:
                reported.add(tenth)
                click.echo(f"{stage}: {done:.0%}, loss {loss:.3f}", err=True)

        folder = checkpoints or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        out.write_bytes(trainer.train(folder, report).to_bytes())
    click.echo(f"wrote {out}")


@click.command()
@click.argument("sets", nargs=-1, type=Path)
@click.option("--data", type=Path, metavar="FOLDER", help="Also score the test parts of the public corpora.")
@_wordnet_option
@model_option
def evaluate(sets: tuple[Path, ...], data: Path | None, wordnet: Path, model: str) -> None:
    """Score a model on labelled SETS, and print one JSON line for each."""
    if not sets and not data:
        raise click.UsageError("give labelled sets, or --data")
    analyzer = Analyzer(model)
    with progress_bar() as progress:
        for path in progress.track(sets, description="Scoring"):
            write(json.dumps({"set": path.name, **evaluation.score_set(analyzer, evaluation.read_set(path))}) + "\n")
        if data:
            progress.add_task("Scoring the corpora", total=None)
            with _reading(data):
                corpora = evaluation.test_parts(data, WordNet(wordnet))
            for name, sentences in corpora.items():
                write(json.dumps({"set": name, **evaluation.score_sentences(analyzer, sentences)}) + "\n")
