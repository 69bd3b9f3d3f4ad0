"""Beam search for many queries at once."""

import heapq
from collections.abc import Callable

import torch
from torch import Tensor

from truism.neural.decoder import END, LONGEST_OUTPUT, State

Words = tuple[int, ...]
Step = Callable[[State, Tensor], tuple[Tensor, State]]  # previous words to log-probabilities

_BRANCHES = 12  # the continuations tried for a phrase once it has a first word


def beam_search(step: Step, state: State, width: int) -> list[dict[Words, float]]:
    """For each row of `state`, the `width` likeliest phrases found, with their log-probabilities."""
    finished: list[dict[Words, float]] = [{} for _ in state.hidden]
    live: list[tuple[int, Words, float]] = [(query, (), 0.0) for query in range(len(finished))]
    for length in range(LONGEST_OUTPUT + 1):
        log_probs, state = step(state, torch.tensor([words[-1] if words else END for _, words, _ in live]))
        best = log_probs[:, 1:].topk(min(_BRANCHES if length else width, log_probs.shape[1] - 1))
        options: list[list[tuple[float, int, Words]]] = [[] for _ in finished]
        columns = zip(
            live, log_probs[:, END].tolist(), best.values.tolist(), (best.indices + 1).tolist(), strict=True
        )
        for row, ((query, words, so_far), ending, values, choices) in enumerate(columns):
            if words:
                finished[query][words] = so_far + ending
            options[query] += [
                (so_far + value, row, (*words, word))
                for value, word in zip(values, choices, strict=True)
                if word not in words
            ]
        # A phrase only loses probability as it grows, so one that trails the finished ones is dropped.
        floors = [heapq.nlargest(width, [*found.values(), *[-torch.inf] * width])[-1] for found in finished]
        kept = [
            (row, (query, words, log_prob))
            for query, floor in enumerate(floors)
            for log_prob, row, words in heapq.nlargest(width, options[query])
            if log_prob > floor
        ]
        if not kept:
            break
        state, live = state.take(torch.tensor([row for row, _ in kept])), [beam for _, beam in kept]
    return [dict(heapq.nlargest(width, found.items(), key=lambda item: item[1])) for found in finished]
