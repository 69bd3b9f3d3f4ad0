"""Train the ranker on the lists of nouns that the joint model has not seen."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from truism.corpus.labels import is_held_back
from truism.corpus.triples import Label
from truism.mining.miner import Miner
from truism.mining.ranking.candidates import Proposer
from truism.mining.ranking.features import Describer, Features
from truism.mining.ranking.ranker import Ranker, join
from truism.mining.relations import MINED
from truism.neural.model import JointModel
from truism.text.adjectives import synonyms

_STEPS = 400
_OFTEN = 10  # lists, for a word to get a bias of its own
_BIAS_PRIOR = 1.0  # its precision
_OTHER_RELATIONS = 0.15  # the weight of their lists, beside those of properties


class Case(NamedTuple):
    noun: str
    relation: str
    wanted: list[str]  # best first
    texts: list[str]
    features: Features


def gather_cases(labels: Iterable[Label], model: JointModel, miner: Miner) -> list[Case]:
    lists: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (noun, relation, tail), true, _, rank in labels:
        if (
            true
            and rank is not None
            and relation in MINED
            and is_held_back(noun)
            and model.vectors.knows(noun)
        ):
            # A later list of the same noun replaces an earlier one.
            lists[noun, relation] = [*lists[noun, relation], tail] if rank else [tail]
    proposer, describer = Proposer(model), Describer(model, miner)
    found = {question: proposer.candidates(miner.tuples(*question)) for question in lists}
    return [Case(*key, lists[key], each.texts, describer.describe(each)) for key, each in found.items()]


def train_ranker(cases: list[Case], groups: list[str]) -> Ranker:
    torch.manual_seed(0)
    inputs = torch.cat([join(case.features, groups) for case in cases])
    targets = torch.tensor([_target(text, case.wanted) for case in cases for text in case.texts])
    weights = torch.tensor(
        [1 if case.relation == "HasProperty" else _OTHER_RELATIONS for case in cases for _ in case.texts]
    )
    offered = Counter(text for case in cases if case.relation == "HasProperty" for text in case.texts)
    ranker = Ranker(groups, inputs.shape[1], [text for text, count in offered.items() if count >= _OFTEN])
    slots = ranker.slots([text for case in cases for text in case.texts])
    ranker.mean[:], ranker.spread[:] = inputs.mean(0), inputs.std(0).clamp(min=0.2)
    optimizer = torch.optim.AdamW(ranker.parameters(), lr=0.02, weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, _STEPS)
    for _ in range(_STEPS):
        batch = torch.randint(len(inputs), (8192,))
        optimizer.zero_grad()
        loss = binary_cross_entropy_with_logits(
            ranker(inputs[batch], slots[batch]), targets[batch], weights[batch]
        )
        torch.autograd.backward(loss + _BIAS_PRIOR * ranker.readiness.square().sum() / (2 * len(inputs)))
        optimizer.step()
        schedule.step()
    return ranker.eval().requires_grad_(False)


def _target(text: str, wanted: list[str]) -> float:
    """What people name first counts most, and another word for it counts half."""
    return max(
        (1 if text == word else 0.5 * (text in synonyms(word))) * 0.95**rank
        for rank, word in enumerate(wanted)
    )
