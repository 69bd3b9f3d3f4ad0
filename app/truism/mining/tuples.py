"""What the corpora say of one noun under one relation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from truism.index.counts import Rows
from truism.index.patterns import Pattern
from truism.index.remote import SOURCE
from truism.index.tagging import Bools, Ints
from truism.mining.chain import Floats
from truism.results import Evidence


@dataclass(frozen=True, slots=True)
class Association:
    """How often the noun met each filler in one way, with the marginals: raw counts, by source."""

    pair: Floats  # (fillers, sources)
    filler: NDArray[np.float32]  # (fillers, sources): with any noun
    noun: Floats  # (sources,): with any filler of this word class
    total: Floats  # (sources,): any noun with any filler of this word class


@dataclass(frozen=True, slots=True)
class Tuples:
    """Parallel arrays over the noun's fillers. One seen only nearby or in its article has support 0."""

    noun: str
    relation: str
    texts: list[str]
    count: Ints  # hits of the relation's patterns, in all sources
    support: Ints  # how many of those patterns
    markov: Floats  # the relation's share of the mass on relations and NO_RELATION
    wins: Bools  # whether that share is the largest
    pmi: Floats
    # (fillers, patterns), on the sources' common scale. The columns are all `patterns` of the word class.
    by_pattern: Floats
    patterns: list[Pattern]
    sources: list[str]  # the index's own, which are the columns of each Association
    matched: Association  # in any of `patterns`
    own: Association  # in the noun's own article
    near: Association  # within five words in one sentence; adjectives only
    hits: Rows  # of the relation's patterns; `filler` is a place in `texts`, and `channel` one in `patterns`

    unavailable: list[str]  # sources that failed to answer

    def accepted(self, min_support: int = 2) -> Bools:
        """The chain's verdict."""
        return self.wins & (self.support >= min_support)

    def evidence(self, row: int) -> list[Evidence]:
        start, end = self.hits["filler"].searchsorted((row, row + 1))
        found = [
            Evidence(self.patterns[column].shape.text, [*self.sources, SOURCE][source], count)
            for _, column, source, count in self.hits[start:end].tolist()
        ]
        return sorted(found, key=lambda evidence: -evidence.count)
