"""Finds a model by its name or its path."""

from functools import lru_cache
from os import PathLike
from pathlib import Path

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
    return Model.load(Path(source))


_load_shipped = lru_cache(Model.load)
