"""Learns significance vectors from labelled phrases."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from screen_modules.arrays import Floats, Indices
from screen_modules.topic.significance import Keys, pair_keys, pieces_of, rows_in

FOLDS = 8
_FEW_PHRASES = 5000
_SMOOTHING = 3.0
_RIDGE = 0.5
_SOLVER_STEPS = 45
_PIECE_WEIGHT = 3.0
_ODDS_SCALE, _WEIGHT_SCALE = 0.015, 2.0
"""So that a phrase's sums do not saturate the network."""


class Learned(NamedTuple):
    words: list[str]
    arrays: dict[str, NDArray[Any]]
    """As the model file holds them."""
    unseen: Floats
    """Each training word's vector as it would be had its phrase not been seen, which is how new phrases look."""
    pair_width: int


def learn_vectors(phrases: Sequence[Sequence[str]], labels: Indices, rich: bool, seed: int) -> Learned:
    """Without `rich`, a vector is the paper's: the share of a word's uses that falls in each class."""
    words = list(dict.fromkeys(chain([""], *phrases)))
    index = {word: entry for entry, word in enumerate(words)}
    entries = np.array([index[word] for phrase in phrases for word in phrase], np.intp)
    owners = np.repeat(np.arange(len(phrases)), list(map(len, phrases)))
    pairs = pair_keys(np.roll(entries, 1) * (np.diff(owners, prepend=-1) == 0), entries)
    pieces, piece_owners = pieces_of(words)
    # Among many phrases, what is seen only once would triple the model and add next to nothing.
    least = 1 + (len(phrases) > _FEW_PHRASES) if rich else np.inf
    pair_table = _table(pairs, np.ones(len(pairs)), least)
    piece_table = _table(pieces, np.bincount(entries)[piece_owners], least)
    pair_rows = rows_in(pair_table, pairs)

    of_words = _counts(owners, entries, len(phrases), len(words))
    of_pairs = _counts(owners, pair_rows, len(phrases), len(pair_table))
    spelling = _counts(piece_owners, rows_in(piece_table, pieces), len(words), len(piece_table))
    pooling = sparse.diags_array(np.maximum(np.bincount(piece_owners, minlength=len(words)), 1) ** -0.5) @ spelling
    pooling = pooling.astype(np.float32).tocsr()

    # Every vector is learned once without each fold, and last from all the phrases.
    folds = (labels + np.random.default_rng(seed).random(len(labels))).argsort().argsort() % FOLDS
    seen = (folds[:, None] != np.arange(FOLDS + 1)).astype(np.float32)[..., None]
    members = np.eye(labels.max() + 1, dtype=np.float32)[labels][:, None] * seen
    word_counts = _times(of_words.T, members)
    vectors = [word_counts / np.maximum(word_counts.sum(2, keepdims=True), 1)]
    vectors += [np.zeros((len(table), FOLDS + 1, 0), np.float32) for table in (piece_table, pair_table)]
    if rich:
        counts = word_counts, _times(spelling.T, word_counts), _times(of_pairs.T, members)
        odds = list(map(_odds, counts))
        weights = _ridge(of_words, spelling, pooling, of_pairs, members, seen, odds)
        vectors = [np.concatenate((_ODDS_SCALE * one, other), 2) for one, other in zip(odds, weights, strict=True)]

    of_word, of_piece, of_pair = vectors
    fold = folds[owners]
    unseen = of_word[entries, fold], _times(pooling, of_piece)[entries, fold], of_pair[pair_rows, fold]
    arrays = {
        "words.vectors": of_word[:, -1],
        **{"pieces.keys": piece_table, "pieces.vectors": of_piece[:, -1]},
        **{"pairs.keys": pair_table, "pairs.vectors": of_pair[:, -1]},
    }
    return Learned(words, arrays, np.concatenate(unseen, 1, dtype=np.float32), of_pair.shape[2])


