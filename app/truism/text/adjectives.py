"""Adjectives by meaning: their facets, synonyms and opposites, from models/adjectives.txt."""

from functools import cache
from typing import NamedTuple

from truism.shipped import MODELS
from truism.text.sections import read_sections

ADJECTIVES_FILE = MODELS / "adjectives.txt"
FACETS = (
    *("color", "size", "shape", "weight", "texture", "temperature", "taste", "smell", "sound", "speed"),
    *("strength", "light", "material", "age", "value", "safety", "behavior", "origin", "state", "opinion"),
    "other",
)
_EMPTY = "empty"


class _Adjective(NamedTuple):
    section: str
    plainest: str
    synonyms: frozenset[str]
    opposites: frozenset[str] = frozenset()


def facet(word: str) -> str:
    """The facet of the word's commonest sense for physical things; "other" for an unlisted word."""
    return "other" if describes_nothing(word) else _look_up(word).section


def synonyms(word: str) -> frozenset[str]:
    """The word, and those that would be redundant beside it in a tag cloud."""
    return _look_up(word).synonyms


def opposites(word: str) -> frozenset[str]:
    """What a thing surely is not, if it typically is `word` in any of its senses."""
    return _look_up(word).opposites


def plainest(word: str) -> str:
    return _look_up(word).plainest


def describes_nothing(word: str) -> bool:
    """Whether the word only points, counts or compares ("other", "many"), or is a proper adjective."""
    return _look_up(word).section == _EMPTY


def _look_up(word: str) -> _Adjective:
    return _adjectives().get(word) or _Adjective("other", word, frozenset({word}))


@cache
def _adjectives() -> dict[str, _Adjective]:
    table: dict[str, _Adjective] = {}
    for section, line in read_sections(ADJECTIVES_FILE):
        if section == _EMPTY:
            table |= {word: _Adjective(section, word, frozenset({word})) for word in line.split(", ")}
        else:
            meanings = [meaning.split(", ") for meaning in line.split(" <> ")]
            for meaning in meanings:
                opposed = {word for other in meanings if other is not meaning for word in other}
                for word in meaning:
                    known = table.get(word) or _Adjective(section, meaning[0], frozenset())
                    table[word] = known._replace(
                        synonyms=known.synonyms.union(meaning), opposites=known.opposites | opposed
                    )
    return table
