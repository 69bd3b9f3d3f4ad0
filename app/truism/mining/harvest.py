"""The facts that both the corpora and the model vouch for, over all common nouns."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from truism.mining.ranking.cloud import Cloud
from truism.mining.relations import DENIAL, MINED
from truism.neural.model import JointModel
from truism.text.adjectives import describes_nothing
from truism.text.relations import Triple

Progress = Callable[[Sequence[Any]], Iterable[Any]]  # such as tqdm

_NOUNS, _FOR_EACH_NOUN = 8000, 3
_LOWEST_SCORE = 0.8
_FACTS = 10_000  # as in the paper's Wiki_gen


def mined_facts(cloud: Cloud, model: JointModel, progress: Progress) -> list[Triple]:
    relations = [name for name in MINED if name != DENIAL and model.knows_relation(name)]
    mined = []
    for noun, relation in progress(list(product(cloud.nouns[:_NOUNS], relations))):
        tuples = cloud.miner.tuples(noun, relation)
        accepted = np.flatnonzero(tuples.accepted())
        best = accepted[np.argsort(-tuples.support[accepted], kind="stable")[:_FOR_EACH_NOUN]]
        mined += [
            Triple(noun, relation, text) for row in best if not describes_nothing(text := tuples.texts[row])
        ]
    scored = sorted(zip(model.score(mined), mined, strict=True), reverse=True)
    return [triple for score, triple in scored[:_FACTS] if score >= _LOWEST_SCORE]
