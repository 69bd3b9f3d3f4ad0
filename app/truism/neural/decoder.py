"""The attentional decoder, which writes one side of a triple from the other."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from truism.neural.layers import Gelu, Linear, LstmCell, tanh

END = 0  # the first word of the decoder's vocabulary, which also starts a phrase
LONGEST_OUTPUT = 5  # tokens


class State(NamedTuple):
    hidden: Tensor
    cell: Tensor
    fed: Tensor  # what the decoder is told at each step
    memory: Tensor
    mask: Tensor

    def take(self, rows: Tensor) -> "State":
        return State(*(part.index_select(0, rows) for part in self))

    def first(self, count: int) -> "State":
        return State(*(part[:count] for part in self))


class Decoder(nn.Module):
    """An LSTM with additive attention, and tied input and output embeddings.

    A voice is the body of facts whose wording and priorities it imitates.
    """

    def __init__(self, query_width: int, width: int, narrow: int, words: int, voices: int) -> None:
        super().__init__()
        self.voices = nn.Parameter(torch.zeros(voices, query_width))
        self.begin = nn.Sequential(Linear(query_width, width), Gelu(), Linear(width, width + narrow))
        self.narrow = Linear(width, narrow) if narrow != width else nn.Identity()
        self.cell = LstmCell(2 * narrow, width)
        self.attend = Linear(width, narrow)
        self.affinity = nn.Linear(narrow, 1, bias=False)
        self.output = Linear(width + 3 * narrow, narrow)
        self.bias = nn.Parameter(torch.zeros(words))

    def start(self, queries: Tensor, voices: Tensor, memory: Tensor, mask: Tensor) -> State:
        cell, fed = self.begin(queries + self.voices[voices]).tensor_split([self.cell.hidden_size], dim=1)
        return State(cell.tanh(), cell, fed, memory, mask)

    def step(self, state: State, previous: Tensor) -> tuple[Tensor, State]:
        """Read the previous word's narrow embedding, and give the vector that predicts the next."""
        told = torch.cat([previous, state.fed], dim=1)
        hidden, cell = self.cell.step(told, state.hidden, state.cell)
        affinity = self.affinity(tanh(state.memory + self.attend(hidden)[:, None]))[..., 0]
        attention = affinity.masked_fill(~state.mask, -torch.inf).softmax(1)
        context = (state.memory * attention[..., None]).sum(1)
        return self.output(torch.cat([hidden, context, told], dim=1)), state._replace(
            hidden=hidden, cell=cell
        )
