"""Rank what is known of a noun, and word it as a list that reads well."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from truism.mining.miner import Miner
from truism.mining.ranking.candidates import Proposer
from truism.mining.ranking.features import Describer
from truism.mining.ranking.ranker import Ranker
from truism.mining.tuples import Tuples
from truism.neural.model import PLAUSIBLE, JointModel
from truism.results import Method, Property
from truism.text.adjectives import describes_nothing, facet
from truism.text.redundancy import Answers
from truism.text.relations import Triple

DEFAULT_SUPPORT = 2
_LOWEST_SHARE = 0.1  # of the best weight: past it, a list is padding
_VARIES = 0.9  # a thing is said to be both of two opposites only if the model is this sure
_SCORED_AT_ONCE = 64
# Text speaks of "black singers", but no skin colour is typical of a kind of person.
_SKIN_COLORS = frozenset({"black", "white", "brown", "yellow"})
_SURELY_PERSON = 0.9
_SURELY = 0.7  # for what may be an idiom


class Ranked(NamedTuple):
    text: str
    weight: float
    row: int  # of the tuples; -1 if it is not among them


class Cloud:
    def __init__(self, model: JointModel, miner: Miner, ranker: Ranker) -> None:
        self.miner = miner
        self._model, self._ranker = model, ranker
        self._proposer, self._describer = Proposer(model), Describer(model, miner.index)
        self.nouns = self._describer.nouns

    def properties(
        self, tuples: Tuples, method: Method, min_support: int, allowed: Callable[[Triple], bool]
    ) -> Iterator[Property]:
        ranking = (
            self._fused(tuples, min_support) if method == "fused" else _mined(tuples, method, min_support)
        )
        answers = Answers(tuples.noun)
        while chunk := list(islice(ranking, _SCORED_AT_ONCE)):
            triples = [Triple(tuples.noun, tuples.relation, each.text) for each in chunk]
            for each, triple, score in zip(chunk, triples, self._model.score(triples), strict=True):
                plausible = (
                    method != "fused"
                    or score >= _SURELY
                    or (score >= PLAUSIBLE and not _may_be_idiom(each, tuples))
                )
                # Admitting first keeps out the synonyms of a word that is not allowed.
                if (
                    plausible
                    and answers.admit(each.text, may_contradict=score >= _VARIES)
                    and allowed(triple)
                ):
                    yield _property(each, score, tuples)

    def _fused(self, tuples: Tuples, min_support: int) -> Iterator[Ranked]:
        """The model may vouch for what the corpora lack, unless more than the usual support is asked for."""
        if not (self._model.vectors.knows(tuples.noun) and self._model.knows_relation(tuples.relation)):
            return
        candidates = self._proposer.candidates(tuples)
        if not candidates.texts:
            return
        weights = self._ranker.weights(candidates.texts, self._describer.describe(candidates))
        lowest, is_person = _LOWEST_SHARE * max(weights), cache(lambda: self._is_person(tuples.noun))
        for each in sorted(
            map(Ranked, candidates.texts, weights, candidates.rows), key=lambda each: -each.weight
        ):
            support = tuples.support[each.row] if each.row >= 0 else 0
            if each.weight < lowest or (each.text in _SKIN_COLORS and is_person()):
                continue
            if min_support <= DEFAULT_SUPPORT or support >= min_support:
                yield each

    def _is_person(self, noun: str) -> bool:
        claim = Triple(noun, "IsA", "person")
        return self._model.knows(claim) and self._model.score([claim])[0] >= _SURELY_PERSON


def _may_be_idiom(ranked: Ranked, tuples: Tuples) -> bool:
    """Text has many a "red herring", but never says that a herring is red."""
    evidence = tuples.evidence(ranked.row) if ranked.row >= 0 else []
    return bool(evidence) and all(each.pattern.endswith("Y X") for each in evidence)


def _mined(tuples: Tuples, method: Method, min_support: int) -> Iterator[Ranked]:
    """The paper's two rankings: the chain's confidence in what it accepts, or PMI."""
    if method == "markov":
        weights = tuples.markov * tuples.accepted(min_support)
    else:
        weights = tuples.pmi * (tuples.support >= min_support) / (tuples.pmi.max(initial=0) or 1)
    for row in np.lexsort((-tuples.count, -weights))[: np.count_nonzero(weights > 0)].tolist():
        if not describes_nothing(tuples.texts[row]):
            yield Ranked(tuples.texts[row], float(weights[row]), row)


def _property(ranked: Ranked, score: float, tuples: Tuples) -> Property:
    text, weight, row = ranked
    evidence = tuples.evidence(row) if row >= 0 else []
    return Property(
        text,
        weight=max(round(weight, 4), 0.0001),
        score=score,
        markov=round(float(tuples.markov[row]), 4) if evidence else None,
        facet=facet(text) if tuples.relation.endswith("HasProperty") else "other",
        support=int(tuples.support[row]) if evidence else 0,
        count=sum(each.count for each in evidence),
        sources=list(dict.fromkeys(each.source for each in evidence)) or ["model"],
        evidence=evidence,
    )
