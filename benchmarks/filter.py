"""Trains our filter, fastText and a linear SVM on one table, and scores and times them on another. One thread each."""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import tempfile
import time
from pathlib import Path

import click
import fasttext
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import screen
from screen.topics.labelled import Labelled


def ours(texts, labels):
    classifier = screen.PlausibilityClassifier().fit(texts, labels)
    return classifier.predict


def svm(texts, labels):
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True),
    )
    return make_pipeline(features, LinearSVC(C=0.5)).fit(texts, labels).predict


def fast_text(texts, labels):
    order = np.random.default_rng(1).permutation(len(texts))
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(f"__label__{labels[at]} {texts[at]}\n" for at in order)
        file.flush()
        model = fasttext.train_supervised(
            file.name, epoch=25, lr=0.5, wordNgrams=2, minn=3, maxn=5, thread=1, verbose=0
        )
    return lambda texts: [label.removeprefix("__label__") for (label,) in model.predict(texts)[0]]


def texts_of(labelled):
    """Everyone gets the same words. The peers have no unknown word, so a lost one is left out for all."""
    return [" ".join(filter(None, phrase)) for phrase in labelled.phrases]


def timed(function, *arguments):
    began = time.process_time()
    return function(*arguments), time.process_time() - began


@click.command(help=__doc__)
@click.argument("training", type=Path)
@click.argument("test", type=Path)
def main(training, test):
    training, test = Labelled.read(training), Labelled.read(test)
    whole, noisy = texts_of(test), texts_of(test.with_unknown_words(0.2, seed=1))
    print("| | accuracy | with 20% of the words lost | training | phrases/s, as a list | one a call |")
    print("| --- " * 6 + "|")
    for name, train in {"SCREEN": ours, "TF-IDF SVM": svm, "fastText": fast_text}.items():
        predict, seconds = timed(train, texts_of(training), training.labels)
        accuracies = [f"{np.mean(np.array(predict(texts)) == test.labels):.1%}" for texts in (whole, noisy)]
        speed = len(whole) / min(timed(predict, whole)[1] for _ in range(3))
        singly = 500 / timed(list, map(predict, ([text] for text in whole[:500])))[1]
        print(f"| {name} | {' | '.join(accuracies)} | {seconds:.0f} s | {speed:,.0f} | {singly:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
