"""The second paper's experiment: how a small network and two baselines bear up as words go missing."""

from collections.abc import Container
from pathlib import Path
from random import Random

import numpy as np
from matplotlib.figure import Figure

from screen.evaluation.measures import mean
from screen.files import writing
from screen.topics.filters import Filter
from screen.topics.hyperparameters import PAPER
from screen.topics.labelled import Labelled, score
from screen.topics.training import train_on_words
from screen_modules.topic.model import TopicModel

NOISES = (0, 0.05, 0.1, 0.2)
PUBLISHED = "the paper's network, on its own corpus"
_STOP_WORDS = frozenset(
    """a an and as at by for from in into is its of on or the their to with
    als am an auf aus bei das dem den der des die durch ein eine einer eines für im in ist mit nach oder über und unter
    vom von zu zum zur - : ; & /""".split()
)

Errors = dict[str, list[float]]
"""For each method, its share of wrong test phrases at each of NOISES."""


def run(training: Labelled, test: Labelled, size: int, runs: int) -> Errors:
    """The mean over several samples of `size` training phrases, from which the network learns.

    The vectors come from all the training phrases. The paper takes them from its whole corpus, which may mean the test
    phrases too, so one row counts those as well.
    """
    both = Labelled([*training.phrases, *test.phrases], [*training.labels, *test.labels])
    found = np.zeros((4, len(NOISES)))
    for seed in range(runs):
        sample = Random(seed).sample(range(len(training.labels)), min(size, len(training.labels)))
        for column, noise in enumerate(NOISES):
            noisy, settings = test.with_unknown_words(noise, runs + seed), PAPER.model_copy(update={"noise": noise})
            model, with_test = (train_on_words(*corpus, settings, seed, sample) for corpus in (training, both))
            right = (
                score(Filter(model), noisy).get("accuracy", 0),
                *(_average(model, noisy, stop) for stop in ((), _STOP_WORDS)),
                score(Filter(with_test), noisy).get("accuracy", 0),
            )
            found[:, column] += (1 - np.array(right)) / runs
    names = (
        "plausibility network",
        "average vector",
        "average vector without stop words",
        "the network, with the test phrases in its vectors",
    )
    return dict(zip(names, found.tolist(), strict=True)) | {PUBLISHED: [0.055, 0.064, 0.075, 0.122]}


def _average(model: TopicModel, test: Labelled, stop_words: Container[str]) -> float:
    entries = {word: entry for entry, word in enumerate(model.words) if word not in stop_words}
    vectors, classes = model.arrays["words.vectors"], model.header.classes
    return mean(
        classes[vectors[[entries.get(word, 0) for word in phrase]].sum(0).argmax()] == label
        for phrase, label in zip(*test, strict=True)
    )


def table(errors: Errors) -> str:
    rows = [["errors with so many words unknown", *(f"{noise:.0%}" for noise in NOISES)], ["---"] * (len(NOISES) + 1)]
    rows += [[name, *(f"{share:.1%}" for share in shares)] for name, shares in errors.items()]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def plot(errors: Errors, path: Path) -> None:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes, percents = figure.subplots(), [100 * noise for noise in NOISES]
    for (name, shares), marker in zip(errors.items(), "os^dx", strict=True):
        axes.plot(percents, np.array(shares) * 100, marker=marker, ls=":" if name == PUBLISHED else "-", label=name)
    axes.set(xlabel="unknown words (%)", ylabel="wrong test phrases (%)", xticks=percents, ylim=(0, None))
    axes.legend(frameon=False)
    with writing(path) as file:
        figure.savefig(file, format=path.suffix.removeprefix("."))
