"""The attentional decoder, which writes one side of a triple from the other."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

END = 0  # the first word of the decoder's vocabulary, which also starts a phrase
LONGEST_OUTPUT = 5  # tokens


class State(NamedTuple):
    hidden: Tensor
    cell: Tensor
    query: Tensor
    memory: Tensor
    mask: Tensor

    def take(self, rows: Tensor | slice) -> "State":
        return State(*(part[rows] for part in self))


class Decoder(nn.Module):
    """An LSTM that is fed the query at each step, with tied input and output embeddings.

    A voice is the body of facts whose wording and priorities it imitates.
    """

    def __init__(self, width: int, narrow: int, words: int, voices: int) -> None:
        super().__init__()
        self.voices = nn.Parameter(torch.zeros(voices, width))
        self.begin = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, width + narrow))
        self.narrow = nn.Linear(width, narrow)
        self.cell = nn.LSTMCell(2 * narrow, width)
        self.attend = nn.Linear(width, narrow)
        self.output = nn.Linear(width + 2 * narrow, narrow)
        self.bias = nn.Parameter(torch.zeros(words))

    def start(self, queries: Tensor, voices: Tensor, memory: Tensor, mask: Tensor) -> State:
        cell, query = self.begin(queries + self.voices[voices]).tensor_split([queries.shape[1]], dim=1)
        return State(cell.tanh(), cell, query, memory, mask)

    def step(self, state: State, previous: Tensor) -> tuple[Tensor, State]:
        """Read the previous word's narrow embedding, and give the vector that predicts the next."""
        hidden, cell = self.cell(torch.cat([previous, state.query], dim=1), (state.hidden, state.cell))
        affinity = (state.memory * self.attend(hidden)[:, None]).sum(2) / previous.shape[1] ** 0.5
        attention = affinity.masked_fill(~state.mask, -torch.inf).softmax(1)
        context = (state.memory * attention[..., None]).sum(1)
        output = self.output(torch.cat([hidden, context, state.query], dim=1))
        return output, state._replace(hidden=hidden, cell=cell)
