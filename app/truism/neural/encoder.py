"""The phrase encoder that both heads share."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from truism.neural.layers import Linear
from truism.neural.shape import Shape
from truism.neural.vectors import PAD, WordVectors

REMEMBERED_WORDS = 6  # of a phrase, for the decoder to attend to
_FULL_RANK_GAIN = 10  # Adam's steps are small beside vectors of unit variance


class Encoded(NamedTuple):
    phrases: Tensor  # phrase, width
    memory: Tensor  # phrase, word, narrow width
    mask: Tensor  # phrase, word

    def take(self, rows: Tensor) -> "Encoded":
        return Encoded(*(part.index_select(0, rows) for part in self))


class Embedding(nn.Module):
    """A word's frozen vector, plus a learned correction for the words that training often saw."""

    def __init__(self, vectors: WordVectors, learned_rows: Tensor, shape: Shape) -> None:
        super().__init__()
        rank, width = shape.correction_rank, len(vectors.scale)
        self.vectors = vectors
        self.slots = torch.zeros(len(vectors.words), dtype=torch.long)
        self.slots[learned_rows] = torch.arange(len(learned_rows))
        self.corrections = nn.Parameter(torch.zeros(len(learned_rows), rank))
        self.widen = Linear(rank, width, bias=False) if rank != width else None
        # Often going without its correction keeps the model good at words that have none.
        self.forget = nn.Dropout1d(shape.correction_dropout)

    def forward(self, rows: Tensor, *, may_forget: bool = False) -> Tensor:
        slots = self.slots[rows]
        corrections = self.corrections.index_select(0, slots) * (slots > 0)[:, None]
        kept = self.forget(corrections) if may_forget else corrections
        embedded: Tensor = self.vectors[rows] + (self.widen(kept) if self.widen else _FULL_RANK_GAIN * kept)
        return embedded


# A reader takes all phrases' words, one after another, and gives each word a state and a claim to attention.


class WindowReader(nn.Module):
    """Reads each word with its two neighbours. Padding costs nothing."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.read = nn.Sequential(Linear(3 * width, width), nn.GELU(), Linear(width, width + 1))

    def forward(self, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        joined = mask.nonzero()[1:, 1:] > 0
        before, after = pad(words[:-1] * joined, (0, 0, 1, 0)), pad(words[1:] * joined, (0, 0, 0, 1))
        reading = self.read(torch.cat([before, words, after], dim=1)).float()
        return words + reading[:, 1:], reading[:, 0]


class LstmReader(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = 2 * width
        self.lstm = nn.LSTM(width, width, bidirectional=True)
        self.attend = nn.Sequential(Linear(self.width, width), nn.Tanh(), nn.Linear(width, 1, bias=False))

    def forward(self, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        padded = words.new_zeros(*mask.shape, words.shape[1]).index_put((mask,), words)
        packed = pack_padded_sequence(padded, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        states = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0][mask].float()
        return states, self.attend(states)[:, 0].float()


class PlainReader(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        return words, torch.zeros(len(words))


class Encoder(nn.Module):
    def __init__(self, width: int, shape: Shape) -> None:
        super().__init__()
        readers: dict[str, type[WindowReader | LstmReader | PlainReader]] = {
            "pretrained": WindowReader,
            "average": PlainReader,
        }
        self.reader = readers.get(shape.encoder, LstmReader)(width)
        self.width = self.reader.width
        self.pools_by_max = shape.encoder == "bilstm-max"
        self.dropout = nn.Dropout(shape.dropout)
        self.remember = Linear(self.width, shape.narrow)

    def forward(self, rows: Tensor, embedding: Embedding) -> Encoded:
        rows = rows[:, (rows != PAD).any(0)]
        mask = rows != PAD
        phrase, place = mask.nonzero(as_tuple=True)
        states, claims = self.reader(self.dropout(embedding(rows[mask], may_forget=True)), mask)
        pooled = states.new_zeros(len(rows), self.width)
        if self.pools_by_max:
            owners = phrase[:, None].expand_as(states)
            pooled = pooled.scatter_reduce(0, owners, states, "amax", include_self=False)
        else:
            attention = torch.full(mask.shape, -torch.inf).masked_scatter(mask, claims).softmax(1)[mask]
            pooled = pooled.index_add(0, phrase, states * attention[:, None])

        kept = mask[:, :REMEMBERED_WORDS]
        keys = self.remember(states[place < REMEMBERED_WORDS])
        memory = keys.new_zeros(*kept.shape, keys.shape[1]).index_put((kept,), keys)
        return Encoded(pooled, memory, kept)
