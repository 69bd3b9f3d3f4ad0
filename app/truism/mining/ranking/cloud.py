"""Rank what is known of a noun, and word it as a list that reads well."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from truism.mining.miner import Miner
from truism.mining.ranking.candidates import Proposer
from truism.mining.ranking.features import Describer, is_claim
from truism.mining.ranking.ranker import Ranker
from truism.mining.tuples import Tuples
from truism.neural.model import PLAUSIBLE, UNSURE, JointModel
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
    score: float
    row: int  # of the tuples; -1 if it is not among them


class Cloud:
    def __init__(self, model: JointModel, miner: Miner, ranker: Ranker) -> None:
        self.miner = miner
        self._model, self._ranker = model, ranker
        self._proposer, self._describer = Proposer(model), Describer(model, miner)
        self.nouns = self._describer.nouns

    def properties(
        self, tuples: Tuples, method: Method, min_support: int, allowed: Callable[[Triple], bool]
    ) -> Iterator[Property]:
        ranking = (
            self._fused(tuples, min_support)
            if method == "fused"
            else self._mined(tuples, method, min_support)
        )
        answers = Answers(tuples.noun)
        for each in ranking:
            # Admitting first keeps out the synonyms of a word that is not allowed.
            admitted = answers.admit(each.text, may_contradict=each.score >= _VARIES)
            if admitted and allowed(Triple(tuples.noun, tuples.relation, each.text)):
                yield _property(each, tuples)

    def _fused(self, tuples: Tuples, min_support: int) -> Iterator[Ranked]:
        """The model may vouch for what the corpora lack, unless more than the usual support is asked for."""
        if not (self._model.vectors.knows(tuples.noun) and self._model.knows_relation(tuples.relation)):
            return
        candidates = self._proposer.candidates(tuples)
        if not candidates.texts:
            return
        weights = self._ranker.weights(candidates.texts, self._describer.describe(candidates))
        lowest, is_person = _LOWEST_SHARE * max(weights), cache(lambda: self._is_person(tuples.noun))
        ranked = map(Ranked, candidates.texts, weights, candidates.scores, candidates.rows)
        for each in sorted(ranked, key=lambda each: -each.weight):
            support = tuples.support[each.row] if each.row >= 0 else 0
            if (
                each.weight >= lowest
                and (min_support <= DEFAULT_SUPPORT or support >= min_support)
                and _is_believed(each, tuples)
                and not (each.text in _SKIN_COLORS and is_person())
            ):
                yield each

    def _mined(self, tuples: Tuples, method: Method, min_support: int) -> Iterator[Ranked]:
        """The paper's two rankings: the chain's confidence in what it accepts, or PMI."""
        if method == "markov":
            weights = tuples.markov * tuples.accepted(min_support)
        else:
            weights = tuples.pmi * (tuples.support >= min_support) / (tuples.pmi.max(initial=0) or 1)
        judged = self._model.knows_relation(tuples.relation)
        order = np.lexsort((-tuples.count, -weights))[: np.count_nonzero(weights > 0)].tolist()
        for rows in chunked(
            (row for row in order if not describes_nothing(tuples.texts[row])), _SCORED_AT_ONCE
        ):
            texts = [tuples.texts[row] for row in rows]
            triples = [Triple(tuples.noun, tuples.relation, text) for text in texts]
            scores = self._model.score(triples) if judged else [UNSURE[0]] * len(triples)
            yield from map(Ranked, texts, weights[rows].tolist(), scores, rows)

    def _is_person(self, noun: str) -> bool:
        claim = Triple(noun, "IsA", "person")
        return self._model.knows(claim) and self._model.score([claim])[0] >= _SURELY_PERSON


def _is_believed(ranked: Ranked, tuples: Tuples) -> bool:
    """More is asked of what may be an idiom: text has many a "red herring", but never says one is red."""
    if not PLAUSIBLE <= ranked.score < _SURELY:
        return ranked.score >= _SURELY
    evidence = tuples.evidence(ranked.row) if ranked.row >= 0 else []
    return not evidence or any(is_claim(each.pattern) for each in evidence)


def _property(ranked: Ranked, tuples: Tuples) -> Property:
    text, weight, score, row = ranked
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
