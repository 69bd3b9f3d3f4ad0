"""Read facts of any relations as a model will, and split some off to measure it by."""

import random
from pathlib import Path

from truism.corpus.labels import read_labels
from truism.corpus.triples import Label, read_raw_triples, tidy_triple
from truism.errors import DataError
from truism.text.language import Language, verbatim
from truism.text.relations import Triple, relation_key

MAX_RELATIONS = 2000
FEWEST_TO_SPLIT = 400  # true facts; a smaller table needs them all
_DEV_SHARE, _LARGEST_DEV = 0.05, 2000


class FactReader:
    """A relation keeps the spelling that it first had."""

    def __init__(self, start: Language, dump_language: str = "en") -> None:
        self._english, self._dump_language = start.english, dump_language
        self._names = {relation_key(name): name for name in start.relations}

    @property
    def language(self) -> Language:
        return Language(tuple(self._names.values()), self._english)

    def read(self, path: Path) -> list[Label]:
        if path.is_dir():
            return [self._named(label) for label in read_labels(path)]
        labels = [self._named(label) for label in read_raw_triples(path, language=self._dump_language)]
        if len(self._names) > MAX_RELATIONS:
            raise DataError(
                f"{path} has {len(self._names):,} relations; the limit is {MAX_RELATIONS:,}."
                " Check which column is named relation"
            )
        return [label._replace(triple=self._tidied(*label.triple)) for label in labels]

    def _named(self, label: Label) -> Label:
        head, name, tail = label.triple
        relation = self._names.setdefault(relation_key(name), name.removeprefix("/r/"))
        return label._replace(triple=Triple(head, relation, tail))

    def _tidied(self, head: str, relation: str, tail: str) -> Triple:
        if self._english:
            return tidy_triple(head, relation, tail)
        return Triple(verbatim(head), relation, verbatim(tail))


def split_off(labels: list[Label], seed: int) -> list[Label]:
    """Choose a dev set: some true facts, and a false one for each."""
    true = list(dict.fromkeys(label.triple for label in labels if label.true))
    if len(true) < FEWEST_TO_SPLIT:
        return []
    chance = random.Random(seed)
    return with_negatives(chance.sample(true, min(int(_DEV_SHARE * len(true)), _LARGEST_DEV)), true, chance)


def with_negatives(chosen: list[Triple], known: list[Triple], chance: random.Random) -> list[Label]:
    """Pair each triple with a copy that has one part of another known triple, as the paper's test sets do."""
    true, labels = set(known), []
    for triple in chosen:
        parts = (chance.choice(Triple._fields) for _ in range(20))
        swaps = (triple._replace(**{part: getattr(chance.choice(known), part)}) for part in parts)
        if false := next((swap for swap in swaps if swap not in true), None):
            labels += [Label(triple, True), Label(false, False)]
    return labels
