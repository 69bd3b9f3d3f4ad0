"""Two ways to teach the completion head what is false: the paper's random triples, and harder ones."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, softplus

from truism.neural.network import Network
from truism.neural.sense import Sense
from truism.neural.training.batches import Batch, Table
from truism.neural.training.recipe import Recipe

_SWAPS = 2  # wrong heads, and wrong tails, for each true triple


class Pairs(NamedTuple):
    """A batch's triples, and after them any copies under a wrong relation."""

    sides: Tensor
    head_keys: Tensor
    tail_keys: Tensor
    queries: Tensor  # of the heads, then of the tails
    swappable: Tensor  # [i, j]: head i with tail j is, as far as we know, false


def find_swappable(table: Table, heads: Tensor, sides: Tensor, tails: Tensor) -> Tensor:
    swappable = sides[:, None] == sides
    i, j = swappable.nonzero(as_tuple=True)
    swappable[i, j] = ~table.holds(heads[i], sides[i], tails[j])
    return swappable


def random_losses(network: Network, table: Table, batch: Batch, pairs: Pairs, _: Recipe) -> dict[str, Tensor]:
    """Three negatives for each triple: with the batch's other head or tail, and with any relation."""
    size = len(batch.heads)
    same = torch.arange(size)
    i, j = torch.cat([same, same.roll(1), same, same]), torch.cat([same, same, same.roll(2), same])
    sides = torch.cat([batch.sides.repeat(3), 2 * torch.randint(len(table.language.relations), (size,))])
    logits, _fits = network.complete(
        pairs.head_keys.index_select(0, i), sides, pairs.tail_keys.index_select(0, j)
    )
    false = ~table.holds(batch.heads[i], sides, batch.tails[j])[size:]
    targets, weights = torch.cat([batch.true, torch.zeros(3 * size)]), torch.cat([batch.weights, false])
    return {"completion": binary_cross_entropy_with_logits(logits, targets, weights)}


def hard_losses(
    network: Network, table: Table, batch: Batch, pairs: Pairs, recipe: Recipe
) -> dict[str, Tensor]:
    """Swap phrases within a relation, and contrast each query with the batch's others."""
    sides, head_keys, tail_keys, queries, swappable = pairs
    size = len(batch.heads)
    stated, fit = network.complete(head_keys[:size], batch.sides, tail_keys[:size])
    true = (batch.true & (batch.weights > 0)).nonzero()[:, 0]
    i, j = _swaps(swappable, true, size)
    swapped, _fits = network.complete(head_keys.index_select(0, i), sides[i], tail_keys.index_select(0, j))
    doubt = -torch.log1p(-min(recipe.swap_certainty, 0.9999) * swapped.sigmoid())
    doubt = doubt * torch.where((i >= size) & (i == j), recipe.misplaced_weight, 1.0)
    return {
        "completion": binary_cross_entropy_with_logits(stated, batch.true.float(), batch.weights),
        "swaps": recipe.swap_weight * doubt.sum() / (2 * _SWAPS * size),
        "contrast": recipe.contrast_weight * _contrast_loss(queries, swappable, true) / size,
        "relation": -recipe.relation_weight * fit[true].sum() / size,
    }


def sense_loss(sense: Sense, phrases: Tensor, pairs: Pairs, true: Tensor) -> Tensor:
    heads, tails = sense.keys(phrases, torch.cat([pairs.sides, pairs.sides + 1])).chunk(2)
    logits = sense(heads @ tails.T)
    stated, swapped = -logits.diagonal()[: len(true)][true], logits[pairs.swappable]
    return softplus(stated).sum() / max(len(stated), 1) + softplus(swapped).sum() / max(len(swapped), 1)


def _swaps(swappable: Tensor, true: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Draw pairs of head and tail: each true triple with either side swapped, and the misplaced copies."""
    count = min(_SWAPS, len(swappable))
    wrong_tails, wrong_heads = (
        (torch.rand(allowed.shape) * allowed).topk(count).indices.flatten()
        for allowed in (swappable[true], swappable.T[true])
    )
    kept, copies = true.repeat_interleave(count), torch.arange(size, len(swappable))
    heads, tails = torch.cat([kept, wrong_heads, copies]), torch.cat([wrong_tails, kept, copies])
    allowed = swappable[heads, tails]
    return heads[allowed], tails[allowed]


def _contrast_loss(queries: Tensor, swappable: Tensor, true: Tensor) -> Tensor:
    heads, tails = queries.chunk(2)
    rivals = swappable | torch.eye(len(swappable), dtype=torch.bool)
    similarity = (heads @ tails.T).float().masked_fill(~rivals, -torch.inf) / heads.shape[1] ** 0.5
    by_tail, by_head = (
        cross_entropy(each[true], true, reduction="sum") for each in (similarity, similarity.T)
    )
    return (by_tail + by_head) / 2
