"""Word vectors to start from: the input embeddings of a pretrained WordPiece encoder."""

from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

_DIMENSIONS = 192


class Pretrained:
    def __init__(self, encoder: str) -> None:
        """`encoder` is a folder, or a model's name on the Hugging Face Hub."""
        files = ["vocab.txt", "model.safetensors"]
        folder = Path(encoder if Path(encoder).is_dir() else snapshot_download(encoder, allow_patterns=files))
        self.pieces = {piece: row for row, piece in enumerate((folder / files[0]).read_text("utf-8").splitlines())}
        table = next(array for name, array in load_file(folder / files[1]).items() if "word_embeddings" in name)
        table = functional.normalize(table - table.mean(0), dim=1)
        self._table = table @ torch.linalg.svd(table, full_matrices=False).Vh[:_DIMENSIONS].T

    @property
    def words(self) -> list[str]:
        return [piece for piece in self.pieces if piece.isascii()]

    def vectors(self, words: list[str]) -> Tensor:
        """Zeros for a word that is not one piece. A contraction has the vector of its first part."""
        rows = torch.tensor([self.pieces.get(word.partition("'")[0], -1) for word in words])
        vectors: Tensor = functional.normalize(self._table[rows], dim=1) * self._table.shape[1] ** 0.5
        return vectors * (rows >= 0)[:, None] * 0.7
