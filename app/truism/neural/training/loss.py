"""The joint loss: completion and generation."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from truism.neural.decoder import END, State
from truism.neural.network import Network
from truism.neural.training.batches import IGNORED, Batch, Table
from truism.neural.training.negatives import Pairs, find_swappable, hard_losses, random_losses, sense_loss
from truism.neural.training.recipe import Recipe

_MISPLACED_SHARE = 0.25  # of a batch, copied under another relation
_SAMPLED_WORDS = 2000


def joint_loss(network: Network, table: Table, batch: Batch, recipe: Recipe) -> dict[str, Tensor]:
    size = len(batch.heads)
    # Copies under a wrong relation are false themselves, and lend their phrases to the other swaps.
    copied = int(size * _MISPLACED_SHARE) if recipe.negatives == "hard" else 0
    heads, tails = (torch.cat([phrases, phrases[:copied]]) for phrases in (batch.heads, batch.tails))
    sides = torch.cat([batch.sides, batch.sides[size - copied :]])

    phrases, places = torch.unique(torch.cat([heads, tails]), return_inverse=True)
    rows = table.rows[phrases]
    encoded = network.encode(rows[:, rows.any(0)]).take(places)
    both_sides = torch.cat([sides, sides + 1])
    queries = network.query(encoded.phrases, both_sides)

    losses = {}
    if recipe.negatives != "none":
        head_keys, tail_keys = network.completion.keys(encoded.phrases, queries, both_sides).chunk(2)
        pairs = Pairs(sides, head_keys, tail_keys, queries, find_swappable(table, heads, sides, tails))
        completion_losses = hard_losses if recipe.negatives == "hard" else random_losses
        losses = completion_losses(network, table, batch, pairs, recipe)
        if network.sense:
            losses["sense"] = recipe.sense_weight * sense_loss(
                network.sense, encoded.phrases, pairs, batch.true
            )
    if recipe.generation_weight:
        forward = (batch.emphasis > 0).nonzero()[:, 0]
        backward = forward[: int(len(forward) * recipe.backward_share)]
        speakers, examples = torch.cat([forward, backward + len(heads)]), torch.cat([forward, backward])
        state = network.start(
            encoded.take(speakers),
            queries.index_select(0, speakers),
            both_sides[speakers],
            batch.voices[examples],
        )
        targets = table.targets[torch.cat([tails[forward], heads[backward]])]
        surprise = (_generation_loss(network, table, state, targets) * batch.emphasis[examples]).sum()
        losses["generation"] = recipe.generation_weight * surprise / (size * (1 + recipe.backward_share))
        spoken = torch.cat([forward, forward + len(heads)])
        suited = network.suit(encoded.phrases.detach()[spoken])
        losses["suit"] = cross_entropy(suited, both_sides[spoken], reduction="sum") / size
    return losses


def _generation_loss(network: Network, table: Table, state: State, targets: Tensor) -> Tensor:
    """Each target's negative log-likelihood, by a softmax over a sample of the vocabulary."""
    chance = (_SAMPLED_WORDS * table.output_counts.sqrt() / table.output_counts.sqrt().sum()).clamp(max=1)
    chance[targets.clamp(min=END)] = 1
    words = (torch.rand(len(chance)) < chance).nonzero()[:, 0]
    embeddings = network.output_embeddings(words)

    # Longest first, so that each step drops the rows that have ended.
    lengths, order = (targets != IGNORED).sum(1).sort(descending=True)
    wanted = torch.searchsorted(words, targets[order])
    state = state.take(order)
    previous = torch.full_like(order, END)
    outputs, rows, expected = [], [], []
    for place in range(targets.shape[1]):
        live = int((lengths > place).sum())
        output, state = network.decoder.step(state.first(live), embeddings.index_select(0, previous[:live]))
        previous = wanted[:live, place]
        outputs.append(output)
        rows.append(order[:live])
        expected.append(previous)
    bias = network.decoder.bias[words] - chance[words].log()
    logits = torch.nn.functional.linear(torch.cat(outputs), embeddings, bias).float()
    losses = cross_entropy(logits, torch.cat(expected), reduction="none")
    return torch.zeros(len(targets)).index_add(0, torch.cat(rows), losses)
