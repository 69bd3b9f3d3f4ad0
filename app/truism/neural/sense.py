"""Whether a triple makes sense, true or not: "ice is hot" does, and "ice is democratic" does not."""

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from truism.neural.layers import Block

_USUAL_OFFSET = -3.0  # most pairs of phrases have nothing to do with each other


class Sense(nn.Module):
    """Tells stated triples from random ones. That needs no fine line, so noisy facts can teach it."""

    def __init__(self, width: int, hidden: int, sides: int) -> None:
        super().__init__()
        self.sides = nn.Parameter(0.3 * torch.randn(sides, width))
        self.block = Block(width, hidden, sides)
        self.offset = nn.Parameter(torch.tensor([_USUAL_OFFSET]))
        self._scale = width**-0.5

    def keys(self, phrases: Tensor, sides: Tensor) -> Tensor:
        level = layer_norm(phrases, phrases.shape[1:])
        keys: Tensor = self.block(level / 2 + self.sides.index_select(0, sides), sides)
        return keys

    def forward(self, products: Tensor) -> Tensor:
        """From the dot products of two keys to logits."""
        return torch.add(self.offset, products.float(), alpha=self._scale)
