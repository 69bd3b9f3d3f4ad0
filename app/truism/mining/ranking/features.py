"""Describe each candidate to the ranker.

Corpus features are shares and ratios, which settle as a corpus grows, never counts. Nothing names a pattern
or a source either, so that one ranker serves any index.
"""

from functools import lru_cache

import numpy as np
import torch
from torch.nn.functional import normalize

from truism.index import Index
from truism.mining.chain import Floats
from truism.mining.miner import Miner
from truism.mining.ranking.candidates import Candidates
from truism.mining.tuples import Association, Tuples
from truism.neural.model import JointModel
from truism.text.adjectives import FACETS, facet, plainest
from truism.text.lexicon import entries, look_up

Features = dict[str, Floats]  # by group; a row for each candidate

_NEIGHBOUR_POOL, _NEIGHBOURS = 6000, 4


class Describer:
    def __init__(self, model: JointModel, index: Index) -> None:
        # A miner of its own, so that no neighbour is sent to a remote source.
        self._model, self._miner = model, Miner(index)
        frequencies = index.nouns()
        self.nouns = sorted(
            frequencies.keys() & model.vectors.words, key=lambda noun: (-frequencies[noun], noun)
        )
        self._pool = self.nouns[:_NEIGHBOUR_POOL]
        self._pool_vectors = self._vectors(self._pool)
        self._lifts = lru_cache(2000)(self._compute_lifts)

    def describe(self, candidates: Candidates) -> Features:
        tuples, texts = candidates.tuples, candidates.texts
        vectors = self._vectors([tuples.noun, *texts])
        corpus = corpus_features(tuples, candidates.rows)
        compounds = [f"{text} {tuples.noun}" in entries() for text in texts]
        return {
            "model": np.column_stack(
                [
                    candidates.log_odds.clip(-8, 8),
                    candidates.log_probs,
                    candidates.log_probs - candidates.log_probs.max(axis=0),
                    (vectors[1:] @ vectors[0]).numpy(),
                ]
            ),
            "word": np.array([_word(text) for text in texts]),
            "corpus": np.column_stack([corpus, compounds]),
            "neighbours": self._neighbours(tuples, vectors[0], texts),
        }

    def _neighbours(self, tuples: Tuples, vector: torch.Tensor, texts: list[str]) -> Floats:
        """How strongly the corpora tie each candidate to the nouns most like this one."""
        nearest = (self._pool_vectors @ vector).topk(min(_NEIGHBOURS + 1, len(self._pool))).indices.tolist()
        others = [self._pool[place] for place in nearest if self._pool[place] != tuples.noun][:_NEIGHBOURS]
        lifts = np.zeros((_NEIGHBOURS, len(texts)))
        for row, other in zip(lifts, others, strict=False):
            known = self._lifts(other, tuples.relation)
            row[:] = [known.get(text, 0) for text in texts]
        return np.column_stack([lifts.mean(axis=0), lifts.max(axis=0)])

    def _compute_lifts(self, noun: str, relation: str) -> dict[str, float]:
        tuples = self._miner.tuples(noun, relation)
        lifts = _lift(tuples.matched, slice(None)) * (tuples.support > 0)
        return {tuples.texts[row]: lifts[row] for row in np.argsort(-lifts * tuples.support)[:200]}

    def _vectors(self, phrases: list[str]) -> torch.Tensor:
        """Each phrase by its last word."""
        rows = torch.tensor(
            [self._model.vectors.tokenize(phrase)[-1] for phrase in phrases], dtype=torch.long
        )
        return normalize(self._model.vectors[rows])


@lru_cache(maxsize=1 << 14)
def _word(text: str) -> list[float]:
    word = look_up(text)
    commonness = np.log1p(word.per_billion) if word else 0
    return [commonness, plainest(text) == text, *(facet(text) == name for name in FACETS)]


def corpus_features(tuples: Tuples, rows: list[int]) -> Floats:
    found = [row for row in rows if row >= 0]
    by_pattern = tuples.by_pattern[found]
    reliability = np.array([pattern.reliability.get(tuples.relation, 0) for pattern in tuples.patterns])
    # Y before X ("red rose") is often a name or a kind; Y after X ("roses are red") is a claim.
    claims = np.array([not pattern.shape.text.endswith("Y X") for pattern in tuples.patterns]) & (
        reliability > 0
    )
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
