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
    input_dropout: float = 0.12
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
        changed: Tensor = phrases + self.down(
            hidden * (1 + self.gains.to(hidden.dtype).index_select(0, sides))
        )
        return changed


class Relater(nn.Module):
    """Tells which relation joins two phrases, so that one triple teaches that the other 33 do not."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.read = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.GELU())
        self.as_head, self.as_tail = nn.Linear(width, 2 * hidden), nn.Linear(width, 2 * hidden)
        self.choose = nn.Sequential(nn.GELU(), nn.Dropout(0.15), nn.Linear(hidden, len(RELATIONS)))

    def cues(self, phrases: Tensor, sides: Tensor) -> Tensor:
        read, is_head = self.read(phrases) + phrases, sides % 2 == 0
        order = torch.cat([is_head.nonzero(), (~is_head).nonzero()])[:, 0]
        return torch.cat([self.as_head(read[is_head]), self.as_tail(read[~is_head])]).index_select(
            0, order.argsort()
        )

    def forward(self, heads: Tensor, tails: Tensor) -> Tensor:
        (head_terms, head_factors), (tail_terms, tail_factors) = heads.chunk(2, -1), tails.chunk(2, -1)
        log_probs: Tensor = (
            self.choose(head_terms + tail_terms + head_factors * tail_factors).float().log_softmax(-1)
        )
        return log_probs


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
        self.relater = Relater(width, shape.narrow)
        self.trust = nn.Parameter(torch.full((len(RELATIONS),), 0.7))  # in the relater
        self.offsets = nn.Parameter(torch.zeros(len(RELATIONS)))
        # Which sides of which relations a phrase is talked of under.
        self.suit = nn.Sequential(
            nn.Linear(width, shape.narrow), nn.GELU(), nn.Linear(shape.narrow, len(self.sides))
        )
        self.decoder = Decoder(width, shape.narrow, len(output_rows), voices)

    def query(self, phrases: Tensor, sides: Tensor) -> Tensor:
        queries = phrases + self.sides.index_select(0, sides)
        for block in self.blocks:
            queries = block(queries, sides)
        normalized: Tensor = self.norm(queries)
        return normalized

    def keys(self, phrases: Tensor, queries: Tensor, sides: Tensor) -> Tensor:
        """All that the completion head needs of a phrase on one side of a relation."""
        return torch.cat([self.to_key(queries), self.relater.cues(phrases, sides)], dim=1)

    def complete(self, head_keys: Tensor, sides: Tensor, tail_keys: Tensor) -> tuple[Tensor, Tensor]:
        """The logit that each triple is true, and the log-probability of its relation given its phrases."""
        width, relations = [self.to_key.out_features], sides // 2
        (heads, head_cues), (tails, tail_cues) = (
            head_keys.tensor_split(width, 1),
            tail_keys.tensor_split(width, 1),
        )
        product = heads * tails
        fit = self.relater(head_cues, tail_cues).gather(1, relations[:, None])[:, 0]
        logits = self.judge(product)[:, 0].float() + product.float().mean(-1) + self.offsets[relations]
        return logits + self.trust[relations] * fit.detach(), fit

    def output_embeddings(self, words: Tensor) -> Tensor:
        embeddings: Tensor = self.decoder.narrow(self.embedding(self.output_rows[words]))
        return embeddings
