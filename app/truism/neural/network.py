"""One network for completion and generation."""

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from truism.neural.completion import PaperHead, ProductHead
from truism.neural.decoder import Decoder, State
from truism.neural.encoder import Embedding, Encoded, Encoder
from truism.neural.layers import Block, Gelu, Linear
from truism.neural.sense import Sense
from truism.neural.shape import Shape
from truism.neural.vectors import WordVectors


class Network(nn.Module):
    """Each side of a triple is encoded alone, so one noun meets thousands of tails in a product."""

    def __init__(
        self, vectors: WordVectors, output_rows: Tensor, relations: int, voices: int, shape: Shape
    ) -> None:
        super().__init__()
        word_width, sides = len(vectors.scale), 2 * relations
        self.shape = shape
        self.output_rows = output_rows
        self.embedding = Embedding(vectors, output_rows, shape)
        self.encoder = Encoder(word_width, shape)
        width = self.encoder.width
        self.sides = nn.Parameter(0.5 * torch.randn(sides, word_width))
        self.blocks = nn.ModuleList(Block(width, shape.hidden, sides) for _ in range(shape.blocks))
        self.completion = (
            ProductHead(width, relations, shape)
            if shape.completion == "product"
            else PaperHead(width, word_width, shape)
        )
        self.sense = Sense(width, shape.sense, sides) if shape.sense else None
        # Which sides of which relations a phrase is talked of under.
        self.suit = nn.Sequential(Linear(width, shape.narrow), Gelu(), Linear(shape.narrow, sides))
        self.decoder = Decoder(width, word_width, shape.narrow, len(output_rows), voices)

    def encode(self, rows: Tensor) -> Encoded:
        encoded: Encoded = self.encoder(rows, self.embedding)
        return encoded

    def query(self, phrases: Tensor, sides: Tensor) -> Tensor:
        if not self.blocks:
            return phrases
        queries = phrases + self.sides.index_select(0, sides)
        for block in self.blocks:
            queries = block(queries, sides)
        return layer_norm(queries, queries.shape[1:])

    def complete(self, head_keys: Tensor, sides: Tensor, tail_keys: Tensor) -> tuple[Tensor, Tensor]:
        """The logit that each triple is true, and the log-probability of its relation given its phrases."""
        logits, fits = self.completion(head_keys, tail_keys, sides // 2, self.sides.index_select(0, sides))
        return logits, fits

    def keys(self, rows: Tensor, sides: Tensor) -> Tensor:
        """All that `judge` needs of each phrase on its side of a relation."""
        phrases = self.encoder.pooled(rows, self.embedding)
        keys = self.completion.keys(phrases, self.query(phrases, sides), sides)
        return torch.cat([keys, self.sense.keys(phrases, sides)], dim=1) if self.sense else keys

    def judge(self, heads: Tensor, sides: Tensor, tails: Tensor) -> Tensor:
        """Rows of logits, fits and senses. With no sense head, the logits stand in for it."""
        cut = -self.encoder.width if self.sense else None
        logits, fits = self.complete(heads[:, :cut], sides, tails[:, :cut])
        senses = self.sense(torch.linalg.vecdot(heads[:, cut:], tails[:, cut:])) if self.sense else logits
        return torch.stack([logits, fits, senses])

    def start(self, encoded: Encoded, queries: Tensor, sides: Tensor, voices: Tensor) -> State:
        state = self.decoder.start(queries, voices, encoded.memory, encoded.mask)
        if self.shape.decoder_input == "query":
            return state
        told = sides if self.shape.decoder_input == "relation" else sides % 2
        return state._replace(fed=self.sides.index_select(0, told))

    def output_embeddings(self, words: Tensor) -> Tensor:
        embeddings: Tensor = self.decoder.narrow(self.embedding(self.output_rows[words]))
        return embeddings
