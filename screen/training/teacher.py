"""A pretrained encoder that learns the repairs of real conversations, and whose doubts our networks then learn from."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from screen.training.batches import of_similar_length
from screen.training.sentences import Sentence, is_fluent, keys
from screen_modules.spelling import spell

_REACH = 12
_LONGEST = 100
_BATCH_PIECES = 384
_FLUENT_SHARE = 0.4
"""Of the sentences with no repair, which teach least. The teacher's scores are corrected for their absence."""


class Reading(NamedTuple):
    """Sentences in word pieces."""

    pieces: Tensor
    ahead: Tensor
    """How many words later the same word comes again, or 0."""
    behind: Tensor
    counted: Tensor
    """True for each word's first piece."""
    taken_back: Tensor


class Teacher(nn.Module):
    def __init__(self, encoder: str) -> None:
        """`encoder` is a folder, or a model's name on the Hugging Face Hub."""
        super().__init__()
        self._tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.encoder = AutoModel.from_pretrained(encoder, hidden_dropout_prob=0, attention_probs_dropout_prob=0)
        self.encoder.get_input_embeddings().requires_grad_(False)
        size = self.encoder.config.hidden_size
        # Told which words come again, it need not spend its one epoch on learning to find them.
        self.ahead, self.behind = (nn.Parameter(torch.randn(_REACH + 1, size) * 0.01) for _ in range(2))
        self.output = nn.Linear(size, 1)

    def forward(self, reading: Reading) -> Tensor:
        """For each word, the log odds that it is taken back."""
        vectors = self.encoder.get_input_embeddings()(reading.pieces)
        vectors = vectors + self.ahead[reading.ahead] + self.behind[reading.behind]
        hidden = self.encoder(inputs_embeds=vectors, attention_mask=reading.pieces > 0).last_hidden_state
        scores: Tensor = self.output(hidden[reading.counted])[:, 0].float()
        return scores

    def loss(self, reading: Reading) -> Tensor:
        wanted = reading.taken_back[reading.counted]
        weight = torch.where(reading.taken_back.any(1, keepdim=True), 1, 1 / _FLUENT_SHARE).expand_as(reading.pieces)
        return functional.binary_cross_entropy_with_logits(self(reading), wanted.float(), weight[reading.counted])

    def lesson(self, sentences: list[Sentence], random: Random) -> list[Reading]:
        chosen = [
            sentence
            for sentence in filter(_is_worth_reading, sentences)
            if not is_fluent(sentence) or random.random() < _FLUENT_SHARE
        ]
        readings = [reading for _, reading in self._readings(chosen, _BATCH_PIECES)]
        return random.sample(readings, len(readings))

    def doubts(self, sentences: list[Sentence]) -> Tensor:
        """For every token in turn, how likely it is to be taken back. NaN where the teacher has no opinion."""
        doubts = [torch.full((len(sentence),), torch.nan) for sentence in sentences]
        worth = [index for index, sentence in enumerate(sentences) if _is_worth_reading(sentence)]
        with torch.no_grad():
            for group, reading in self._readings([sentences[index] for index in worth], 2 * _BATCH_PIECES):
                for index, found in zip(group, self(reading).split(reading.counted.sum(1).tolist()), strict=True):
                    doubts[worth[index]][_words(sentences[worth[index]])] = found.sigmoid()
        return torch.cat(doubts)

    def _readings(self, sentences: list[Sentence], size: int) -> Iterator[tuple[list[int], Reading]]:
        encoded = [self._encoded([sentence[at] for at in _words(sentence)]) for sentence in sentences]
        for group in of_similar_length(list(map(len, encoded)), size, np.random.default_rng(0)):
            pieces, ahead, behind, counted, taken_back = pad_sequence([encoded[at] for at in group], True).unbind(2)
            yield group, Reading(pieces, ahead, behind, counted > 0, taken_back > 0)

    def _encoded(self, sentence: Sentence) -> Tensor:
        words = keys(sentence)
        # The encoder would spend three pieces on "it's", and as many on "uh-huh".
        joined = [word.replace("'", "").replace("-", "") for word in words]
        rows = [(self._tokenizer.cls_token_id, 0, 0, 0, 0)]
        for at, pieces in enumerate(self._tokenizer(joined, add_special_tokens=False).input_ids):
            again = _distance(words[at], words[at + 1 :]), _distance(words[at], words[:at][::-1])
            first, *others = pieces[:3] or [self._tokenizer.unk_token_id]
            rows += [(first, *again, 1, sentence[at].edit == "reparandum"), *((other, 0, 0, 0, 0) for other in others)]
        return torch.tensor([*rows, (self._tokenizer.sep_token_id, 0, 0, 0, 0)])


def _distance(word: str, others: list[str]) -> int:
    return others.index(word) + 1 if word in others[:_REACH] else 0


def _words(sentence: Sentence) -> list[int]:
    """Most recognizers give no broken words, so the teacher must do without."""
    return [at for at, token in enumerate(sentence) if spell(token.text).noise != "fragment"]


def _is_worth_reading(sentence: Sentence) -> bool:
    return 3 <= len(_words(sentence)) <= _LONGEST
