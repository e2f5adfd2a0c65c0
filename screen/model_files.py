"""Finds a model by its name or its path."""

from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from screen_modules.correction.loops import MOST_REPEATED
from screen_modules.graph import GRAPH
from screen_modules.messages import Hypotheses
from screen_modules.model import Model, ModelError

_SHIPPED = Path(__file__).parent / "models"

ModelSource = str | PathLike[str] | Model


def load_model(source: ModelSource = "default") -> Model:
    if isinstance(source, Model):
        return source
    shipped = {path.stem: path for path in _SHIPPED.glob("*.npz")}
    if isinstance(source, str) and source in shipped:
        return _load_shipped(shipped[source])
    if not Path(source).is_file():
        raise ModelError(f"{source}: no such model file, and the shipped models are: {', '.join(shipped)}")
    return _tried(Model.load(Path(source)), source)


def _tried(model: Model, source: object) -> Model:
    """Runs two words through a user's model, because only the networks know which weights they need."""
    try:
        if not all(np.isfinite(weights).all() for weights in model.weights.values()):
            raise ValueError("a weight is no finite number")
        message: Any = Hypotheses(words=["two", "words"], end=True)
        for part in (kind(model) for kind in GRAPH):
            ((_, message),) = part([part.initial], [message])
    except (KeyError, ValueError, TypeError, IndexError) as error:
        raise ModelError(f"{source}: damaged, for its weights do not fit together ({error!r})") from error
    if model.reach("correction") < MOST_REPEATED or model.header.horizon < model.reach("correction") + max(
        model.reach("subclause"), model.reach("case_frame")
    ):
        raise ModelError(f"{source}: its horizon is shorter than its parts look ahead")
    return model


_load_shipped = lru_cache(Model.load)
