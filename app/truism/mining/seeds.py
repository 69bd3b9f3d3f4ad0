"""Known facts, reduced to the pairs of words that patterns can join."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from truism.corpus.labels import is_held_back, read_labels
from truism.corpus.triples import Label, read_triples
from truism.index.patterns import KINDS
from truism.index.tagging import Ints, Vocabulary
from truism.mining.relations import DENIAL, MINED
from truism.text.lexicon import entries
from truism.text.phrases import affirm


class Seed(NamedTuple):
    head: str
    tail: str
    kind: int
    relations: tuple[str, ...]
    confidence: float


def read_seeds(triple_files: Iterable[Path], label_files: Iterable[Path] = ()) -> list[Seed]:
    """Nouns that are held back from the joint model are no seeds from our own labels either."""
    labels = [label for path in triple_files for label in read_triples(path)]
    for path in label_files:
        labels += (label for label in read_labels(path) if not is_held_back(label.triple.head))
    return collect_seeds(labels)


def collect_seeds(labels: Iterable[Label]) -> list[Seed]:
    pairs: dict[tuple[str, str, int], dict[str, float]] = defaultdict(dict)
    for head, relation, tail, weight in _facts(labels):
        if head in entries() and tail in entries() and head != tail:
            weights = pairs[head, tail, MINED[relation]]
            weights[relation] = max(weights.get(relation, 0), weight or 1)
    return [
        Seed(*pair, tuple(sorted(weights)), max(weights.values())) for pair, weights in sorted(pairs.items())
    ]


def _facts(labels: Iterable[Label]) -> Iterator[tuple[str, str, str, float]]:
    for label in labels:
        (head, relation, tail), denied = affirm(label.triple)
        if denied == label.true:
            if relation == "HasProperty":
                yield head, DENIAL, tail, label.weight
        elif relation == "PartOf":
            yield tail, "HasA", head, label.weight
        elif relation in MINED:
            # A slot holds an action's verb alone: "cut" for "cut food".
            yield (
                head,
                relation,
                tail.partition(" ")[0] if KINDS[MINED[relation]] == "VB" else tail,
                label.weight,
            )


class SeedTable:
    """Seeds that arrays of word ids can be looked up in."""

    def __init__(self, seeds: list[Seed], vocabulary: Vocabulary) -> None:
        ids = np.array([(vocabulary[seed.head], vocabulary[seed.tail], seed.kind) for seed in seeds])
        keys = pair_keys(*ids.T)
        order = np.argsort(keys)
        self.seeds = [seeds[number] for number in order]
        self.heads, self.tails, _ = ids[order].T
        self.holds = np.array([[relation in seed.relations for relation in MINED] for seed in self.seeds])
        self._keys = keys[order]

    def find(self, keys: Ints) -> Ints:
        """Give each pair's place in `seeds`, or -1."""
        places = np.searchsorted(self._keys, keys) % len(self._keys)
        return np.where(self._keys[places] == keys, places, -1)


def pair_keys(nouns: Ints, fillers: Ints, kinds: Ints | int) -> Ints:
    return nouns.astype(np.int64) << 32 | fillers << 2 | kinds
