"""The phrase encoder that all heads share."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from truism.neural.layers import Gelu, Linear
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


class Words(NamedTuple):
    """Where each word stands in a matrix of padded phrases."""

    phrase: Tensor
    place: Tensor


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
        slots = self.slots.index_select(0, rows)
        corrections = self.corrections.index_select(0, slots) * slots.bool()[:, None]
        kept = self.forget(corrections) if may_forget else corrections
        embedded: Tensor = self.vectors[rows] + (self.widen(kept) if self.widen else _FULL_RANK_GAIN * kept)
        return embedded


# A reader takes all phrases' words, one after another, and gives each word a state and a claim to attention.


class WindowReader(nn.Module):
    """Reads each word with its two neighbours. Padding costs nothing."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.read = nn.Sequential(Linear(3 * width, width), Gelu(), Linear(width, width + 1))

    def forward(self, words: Tensor, at: Words) -> tuple[Tensor, Tensor]:
        joined = at.place[1:, None].bool()
        before, after = pad(words[:-1] * joined, (0, 0, 1, 0)), pad(words[1:] * joined, (0, 0, 0, 1))
        reading = self.read(torch.cat([before, words, after], dim=1)).float()
        return words + reading[:, 1:], reading[:, 0]


class LstmReader(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = 2 * width
        self.lstm = nn.LSTM(width, width, bidirectional=True)
        self.attend = nn.Sequential(Linear(self.width, width), nn.Tanh(), nn.Linear(width, 1, bias=False))

    def forward(self, words: Tensor, at: Words) -> tuple[Tensor, Tensor]:
        lengths = at.phrase.bincount().cpu()
        padded = words.new_zeros(len(lengths), int(lengths.max()), words.shape[1]).index_put_(at, words)
        packed = pack_padded_sequence(padded, lengths, batch_first=True, enforce_sorted=False)
        states = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0][at].float()
        return states, self.attend(states)[:, 0].float()


class PlainReader(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, words: Tensor, at: Words) -> tuple[Tensor, Tensor]:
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
        words, states, pooled = self._read(rows, embedding)
        keys = self.remember(states)
        memory = keys.new_zeros(*rows.shape, keys.shape[1]).index_put_(words, keys)
        return Encoded(pooled, memory[:, :REMEMBERED_WORDS], rows[:, :REMEMBERED_WORDS] != PAD)

    def pooled(self, rows: Tensor, embedding: Embedding) -> Tensor:
        """Only `Encoded.phrases`, for when the decoder is not to run."""
        return self._read(rows, embedding)[2]

    def _read(self, rows: Tensor, embedding: Embedding) -> tuple[Words, Tensor, Tensor]:
        words = Words(*rows.nonzero(as_tuple=True))
        states, claims = self.reader(self.dropout(embedding(rows[words], may_forget=True)), words)
        pooled = states.new_zeros(rows.shape[0], self.width)
        if self.pools_by_max:
            owners = words.phrase[:, None].expand_as(states)
            return words, states, pooled.scatter_reduce(0, owners, states, "amax", include_self=False)
        attention = torch.full(rows.shape, -torch.inf).index_put_(words, claims).softmax(1)[words]
        return words, states, pooled.index_add_(0, words.phrase, states * attention[:, None])
