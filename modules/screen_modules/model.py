"""The model file: a NumPy archive of weights and a lexicon, with a JSON header and no pickle."""

import hashlib
import io
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from screen_modules.arrays import Weights, under
from screen_modules.categories import OUTPUTS, Outputs
from screen_modules.lexicon import Entries, Lexicon

FORMAT = 1


class ModelError(Exception):
    """A model file cannot be used."""


class _Versioned(BaseModel):
    format: int = FORMAT


class Header(_Versioned):
    horizon: int
    """H: a word commits once this many fixed words follow it."""
    deletion_threshold: float
    """How sure the correction networks must be before a word goes."""
    outputs: dict[str, Outputs] = OUTPUTS
    """The category inventories, in the order of each network's output units."""


@dataclass(frozen=True)
class Model:
    header: Header
    entries: Entries
    weights: Weights
    """By `part.layer.name`. Their shapes are the networks' shapes."""
    digest: str = ""
    """Tells this model's file from any other."""

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.entries, **under("lexicon", self.weights))

    def reach(self, part: str) -> int:
        """How many words back a new word can change a part's decisions."""
        return len(self.weights[f"{part}.hindsight.distance"])

    def network(self, part: str) -> Weights:
        return {name: array.astype(np.float32) for name, array in under(part, self.weights).items()}

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {
            "header": _array_of(self.header.model_dump_json()),
            "entries.words": _array_of("\n".join(self.entries.words)),
            "entries.categories": self.entries.categories,
            **{name: array.astype(np.float16) for name, array in self.weights.items()},
        }
        file = io.BytesIO()
        np.savez(file, **arrays)
        return file.getvalue()

    @classmethod
    def load(cls, path: Path) -> "Model":
        content = path.read_bytes()
        try:
            arrays = dict(np.lib.npyio.NpzFile(io.BytesIO(content), allow_pickle=False))
            header_json = arrays.pop("header").tobytes()
            if (version := _Versioned.model_validate_json(header_json).format) != FORMAT:
                raise ModelError(f"{path}: model format {version} needs a newer screen-slu; this one reads {FORMAT}")
            header = Header.model_validate_json(header_json)
            entries = Entries(
                arrays.pop("entries.words").tobytes().decode().split("\n"), arrays.pop("entries.categories")
            )
        except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, RuntimeError, AttributeError) as error:
            raise ModelError(f"{path}: damaged, or not a model file ({str(error).splitlines()[0]})") from error
        if header.outputs != OUTPUTS:
            raise ModelError(f"{path}: its category inventories are not the ones that screen-slu knows")
        return cls(header, entries, arrays, hashlib.sha256(content).hexdigest()[:16])


def _array_of(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)