def _table(keys: Keys, uses: NDArray[Any], least: float) -> Keys:
    """The keys that are used often enough, after the 0 that stands for all others."""
    distinct, which = np.unique(keys, return_inverse=True)
    return np.union1d(distinct[np.bincount(which, uses) >= least], np.zeros(1, np.uint64))


def _counts(rows: Indices, columns: Indices, height: int, width: int) -> sparse.csr_array:
    """Column 0, for what is unknown, stays empty."""
    return sparse.csr_array(((columns > 0).astype(np.float32), (rows, columns)), (height, width))


def _times(matrix: sparse.sparray, by_fold: Floats) -> Floats:
    product: Floats = matrix @ by_fold.reshape(len(by_fold), by_fold[0].size)
    return product.reshape(len(product), *by_fold.shape[1:])


def _odds(counts: Floats) -> Floats:
    """How much likelier than by chance each class is, as a log. What was seldom seen says little."""
    totals = counts.sum(0) + 1
    expected = counts.sum(2, keepdims=True) * (totals / totals.sum(1, keepdims=True))
    smoothing = _SMOOTHING / counts.shape[2]
    odds: Floats = np.log((counts + smoothing) / (expected + smoothing))
    return odds


def _ridge(
    of_words: sparse.csr_array,
    spelling: sparse.csr_array,
    pooling: sparse.csr_array,
    of_pairs: sparse.csr_array,
    members: Floats,
    seen: Floats,
    odds: list[Floats],
) -> list[Floats]:
    """What each word, piece and pair says that the others in its phrases do not: ridge regression on TF-IDF."""
    word_uses = of_words.sum(0)
    rarities = [
        (weight * (1 + np.log((len(seen) + 1) / (np.minimum(uses, len(seen)) + 1)))).astype(np.float32) ** 2
        for weight, uses in ((1, word_uses), (_PIECE_WEIGHT, word_uses @ spelling), (1, of_pairs.sum(0)))
    ]
    lengths = of_words @ (rarities[0] + pooling.power(2) @ rarities[1]) + of_pairs @ rarities[2]
    scale = seen / np.sqrt(np.maximum(lengths, 1))[:, None, None]
    # A weight is held back less where the counts already point to its class, or away from it.
    word_freedom, piece_freedom, pair_freedom = (
        rarity[:, None, None] * (0.7 + 0.175 * np.abs(vectors)) ** 2
        for rarity, vectors in zip(rarities, odds, strict=True)
    )
    pooled_back = pooling.T.tocsr()

    def weights(duals: Floats) -> list[Floats]:
        by_word, by_pair = _times(of_words.T, duals * scale), _times(of_pairs.T, duals * scale)
        return [by_word * word_freedom, _times(pooled_back, by_word) * piece_freedom, by_pair * pair_freedom]

    def kernel(duals: Floats) -> Floats:
        by_word, by_piece, by_pair = weights(duals)
        scores = _times(of_words, by_word + _times(pooling, by_piece)) + _times(of_pairs, by_pair)
        product: Floats = scores * scale + _RIDGE * duals
        return product

    duals = _solved(kernel, 2 * (members - seen * members.sum(0) / seen.sum(0).clip(1)))
    typical = np.sqrt(np.median(lengths.clip(1)))
    return [(vectors * (_WEIGHT_SCALE / typical)).astype(np.float32) for vectors in weights(duals)]


def _solved(product: Callable[[Floats], Floats], wanted: Floats) -> Floats:
    """By conjugate gradients, for all the folds and classes at once. SciPy's would take them one by one."""
    guess, direction, residual = np.zeros_like(wanted), wanted, wanted
    size = (residual**2).sum(0)
    for _ in range(_SOLVER_STEPS):
        bent = product(direction)
        step = size / ((direction * bent).sum(0) + 1e-12)
        guess, residual = guess + step * direction, residual - step * bent
        size, previous = (residual**2).sum(0), size
        direction = residual + size / (previous + 1e-12) * direction
    return guess
