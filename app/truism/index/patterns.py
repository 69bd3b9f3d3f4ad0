"""The table of learned patterns."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import orjson

from truism.errors import DataError
from truism.index.words import Tag, word_tags
from truism.shipped import INDEXES

PATTERNS_FILE = INDEXES / "patterns.jsonl"
KINDS = ("JJ", "NN", "VB")
_HEADER = b'{"truism_patterns":1}'


class Shape(NamedTuple):
    """A pattern's wording, such as "X is */JJ and Y", and the word class of its slot Y."""

    text: str
    slot: str  # JJ, NN, VB, or VBG for a verb in -ing

    @property
    def kind(self) -> int:
        """The place in KINDS of the base forms that fill the slot."""
        return KINDS.index(self.slot[:2])

    @property
    def negated(self) -> bool:
        """Whether a negator stands between X and a later Y, as in "X is not Y"."""
        words = self.text.split()
        return any(word_tags(word) & Tag.NEGATOR for word in words[words.index("X") : words.index("Y")])


@dataclass(frozen=True)
class Seeds:
    """The seeds of one pattern that hold the same relations. The chain cannot tell them apart."""

    relations: list[str]
    number: int
    confidence: float  # their sum
    top: list[tuple[str, str, float]]  # the surest few: head, tail, confidence


@dataclass(frozen=True)
class Pattern:
    shape: Shape
    reliability: dict[str, float]  # Espresso's, for each relation that the pattern is evidence of
    seeds: list[Seeds]


def read_patterns(path: Path = PATTERNS_FILE, fix: str = "Make one: truism patterns learn") -> list[Pattern]:
    try:
        header, *lines = path.read_bytes().splitlines()
        if header != _HEADER:
            raise ValueError("its first line is not that of this version")
        return [
            Pattern(Shape(*row["shape"]), row["reliability"], [Seeds(**seeds) for seeds in row["seeds"]])
            for row in map(orjson.loads, lines)
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DataError(f"{path} is no pattern table ({error}). {fix}") from error


def dump_patterns(patterns: list[Pattern]) -> bytes:
    return b"\n".join([_HEADER, *(orjson.dumps(pattern, default=list) for pattern in patterns), b""])
