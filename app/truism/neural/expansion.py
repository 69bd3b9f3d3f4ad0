"""Grow a knowledge base: generate from each known phrase and relation, in both directions."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, tee

from truism.neural.generation import Query, distinct, propose
from truism.neural.model import JointModel
from truism.results import Generated
from truism.text.relations import Triple

CONFIDENT = 0.95  # the paper's threshold
_SPARE = 7
_DOUBT = 0.01  # a score nearer than this to 0 or 1 says little more


def queries_of(facts: Iterable[Triple]) -> dict[Query, list[str]]:
    """Each question that the facts answer, with their answers."""
    answers = defaultdict(list)
    for head, relation, tail in facts:
        answers[Query(head, relation, True)].append(tail)
        answers[Query(tail, relation, False)].append(head)
    return answers


def expand(
    model: JointModel, queries: Iterable[tuple[Query, Collection[str]]], k: int, min_score: float
) -> Iterator[Generated]:
    """For each query, at most `k` confident triples that are neither among its answers nor trained on."""
    queries, ahead = tee(queries)
    proposed = propose(model, (query for query, _ in ahead), k + _SPARE)
    given: set[Triple] = set()
    for (query, answers), found in zip(queries, proposed, strict=True):
        said = {*answers, *(query.answer(each) for each in found if not each.novel_triple)}
        new = (each for each in found if each.score >= min_score and query.answer(each) not in said)
        for each in islice(distinct(model, query, new, said), k):
            if each.triple not in given:
                given.add(each.triple)
                yield each


def merit(generated: Generated) -> float:
    """A sort key, best first: both the decoder and the score must be sure."""
    return -generated.log_prob - math.log(generated.score + _DOUBT) + math.log(1 - generated.score + _DOUBT)
