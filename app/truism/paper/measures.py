"""What the paper measures of a model."""

from dataclasses import dataclass
from itertools import islice
from statistics import mean

from truism.corpus.triples import Label
from truism.neural.evaluation import best_threshold, evaluate
from truism.neural.generation import Query, propose
from truism.neural.model import JointModel
from truism.results import Evaluation, Generated

RANKS = (1, 2, 3, 5, 10, 20, 30)


@dataclass(frozen=True)
class Curves:
    """Means over the test's queries, for each of RANKS."""

    recall: list[float]  # of the reference phrase
    new_phrases: list[float]
    new_phrase_scores: list[float]


def accuracy(model: JointModel, dev: list[Label], test: list[Label]) -> Evaluation:
    """At the threshold that is best on `dev`. As in the paper, unknown words get no special rule."""

    def scored(labels: list[Label]) -> tuple[list[float], list[bool]]:
        return model.log_odds([each.triple for each in labels]).tolist(), [each.true for each in labels]

    return evaluate(*scored(test), best_threshold(*scored(dev)))


def decoded(model: JointModel, queries: list[Query]) -> list[list[Generated]]:
    """The decoder's own order, with nothing dropped."""
    found = propose(model, queries, RANKS[-1])
    return [sorted(each, key=lambda generated: -generated.log_prob) for each in found]


def curves(model: JointModel, test: list[Label]) -> Curves:
    facts = [each.triple for each in test if each.true]
    lists = decoded(model, [Query(head, relation, True) for head, relation, _ in facts])
    recall, new_phrases, scores = [], [], []
    for rank in RANKS:
        tails = ({each.tail for each in found[:rank]} for found in lists)
        recall.append(mean(fact.tail in said for fact, said in zip(facts, tails, strict=True)))
        new = [each.score for found in lists for each in islice(found, rank) if each.novel_phrase]
        new_phrases.append(len(new) / len(facts))
        scores.append(mean(new) if new else float("nan"))
    return Curves(recall, new_phrases, scores)
