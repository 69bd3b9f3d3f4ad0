"""Beam search for many queries at once."""

import heapq
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from truism.neural.decoder import END, LONGEST_OUTPUT, State

Words = tuple[int, ...]
Step = Callable[[State, Tensor], tuple[Tensor, State]]  # previous words to log-probabilities

_BRANCHES = 12  # the continuations tried for a phrase once it has a first word
_ENDING = -0.5  # what an unfinished phrase is expected to pay to end


def beam_search(step: Step, state: State, widths: Sequence[int]) -> list[dict[Words, float]]:
    """For each row of `state`, as many of the likeliest phrases as its width, with log-probabilities."""
    finished: list[dict[Words, float]] = [{} for _ in widths]
    live: list[tuple[int, Words, float]] = [(query, (), 0.0) for query in range(len(widths))]
    for length in range(LONGEST_OUTPUT + 1):
        log_probs, state = step(state, torch.tensor([words[-1] if words else END for _, words, _ in live]))
        best = log_probs[:, 1:].topk(min(_BRANCHES if length else max(widths), log_probs.shape[1] - 1))
        options: list[list[tuple[float, int, int]]] = [[] for _ in widths]
        columns = zip(live, log_probs[:, END].tolist(), *(each.tolist() for each in best), strict=True)
        for row, ((query, words, so_far), ending, values, choices) in enumerate(columns):
            if words:
                finished[query][words] = so_far + ending
            options[query] += [
                (so_far + value, row, choice + 1)
                for value, choice in zip(values, choices, strict=True)
                if choice + 1 not in words
            ]
        kept = [
            (row, (query, (*live[row][1], word), log_prob))
            for query, width in enumerate(widths)
            for log_prob, row, word in _promising(options[query], finished[query], width)
        ]
        if not kept:
            break
        state, live = state.take(torch.tensor([row for row, _ in kept])), [beam for _, beam in kept]
    return [
        dict(heapq.nlargest(width, found.items(), key=lambda item: item[1]))
        for found, width in zip(finished, widths, strict=True)
    ]


def _promising(
    options: list[tuple[float, int, int]], finished: dict[Words, float], width: int
) -> list[tuple[float, int, int]]:
    """Unfinished phrases compete with the finished ones for the same places."""
    best = sorted(options, reverse=True)[:width]
    rivals = sorted([*finished.values(), *[-torch.inf] * width], reverse=True)
    return [option for place, option in enumerate(best, 1) if option[0] + _ENDING > rivals[width - place]]
