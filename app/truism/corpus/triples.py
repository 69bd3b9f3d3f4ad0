"""Labelled triples: ConceptNet-100K's files, ConceptNet 5's dumps, and a user's own tables."""

import math
import re
from collections.abc import Container, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import orjson
from more_itertools import spy

from truism.corpus.files import open_lines, place
from truism.corpus.tables import BadRow, Row, Rows, parse_table
from truism.errors import DataError
from truism.text.lexicon import entries, infinitive, singular
from truism.text.phrases import normalize
from truism.text.relations import RELATIONS, Role, Triple, parse_relation, read_ends

MAX_WORDS = 100

_TRUTH = {
    **dict.fromkeys(("1", "1.0", "true", "yes", "t", "y"), True),
    **dict.fromkeys(("0", "0.0", "-1", "false", "no", "f", "n"), False),
}
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Label(NamedTuple):
    triple: Triple
    true: bool
    weight: float = 1.0
    rank: int | None = None  # its place in the noun's list, where that list is ordered


def read_triples(path: Path) -> Iterator[Label]:
    """Read English triples of ConceptNet's relations, normalised."""
    for number, ((head, name, tail), true, weight, _) in numbered_triples(path, "en", RELATIONS):
        try:
            relation = parse_relation(name)
        except ValueError as error:
            raise DataError(f"{place(path, number)}: {error}") from None
        yield Label(tidy_triple(head, relation, tail), true, weight)


def tidy_triple(head: str, relation: str, tail: str) -> Triple:
    """Normalise as a request would be, and also mend ConceptNet's spellings."""
    return read_ends(head, relation, tail, _tidy)


def read_raw_triples(path: Path, *, language: str = "en") -> Iterator[Label]:
    """Read triples of any relations and language, as written. `language` picks the edges of a dump."""
    return (label for _, label in numbered_triples(path, language))


def numbered_triples(
    path: Path, language: str, relations: Container[str] | None = None
) -> Iterator[tuple[int, Label]]:
    number = 0
    with open_lines(path) as file:
        first, lines = spy(file)
        if is_dump := "".join(first).startswith("/a/["):
            rows = _edges(lines, language, relations)
        else:
            rows = parse_table(lines, path, Triple._fields, ("weight", "label"))
        for number, row in rows:
            try:
                yield number, _label(row)
            except ValueError as error:
                raise DataError(f"{place(path, number)}: {error}") from None
    if not number:
        raise DataError(f"{place(path)} holds no triples" + f" in the language {language!r}" * is_dump)


def _edges(lines: Iterable[str], language: str, relations: Container[str] | None) -> Rows:
    """Keep the edges of a ConceptNet 5 dump that join two terms of one language, by `relations` if given."""
    term = f"/c/{language}/"
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            _, relation, start, end, details = line.split("\t")
            relation = relation.removeprefix("/r/")
            if start.startswith(term) and end.startswith(term) and (not relations or relation in relations):
                head, tail = (uri.split("/")[3].replace("_", " ") for uri in (start, end))
                weight = str(orjson.loads(details)["weight"])
                yield number, {"head": head, "relation": relation, "tail": tail, "weight": weight}
        except (ValueError, KeyError, TypeError):
            yield (
                number,
                BadRow("expected an edge, relation, start, end and JSON with a weight, between tabs"),
            )


def _label(row: Row | BadRow) -> Label:
    """With no label to say whether the triple is true, a weight of zero or less says that it is false."""
    if isinstance(row, BadRow):
        raise ValueError(row.cause)
    triple = Triple._make(row[field].replace("\xa0", " ") for field in Triple._fields)
    if blank := [field for field, text in zip(Triple._fields, triple, strict=True) if not text.strip()]:
        raise ValueError(f"no {blank[0]}")
    if (words := max(phrase.count(" ") + 1 for phrase in triple)) > MAX_WORDS:
        raise ValueError(f"a phrase has {words} words; the limit is {MAX_WORDS}")
    weight = _weight(row.get("weight", "1"))
    true = _TRUTH.get(row["label"].lower()) if "label" in row else weight > 0
    if true is None:
        raise ValueError(f"the label {row['label'][:40]!r} is none of 1, 0, true, false, yes and no")
    return Label(triple, true, abs(weight))


@lru_cache(maxsize=1 << 10)
def _weight(text: str) -> float:
    """
    >>> _weight("2.5"), _weight("-0,25"), _weight("FALSE")
    (2.5, -0.25, 0.0)
    """
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise ValueError(f"the weight {text!r} is ambiguous; use a decimal point and no thousands separator")
    try:
        weight = float(text.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        weight = float(_TRUTH.get(text.lower(), math.nan))
    if not math.isfinite(weight):
        raise ValueError(f"the weight {text[:40]!r} is not a number such as 2.5")
    return weight


@lru_cache(maxsize=1 << 17)
def _tidy(phrase: str, role: Role) -> str:
    return _mend(normalize(phrase, role), role) or phrase  # one of signs alone, such as "+", stays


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
