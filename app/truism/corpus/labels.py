"""Truism's own model-labelled facts. models/labels/README.md describes the format."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from truism.corpus.files import open_lines, place
from truism.corpus.triples import Label
from truism.errors import DataError
from truism.text.language import ENGLISH

_RELATIONS = {
    "is": "HasProperty",
    "kind": "IsA",
    "has": "HasA",
    "can": "CapableOf",
    "for": "UsedFor",
    "of": "MadeOf",
    "at": "AtLocation",
    "part": "PartOf",
    "gets": "ReceivesAction",
    "causes": "Causes",
    "needs": "HasPrerequisite",
    "involves": "HasSubevent",
    "wants": "Desires",
    "goal": "MotivatedByGoal",
    "urges": "CausesDesire",
    "begins": "HasFirstSubevent",
    "ends": "HasLastSubevent",
    "by": "CreatedBy",
}


def is_held_back(noun: str) -> bool:
    """One noun in six is kept from the joint model, to calibrate it and to train the ranker."""
    return zlib.crc32(noun.encode()) % 6 == 0


def read_labels(path: Path) -> Iterator[Label]:
    """Read a file of either kind of line, or every such file under a folder. Triples come normalised."""
    for file in sorted(path.rglob("*.txt")) if path.is_dir() else [path]:
        with open_lines(file) as lines:
            for number, line in enumerate(lines, 1):
                try:
                    yield from _parse_line(line.lower())
                except KeyError as key:
                    raise DataError(
                        f"{place(file, number)}: {key} is not a key of the label format"
                    ) from None
                except ValueError as error:
                    raise DataError(f"{place(file, number)}: {error}") from None


def _parse_line(line: str) -> Iterator[Label]:
    subject, *fields = line.split("|")
    for key, values in map(_parse_field, fields):
        if ":" in subject:
            relation_key, attributes = _parse_field(subject)
            if len(attributes) != 1:
                raise ValueError(f"expected one value after {relation_key!r}, not {len(attributes)}")
            true = {"yes": True, "no": False}[key]
            for noun in values:
                yield Label(ENGLISH.triple(noun, _RELATIONS[relation_key], attributes[0]), true)
        else:
            for rank, value in enumerate(values):
                yield Label(
                    ENGLISH.triple(subject, _RELATIONS[key], value), not value.startswith("!"), rank=rank
                )


def _parse_field(field: str) -> tuple[str, list[str]]:
    key, _, values = field.partition(":")
    return key.strip(), [value.strip() for value in values.split(",") if value.strip()]
