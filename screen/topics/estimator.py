"""The plausibility network as a scikit-learn classifier."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from screen.errors import InputError, missing_extra, naming_the_field
from screen.files import write_file
from screen.topics.filters import Filter
from screen.topics.hyperparameters import Hyperparameters

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.validation import check_is_fitted, column_or_1d

    from screen.topics.training import train
except ModuleNotFoundError as error:
    raise missing_extra(error, "training a filter", "filter") from None

_DEFAULT = Hyperparameters()


class PlausibilityClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes texts, as a pipeline of a vectorizer and a classifier does. `Hyperparameters` explains the rest."""

    def __init__(
        self,
        hidden: Sequence[int] = _DEFAULT.hidden,
        contexts: int = _DEFAULT.contexts,
        rich: bool = _DEFAULT.rich,
        noise: float = _DEFAULT.noise,
        epochs: int | None = _DEFAULT.epochs,
        learning_rate: float = _DEFAULT.learning_rate,
        random_state: int = 1,
    ) -> None:
        self.hidden, self.contexts, self.rich, self.noise = hidden, contexts, rich, noise
        self.epochs, self.learning_rate, self.random_state = epochs, learning_rate, random_state

    def fit(self, X: Iterable[str], y: ArrayLike) -> Self:
        texts, labels = _texts(X), column_or_1d(y)
        if len(texts) != len(labels):
            raise InputError(f"there are {len(texts)} texts, and {len(labels)} labels")
        with naming_the_field():
            settings = Hyperparameters.model_validate(self.get_params())
        self.classes_ = np.unique(labels)
        self.filter_ = Filter(train(texts, list(map(str, labels)), settings, self.random_state))
        return self

    def plausibilities(self, X: Iterable[str]) -> NDArray[Any]:
        """The network's independent outputs, in the order of `classes_`."""
        check_is_fitted(self)
        outputs = dict(zip(self.filter_.classes, self.filter_.plausibilities(_texts(X)).T, strict=True))
        never = np.zeros_like(next(iter(outputs.values())))
        return np.column_stack([outputs.get(str(label), never) for label in self.classes_])

    def predict_proba(self, X: Iterable[str]) -> NDArray[Any]:
        """The plausibilities, scaled to add up to 1."""
        outputs = self.plausibilities(X).astype(np.float64) + 1e-12
        shares: NDArray[Any] = outputs / outputs.sum(1, keepdims=True)
        return shares

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        best = self.plausibilities(X).argmax(1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a model file for `Filter`, `filter classify` and `--topics`."""
        check_is_fitted(self)
        write_file(Path(path), self.filter_.model.to_bytes(), replace=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags


def _texts(given: Iterable[str]) -> list[str]:
    texts = list(given)
    if isinstance(given, str) or getattr(given, "ndim", 1) != 1 or not all(isinstance(text, str) for text in texts):
        raise InputError("X is a list of texts")
    return texts
