"""Training plausibility networks."""

import json
import pickle
from random import Random

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the extra `filter`")

from sklearn.model_selection import cross_val_score

import screen
from screen.topics.vectors import learn_vectors
from tests.support.cluster import run
from tests.support.manual import assert_runs, blocks

WORDS = {
    "music": "symphony opera violin melody jazz Orgelmusik",
    "law": "contract court statute liability Strafrecht verdict",
    "maths": "algebra theorem integral topology Zahlentheorie matrix",
}
FILLING = "the of an introduction to history and new".split()


def titles(count, seed=0):
    random = Random(seed)
    labels = [list(WORDS)[at % 3] for at in range(count)]
    return [" ".join([*random.sample(FILLING, 2), *random.sample(WORDS[label].split(), 2)]) for label in labels], labels


@pytest.fixture(scope="module")
def classifier():
    return screen.PlausibilityClassifier().fit(*titles(90))


def test_a_significance_vector_is_a_words_share_in_each_class():
    learned = learn_vectors([["of", "music"], ["of", "law"], ["of", "courts"]], np.array([0, 1, 1]), False, seed=1)
    vectors = dict(zip(learned.words, learned.arrays["words.vectors"].tolist(), strict=True))
    assert (vectors[""], vectors["music"], vectors["of"]) == ([0, 0], [1, 0], pytest.approx([1 / 3, 2 / 3]))
    # In training, a word's own phrase does not count, so it cannot give the answer away.
    assert learned.unseen[:2].tolist() == [[0, 1], [0, 0]]


def test_it_waits_for_a_significant_word_and_holds_its_class_over_unknown_ones(classifier):
    trace = classifier.filter_.trace("introduction to Zahlentheorien algebra qqq zzz")
    assert [topic.classes for topic in trace] == [[], [], *[["maths"]] * 4]


def test_it_follows_the_conventions_of_scikit_learn(classifier):
    texts, labels = titles(30, seed=1)
    assert classifier.score(texts, labels) == 1
    assert pickle.loads(pickle.dumps(classifier)).predict_proba([*texts, ""]).sum(1) == pytest.approx(1)
    numbers = [{"music": 10, "law": 2, "maths": 33}[label] for label in labels]
    assert cross_val_score(screen.PlausibilityClassifier(epochs=40), texts, numbers, cv=2).mean() > 0.9
    with pytest.raises(screen.InputError, match="two classes"):
        screen.PlausibilityClassifier().fit(["a", "b"], [1, 1])


def test_the_commands_train_score_and_run_the_experiment(tmp_path):
    (tmp_path / "titles.csv").write_text(
        "label,text\n" + "".join(f"{label},{text}\n" for text, label in zip(*titles(60), strict=True))
    )
    run(
        "filter",
        "train",
        "titles.csv",
        "--out",
        "titles.npz",
        "--hidden",
        8,
        "--hidden",
        8,
        "--contexts",
        2,
        cwd=tmp_path,
    )
    assert json.loads(run("filter", "evaluate", "titles.npz", "titles.csv", cwd=tmp_path).stdout)["accuracy"] == 1
    assert screen.Analyzer(topics=tmp_path / "titles.npz").analyze("an opera no a contract").topic.label == "law"
    table = run("filter", "experiment", "titles.csv", "titles.csv", "--runs", 1, cwd=tmp_path).stdout.splitlines()
    assert table[2].startswith("| plausibility network | 0.0% |")
    assert (tmp_path / "experiment.png").read_bytes().startswith(b"\x89PNG")


def test_the_manuals_example_runs(tmp_path):
    assert_runs(*blocks("filter.md", "python filter"), tmp_path)
    assert screen.Filter(tmp_path / "tickets.npz").classes == ["billing", "bug"]
