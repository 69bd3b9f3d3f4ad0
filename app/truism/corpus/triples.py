"""Triples in ConceptNet-100K's format: relation, head, tail and a weight, separated by tabs."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from truism.errors import DataError
from truism.text.lexicon import entries, infinitive, singular
from truism.text.phrases import normalize_triple
from truism.text.relations import RELATIONS, Role, Triple, parse_relation


class Label(NamedTuple):
    triple: Triple
    true: bool
    weight: float = 1.0
    rank: int | None = None  # its place in the noun's list, where that list is ordered


def read_triples(path: Path) -> Iterator[Label]:
    """Read normalised triples. A weight of zero or less says that the triple is false."""
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if line.strip():
            try:
                yield _parse_row(line)
            except ValueError as error:
                raise DataError(
                    f"{path}, line {number}: expected relation, head, tail and weight between tabs ({error})"
                ) from None


def _parse_row(line: str) -> Label:
    name, head, tail, weight = line.strip().split("\t")
    head, relation, tail = normalize_triple(head, parse_relation(name), tail)
    roles = RELATIONS[relation]
    triple = Triple(_mend(head, roles.head), relation, _mend(tail, roles.tail))
    return Label(triple, float(weight) > 0, abs(float(weight)))


def _mend(phrase: str, role: Role) -> str:
    """Undo the slips of the lemmatiser that ConceptNet's text went through.

    >>> _mend("swim pool", Role.THING), _mend("radishe", Role.THING)
    ('swimming pool', 'radish')
    """
    if phrase in entries():
        return phrase
    if role is Role.THING and phrase in _gerund_compounds():
        return _gerund_compounds()[phrase]
    return " ".join(
        singular(word + "s") if word not in entries() and word + "s" in entries() else word
        for word in phrase.split()
    )


@cache
def _gerund_compounds() -> dict[str, str]:
    pairs = (entry.split() for entry in entries() if "ing " in entry)
    return {f"{infinitive(first)} {last}": f"{first} {last}" for first, last in pairs}
