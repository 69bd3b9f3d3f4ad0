"""The phrase encoder that both heads share."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from truism.neural.vectors import PAD, WordVectors

REMEMBERED_WORDS = 6  # of a phrase, for the decoder to attend to


class Encoded(NamedTuple):
    phrases: Tensor  # phrase, width
    memory: Tensor  # phrase, word, narrow width
    mask: Tensor  # phrase, word

    def take(self, rows: Tensor) -> "Encoded":
        return Encoded(*(part.index_select(0, rows) for part in self))


class Embedding(nn.Module):
    """A word's frozen vector, plus a learned correction for the words that training often saw."""

    def __init__(self, vectors: WordVectors, learned_rows: Tensor, rank: int, dropout: float) -> None:
        super().__init__()
        self.vectors = vectors
        self.slots = torch.zeros(len(vectors.words), dtype=torch.long)
        self.slots[learned_rows] = torch.arange(len(learned_rows))
        self.corrections = nn.Parameter(torch.zeros(len(learned_rows), rank))
        self.widen = nn.Linear(rank, len(vectors.scale), bias=False)
        # Often going without its correction keeps the model good at words that have none.
        self.forget = nn.Dropout1d(dropout)

    def forward(self, rows: Tensor, *, may_forget: bool = False) -> Tensor:
        slots = self.slots[rows]
        corrections = self.corrections.index_select(0, slots) * (slots > 0)[:, None]
        embedded: Tensor = self.vectors[rows] + self.widen(
            self.forget(corrections) if may_forget else corrections
        )
        return embedded


class Encoder(nn.Module):
    """Reads each word with its two neighbours, then pools by attention. Padding costs nothing."""

    def __init__(self, width: int, narrow: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.read = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, width + 1))
        self.remember = nn.Linear(width, narrow)

    def forward(self, rows: Tensor, embedding: Embedding) -> Encoded:
        mask = rows != PAD
        phrase, place = mask.nonzero(as_tuple=True)
        words = self.dropout(embedding(rows[mask], may_forget=True))
        joined = (place[1:] > 0)[:, None]
        before, after = pad(words[:-1] * joined, (0, 0, 1, 0)), pad(words[1:] * joined, (0, 0, 0, 1))
        reading = self.read(torch.cat([before, words, after], dim=1)).float()
        states = words + reading[:, 1:]
        attention = torch.full(mask.shape, -torch.inf).masked_scatter(mask, reading[:, 0]).softmax(1)[mask]
        pooled = states.new_zeros(len(rows), states.shape[1]).index_add(
            0, phrase, states * attention[:, None]
        )

        kept = mask[:, :REMEMBERED_WORDS]
        keys = self.remember(states[place < REMEMBERED_WORDS])
        memory = keys.new_zeros(*kept.shape, keys.shape[1]).index_put((kept,), keys)
        return Encoded(pooled, memory, kept)
