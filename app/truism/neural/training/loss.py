"""The joint loss: completion, generation, and a contrast between each query and the batch's others."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from truism.neural.decoder import END
from truism.neural.encoder import Encoded
from truism.neural.network import Network
from truism.neural.training.batches import IGNORED, Batch, Table
from truism.neural.training.recipe import Recipe

_SWAPS = 2  # wrong heads, and wrong tails, for each true triple
_MISPLACED_SHARE = 0.25  # of a batch, copied under another relation
_REVERSED_SHARE = 0.35  # of a batch, also decoded from tail to head
_SAMPLED_WORDS = 2000


def joint_loss(network: Network, table: Table, batch: Batch, recipe: Recipe) -> dict[str, Tensor]:
    size = len(batch.heads)
    # Copies under a wrong relation are false themselves, and lend their phrases to the other swaps.
    copied = int(size * _MISPLACED_SHARE)
    heads, tails = (torch.cat([phrases, phrases[:copied]]) for phrases in (batch.heads, batch.tails))
    sides = torch.cat([batch.sides, batch.sides[size - copied :]])

    phrases, places = torch.unique(torch.cat([heads, tails]), return_inverse=True)
    encoded = network.encoder(table.rows[phrases], network.embedding).take(places)
    both_sides = torch.cat([sides, sides + 1])
    queries = network.query(encoded.phrases, both_sides)
    head_keys, tail_keys = network.keys(encoded.phrases, queries, both_sides).chunk(2)

    # swappable[i, j]: head i with tail j is, as far as we know, false.
    swappable = sides[:, None] == sides
    i, j = swappable.nonzero(as_tuple=True)
    swappable[i, j] = ~table.holds(heads[i], sides[i], tails[j])
    stated, fit = network.complete(head_keys[:size], batch.sides, tail_keys[:size])
    true = (batch.true & (batch.weights > 0)).nonzero()[:, 0]
    i, j = _swaps(swappable, true, size)
    swapped, _ = network.complete(head_keys.index_select(0, i), sides[i], tail_keys.index_select(0, j))

    forward = (batch.emphasis > 0).nonzero()[:, 0]
    backward = forward[: int(len(forward) * _REVERSED_SHARE)]
    speakers, examples = torch.cat([forward, backward + len(heads)]), torch.cat([forward, backward])
    targets = table.targets[torch.cat([tails[forward], heads[backward]])]
    generation = _generation_loss(
        network,
        table,
        queries.index_select(0, speakers),
        batch.voices[examples],
        encoded.take(speakers),
        targets,
    )

    spoken = torch.cat([forward, forward + len(heads)])
    suited = network.suit(encoded.phrases.detach()[spoken])
    doubt = -torch.log1p(-min(recipe.swap_certainty, 0.9999) * swapped.sigmoid())
    doubt = doubt * torch.where((i >= size) & (i == j), recipe.misplaced_weight, 1.0)
    contrast = _contrast_loss(queries, swappable, true)
    return {
        "completion": binary_cross_entropy_with_logits(stated, batch.true.float(), batch.weights),
        "swaps": recipe.swap_weight * doubt.sum() / (2 * _SWAPS * size),
        "contrast": recipe.contrast_weight * contrast / size,
        "relation": -recipe.relation_weight * fit[true].sum() / size,
        "suit": cross_entropy(suited, both_sides[spoken], reduction="sum") / size,
        "generation": recipe.generation_weight * (generation * batch.emphasis[examples]).sum() / size,
    }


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


def _generation_loss(
    network: Network, table: Table, queries: Tensor, voices: Tensor, sources: Encoded, targets: Tensor
) -> Tensor:
    """Each target's negative log-likelihood, by a softmax over a sample of the vocabulary."""
    chance = (_SAMPLED_WORDS * table.output_counts.sqrt() / table.output_counts.sqrt().sum()).clamp(max=1)
    chance[targets.clamp(min=END)] = 1
    words = (torch.rand(len(chance)) < chance).nonzero()[:, 0]
    embeddings = network.output_embeddings(words)

    # Longest first, so that each step drops the rows that have ended.
    lengths, order = (targets != IGNORED).sum(1).sort(descending=True)
    wanted = torch.searchsorted(words, targets[order])
    state = network.decoder.start(queries, voices, sources.memory, sources.mask).take(order)
    previous = torch.full_like(order, END)
    outputs, rows, expected = [], [], []
    for place in range(targets.shape[1]):
        live = slice(int((lengths > place).sum()))
        output, state = network.decoder.step(state.take(live), embeddings.index_select(0, previous[live]))
        previous = wanted[live, place]
        outputs.append(output)
        rows.append(order[live])
        expected.append(previous)
    bias = network.decoder.bias[words] - chance[words].log()
    logits = torch.nn.functional.linear(torch.cat(outputs), embeddings, bias)
    losses = cross_entropy(logits, torch.cat(expected), reduction="none")
    return torch.zeros(len(targets)).index_add(0, torch.cat(rows), losses)
