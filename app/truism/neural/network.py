"""One network for completion and generation."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from truism.neural.decoder import Decoder
from truism.neural.encoder import Embedding, Encoder
from truism.neural.vectors import WordVectors
from truism.text.relations import RELATIONS

# Each relation has two sides: its head's, which looks for tails, and its tail's (the paper's r').
HEAD_SIDE = {name: 2 * number for number, name in enumerate(RELATIONS)}
TAIL_SIDE = {name: side + 1 for name, side in HEAD_SIDE.items()}


@dataclass(frozen=True)
class Shape:
    narrow: int = 256
    hidden: int = 1024
    blocks: int = 2
    correction_rank: int = 128
    input_dropout: float = 0.15
    correction_dropout: float = 0.5


class Block(nn.Module):
    """A residual layer whose hidden units each side of each relation turns up or down."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.up = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, hidden), nn.GELU())
        self.gains = nn.Parameter(torch.zeros(2 * len(RELATIONS), hidden))
        self.down = nn.Linear(hidden, width)

    def forward(self, phrases: Tensor, sides: Tensor) -> Tensor:
        hidden = self.up(phrases)
        changed: Tensor = phrases + self.down(hidden * (1 + self.gains.to(hidden.dtype).index_select(0, sides)))
        return changed


class Network(nn.Module):
    """Each side of a triple becomes a query of its own, so one noun meets thousands of tails in a product."""

    def __init__(self, vectors: WordVectors, output_rows: Tensor, voices: int, shape: Shape) -> None:
        super().__init__()
        width = len(vectors.scale)
        self.shape = shape
        self.output_rows = output_rows
        self.embedding = Embedding(vectors, output_rows, shape.correction_rank, shape.correction_dropout)
        self.encoder = Encoder(width, shape.narrow, shape.input_dropout)
        self.sides = nn.Parameter(0.5 * torch.randn(2 * len(RELATIONS), width))
        self.blocks = nn.ModuleList(Block(width, shape.hidden) for _ in range(shape.blocks))
        self.norm = nn.LayerNorm(width)
        self.to_key = nn.Linear(width, width)
        self.judge = nn.Sequential(nn.Linear(width, shape.narrow), nn.GELU(), nn.Linear(shape.narrow, 1))
        # Which sides of which relations a phrase is talked of under.
        self.suit = nn.Sequential(nn.Linear(width, shape.narrow), nn.GELU(), nn.Linear(shape.narrow, len(self.sides)))
        self.decoder = Decoder(width, shape.narrow, len(output_rows), voices)

    def query(self, phrases: Tensor, sides: Tensor) -> Tensor:
        queries = phrases + self.sides.index_select(0, sides)
        for block in self.blocks:
            queries = block(queries, sides)
        normalized: Tensor = self.norm(queries)
        return normalized

    def complete(self, head_keys: Tensor, tail_keys: Tensor) -> Tensor:
        """The logit that each triple is true."""
        product = head_keys * tail_keys
        logits: Tensor = self.judge(product)[..., 0].float() + product.float().mean(-1)
        return logits

    def output_embeddings(self, words: Tensor) -> Tensor:
        embeddings: Tensor = self.decoder.narrow(self.embedding(self.output_rows[words]))
        return embeddings
