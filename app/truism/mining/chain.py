"""Tandon et al.'s Markov chain over tuple, patterns, seeds and relations, in closed form.

The graph is layered, so with β = 1 - α the stationary masses are, up to one factor,

    relations:    β³ · t P S
    NO_RELATION:  β · z_t + β² · t·z_p + β³ · t P z_s

where t, P and S are the layers' transitions and z their leaks. All but t and z_t is computed once.
"""  # noqa: RUF002

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from truism.index.patterns import Pattern
from truism.mining.relations import MINED

Floats = NDArray[np.float64]

NO_RELATION = "NO_RELATION"
OUTCOMES = (*MINED, NO_RELATION)


class Parameters(NamedTuple):
    """The defaults have the best F1 in benchmarks/table1.py."""

    k1: float = 1.0
    k2: float = 2.0
    epsilon: float = 0.7
    alpha: float = 0.15

    def split(self, total: ArrayLike, edges: ArrayLike) -> tuple[Floats, Floats]:
        """For so many edges of this total weight: what normalises them, and the step to NO_RELATION."""
        leak = self.epsilon * np.divide(total, edges) ** self.k1 / np.power(edges, self.k2, dtype=float)
        factor = 1 / (leak + np.asarray(total))
        return factor, leak * factor


class Chain:
    def __init__(self, patterns: list[Pattern], parameters: Parameters) -> None:
        self.parameters = parameters
        beta = 1 - parameters.alpha
        # The mass that reaches each outcome for each unit that reaches a pattern.
        self._onward = np.zeros((len(patterns), len(OUTCOMES)))
        for row, pattern in zip(self._onward, patterns, strict=True):
            factor, leak = parameters.split(*seed_edges(pattern))
            row[-1] = beta * leak
            for seeds in pattern.seeds:
                row += beta**2 * seeds.confidence * factor * self.from_seed(seeds.relations)

    def from_seed(self, relations: list[str]) -> Floats:
        """A seed's step to each outcome."""
        factor, leak = self.parameters.split(1, len(relations))
        return np.array([*((each in relations) * factor / len(relations) for each in MINED), leak])

    def confidences(self, counts: Floats) -> Floats:
        """From tuples' counts by pattern to each outcome's share of the mass. No counts is NO_RELATION."""
        edges = np.count_nonzero(counts, axis=1)
        factor, leak = self.parameters.split(counts.sum(axis=1) + (edges == 0), np.maximum(edges, 1))
        masses = counts @ self._onward * factor[:, None]
        masses[:, -1] += leak
        shares: Floats = masses / masses.sum(axis=1, keepdims=True)
        return shares


def seed_edges(pattern: Pattern) -> tuple[float, int]:
    """The total weight and the number of a pattern's edges to its seeds."""
    return sum(seeds.confidence for seeds in pattern.seeds), sum(seeds.number for seeds in pattern.seeds)
