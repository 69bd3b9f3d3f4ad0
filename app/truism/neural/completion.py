"""Completion heads, which judge a triple.

`keys` gives all that a head needs of a phrase on one side of a relation. From two keys, `forward` gives the
logit that the triple is true, and its fit: the log-probability of the relation given the two phrases.
"""

import torch
from torch import Tensor, nn

from truism.neural.layers import Gelu, Linear
from truism.neural.shape import Shape


class BySide(nn.Module):
    """One linear map for heads, and another for tails."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.as_head, self.as_tail = Linear(inputs, outputs), Linear(inputs, outputs)

    def forward(self, phrases: Tensor, sides: Tensor) -> Tensor:
        is_head = sides % 2 == 0
        order = torch.cat([is_head.nonzero(), (~is_head).nonzero()])[:, 0]
        mapped = torch.cat([self.as_head(phrases[is_head]), self.as_tail(phrases[~is_head])])
        return mapped.index_select(0, order.argsort())


class ProductHead(nn.Module):
    """Judges the product of two queries, and adds how well the relation fits the phrases.

    Having to tell which relation joins two phrases, it learns from one triple that the others do not.
    """

    def __init__(self, width: int, relations: int, shape: Shape) -> None:
        super().__init__()
        self.to_key = Linear(width, width)
        self.judge = nn.Sequential(Linear(width, shape.narrow), Gelu(), nn.Linear(shape.narrow, 1))
        self.read = nn.Sequential(nn.LayerNorm(width), Linear(width, width), Gelu())
        self.to_cues = BySide(width, 2 * shape.narrow)
        self.relate = nn.Sequential(Gelu(), nn.Dropout(0.15), Linear(shape.narrow, relations))
        self.trust = nn.Parameter(torch.full((relations,), 0.7))  # in the fit
        self.offsets = nn.Parameter(torch.zeros(relations))

    def keys(self, phrases: Tensor, queries: Tensor, sides: Tensor) -> Tensor:
        return torch.cat([self.to_key(queries), self.to_cues(self.read(phrases) + phrases, sides)], dim=1)

    def forward(self, heads: Tensor, tails: Tensor, relations: Tensor, _: Tensor) -> tuple[Tensor, Tensor]:
        narrow = self.to_cues.as_head.out_features // 2
        (head, head_terms, head_factors), (tail, tail_terms, tail_factors) = (
            torch.split(keys, [self.to_key.out_features, narrow, narrow], dim=1) for keys in (heads, tails)
        )
        product = head * tail
        fits = self.relate(head_terms + tail_terms + head_factors * tail_factors).float().log_softmax(1)
        fit = fits.gather(1, relations[:, None])[:, 0]
        logits = self.judge(product)[:, 0].float() + product.float().mean(1) + self.offsets[relations]
        return logits + self.trust[relations] * fit.detach(), fit


class PaperHead(nn.Module):
    """One hidden layer over the relation's embedding and the two phrases, joined bilinearly or end to end."""

    def __init__(self, width: int, relation_width: int, shape: Shape) -> None:
        super().__init__()
        # A bilinear layer of rank `width`: a full one has 400 times the weights.
        self.factors = BySide(width, width) if shape.completion == "bilinear" else None
        self.join = Linear(width, width) if self.factors else None
        inputs = (1 if self.factors else 2) * width + relation_width
        self.judge = nn.Sequential(
            nn.BatchNorm1d(inputs),
            Linear(inputs, shape.hidden),
            nn.ReLU(),
            nn.Dropout(shape.dropout),
            nn.Linear(shape.hidden, 1),
        )

    def keys(self, phrases: Tensor, queries: Tensor, sides: Tensor) -> Tensor:
        keys: Tensor = self.factors(phrases, sides) if self.factors else phrases
        return keys

    def forward(self, heads: Tensor, tails: Tensor, _: Tensor, embedded: Tensor) -> tuple[Tensor, Tensor]:
        heads, tails = torch.broadcast_tensors(heads, tails)  # type: ignore[no-untyped-call]
        phrases = [self.join(heads * tails)] if self.join else [heads, tails]
        logits = self.judge(torch.cat([*phrases, embedded], dim=1))[:, 0].float()
        return logits, torch.zeros_like(logits)
