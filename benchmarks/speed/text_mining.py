"""Peers: a noun's adjectives counted from text when it is asked for, and the chain by power iteration."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from truism.index.matching import Hits, Matcher
from truism.index.patterns import Pattern
from truism.index.tagging import Ints, Tagged, Vocabulary, tag_lines
from truism.mining.chain import OUTCOMES, Chain, Floats, Parameters, seed_edges
from truism.text.lexicon import entries, singular

from .search_engines import SearchEngine

_MOST_TUPLES = 400  # as many as Truism's index keeps for a noun
_TOLERANCE = 1e-4  # Truism reports four decimals


class TextMiner(Matcher):
    """It tags and matches as Truism's builds do, in arrays, so that both sides count the same."""

    def __init__(self, engine: SearchEngine, patterns: list[Pattern]) -> None:
        super().__init__([pattern.shape for pattern in patterns])
        self._engine, self._plurals = engine, _plurals()

    def sentences(self, noun: str) -> list[str]:
        return self._engine.sentences([noun, *self._plurals[noun]], self.shapes)

    def counts(self, noun: str) -> tuple[list[str], Floats]:
        """The fillers, and their counts by pattern."""
        vocabulary = Vocabulary({noun: 0})
        hits = self.find(tag_lines(map(str.split, self.sentences(noun)), vocabulary))
        fillers, rows = np.unique(hits.filler, return_inverse=True)
        counts, words = np.zeros((len(fillers), len(self.shapes))), list(vocabulary)
        np.add.at(counts, (rows, hits.pattern), 1)
        return [words[filler] for filler in fillers], counts

    def each(self, text: Tagged, nouns: Ints) -> Iterator[Hits]:
        """Look only around the noun that was asked for, which is word 0."""
        return super().each(text, nouns[text.singular[nouns] == 0])


class PowerIteration:
    """Seeds of the same relations share a node, which changes no score and makes the graph far smaller."""

    def __init__(self, patterns: list[Pattern]) -> None:
        self._parameters = Parameters()
        chain = Chain(patterns, self._parameters)
        # The nodes are the outcomes, the tuple, then each pattern followed by its seeds.
        self._tuple = len(OUTCOMES)
        starts = np.cumsum([self._tuple + 1, *(1 + len(pattern.seeds) for pattern in patterns)])
        self._patterns, self._nodes = starts[:-1], [*map(np.arange, starts[:-1], starts[1:])]
        self._steps = np.zeros((starts[-1], starts[-1]))
        for pattern, (node, *seed_nodes) in zip(patterns, self._nodes, strict=True):
            factor, self._steps[node, self._tuple - 1] = self._parameters.split(*seed_edges(pattern))
            for seeds, seed_node in zip(pattern.seeds, seed_nodes, strict=True):
                self._steps[node, seed_node] = seeds.confidence * factor
                self._steps[seed_node, : self._tuple] = chain.from_seed(seeds.relations)

    def scores(self, counts: Floats) -> list[Floats]:
        """Only for the commonest tuples of two patterns or more, since the paper rejects the others."""
        supported = counts[np.count_nonzero(counts, axis=1) >= 2]
        return [self.walk(row) for row in supported[np.argsort(-supported.sum(axis=1))[:_MOST_TUPLES]]]

    def walk(self, counts: Floats) -> Floats:
        """Each outcome's share of the stationary mass on one tuple's graph."""
        matched = np.flatnonzero(counts)
        factor, leak = self._parameters.split(counts.sum(), len(matched))
        self._steps[self._tuple, self._patterns] = counts * factor
        self._steps[self._tuple, self._tuple - 1] = leak
        nodes = np.concatenate([np.arange(self._tuple + 1), *(self._nodes[each] for each in matched)])
        steps = self._steps[np.ix_(nodes, nodes)] * (1 - self._parameters.alpha)
        steps[:, self._tuple] += 1 - steps.sum(axis=1)
        before, mass = 0, np.full(len(nodes), 1 / len(nodes))
        while np.abs(mass - before).sum() > _TOLERANCE:
            before, mass = mass, mass @ steps
        return mass[: self._tuple] / mass[: self._tuple].sum()


@cache
def _plurals() -> dict[str, list[str]]:
    plurals = defaultdict(list)
    for word in filter(str.isalpha, entries()):
        if singular(word) != word:
            plurals[singular(word)].append(word)
    return plurals
