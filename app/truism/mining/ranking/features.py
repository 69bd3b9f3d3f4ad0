"""Describe each candidate to the ranker.

Corpus features are shares and ratios, which settle as a corpus grows, never counts. Nothing names a pattern
or a source either, so that one ranker serves any index.
"""

import numpy as np
import torch
from torch.nn.functional import normalize

from truism.mining.chain import Floats
from truism.mining.miner import Miner
from truism.mining.ranking.candidates import Candidates
from truism.mining.tuples import Association, Tuples
from truism.neural.layers import freeze
from truism.neural.model import JointModel
from truism.text.adjectives import FACETS, facet, plainest
from truism.text.lexicon import entries, look_up

Features = dict[str, Floats]  # by group; a row for each candidate

_NEIGHBOUR_POOL, _NEIGHBOURS = 6000, 4


class Describer:
    def __init__(self, model: JointModel, miner: Miner) -> None:
        self._model, self._miner = model, miner
        frequencies = miner.index.nouns()
        self.nouns = sorted(
            frequencies.keys() & model.vectors.words, key=lambda noun: (-frequencies[noun], noun)
        )
        self._pool = self.nouns[:_NEIGHBOUR_POOL]
        self._likeness = freeze(self._vectors(self._pool))

    def describe(self, candidates: Candidates) -> Features:
        tuples, texts = candidates.tuples, candidates.texts
        vectors = self._vectors([tuples.noun, *texts])
        corpus = corpus_features(tuples, candidates.rows)
        compounds = [f"{text} {tuples.noun}" in entries() for text in texts]
        return {
            "model": np.column_stack(
                [
                    torch.tensor(candidates.scores).logit(1e-3),
                    candidates.log_probs,
                    candidates.log_probs - candidates.log_probs.max(axis=0),
                    (vectors[1:] @ vectors[0]).numpy(),
                ]
            ),
            "word": _word_features(texts),
            "corpus": np.column_stack([corpus, compounds]),
            "neighbours": self._neighbours(tuples, vectors[:1], texts),
        }

    def _neighbours(self, tuples: Tuples, vector: torch.Tensor, texts: list[str]) -> Floats:
        """How strongly the corpora tie each candidate to the nouns most like this one."""
        nearest = self._likeness(vector)[0].topk(min(_NEIGHBOURS + 1, len(self._pool))).indices.tolist()
        others = [self._pool[place] for place in nearest if self._pool[place] != tuples.noun][:_NEIGHBOURS]
        lifts = np.zeros((_NEIGHBOURS, len(texts)))
        for row, found in zip(lifts, self._miner.associations(others, tuples.relation, texts), strict=False):
            row[:] = _lift(found, slice(None)) * found.pair.any(axis=1)
        return np.column_stack([lifts.mean(axis=0), lifts.max(axis=0)])

    def _vectors(self, phrases: list[str]) -> torch.Tensor:
        """Each phrase by its last word."""
        rows = torch.tensor(
            [self._model.vectors.tokenize(phrase)[-1] for phrase in phrases], dtype=torch.long
        )
        return normalize(self._model.vectors[rows])


def _word_features(texts: list[str]) -> Floats:
    commonness = np.log1p([word.per_billion if (word := look_up(text)) else 0 for text in texts])
    facets = np.eye(len(FACETS))[[FACETS.index(facet(text)) for text in texts]]
    return np.column_stack([commonness, [plainest(text) == text for text in texts], facets])


def is_claim(pattern: str) -> bool:
    """Y before X ("red rose") is often a name or a kind; Y after X ("roses are red") is a claim."""
    return not pattern.endswith("Y X")


def corpus_features(tuples: Tuples, rows: list[int]) -> Floats:
    found = [row for row in rows if row >= 0]
    by_pattern = tuples.by_pattern[found]
    reliability = np.array([pattern.reliability.get(tuples.relation, 0) for pattern in tuples.patterns])
    claims = np.array([is_claim(pattern.shape.text) for pattern in tuples.patterns]) & (reliability > 0)
    hits = tuples.by_pattern.sum(axis=0)
    shares = by_pattern / (hits + 1)
    columns = [
        tuples.markov[found],
        tuples.wins[found],
        tuples.support[found] / (tuples.support.max(initial=0) + 1),
        np.sqrt(tuples.pmi[found].clip(0) / (tuples.pmi.max(initial=0) + 1e-9)),
        np.sqrt(shares @ reliability / (reliability @ (hits > 0) + 1e-9)),
        *(np.sqrt(by_pattern @ kind / (hits @ kind + 1)) for kind in (claims, ~claims)),
        *(_lift(each, found) for each in (tuples.matched, tuples.own, tuples.near)),
        *(
            np.sqrt((each.pair[found] / (each.noun + 1)).max(axis=1, initial=0))
            for each in (tuples.own, tuples.near)
        ),
    ]
    features = np.zeros((len(rows), len(columns)))
    features[np.array(rows) >= 0] = np.column_stack(columns)
    # Silence means more for a noun that the corpora know well. This tends to 1 as they grow.
    return np.column_stack([features, np.full(len(rows), hits.sum() / (hits.sum() + 200))])


def _lift(association: Association, rows: list[int] | slice) -> Floats:
    """Pointwise mutual information, drawn towards 0 where there is little to go on, and scaled by source."""
    expected = association.filler[rows] * (association.noun / np.maximum(association.total, 1))
    # A source counts for no more than so many words of the noun: Google's counts are a million times ours.
    scale = np.minimum(1, 2000 / np.maximum(association.noun, 1))
    lifts: Floats = np.log((association.pair[rows] @ scale + 0.5) / (expected @ scale + 0.5))
    return lifts
