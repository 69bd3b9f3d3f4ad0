"""What is known of each English word: its classes, its base forms and how common it is."""

import gzip
from functools import cache, lru_cache
from typing import NamedTuple

from truism.shipped import INDEXES

LEXICON_FILE = INDEXES / "lexicon.tsv.gz"


class Word(NamedTuple):
    """One word, or one compound noun. `noun`, `verb` and `adjective` are shares of its uses."""

    per_billion: int
    noun: float
    verb: float
    adjective: float
    capitalized: float
    singular: str
    infinitive: str


@cache
def entries() -> dict[str, str]:
    """Each entry with its row, left unparsed so that start-up stays quick."""
    lines = gzip.decompress(LEXICON_FILE.read_bytes()).decode().splitlines()
    return dict(line.split("\t", 1) for line in lines[1:])


@lru_cache(maxsize=1 << 16)
def look_up(text: str) -> Word | None:
    """Find a lower-case word, or a compound with its last word in the singular."""
    if (row := entries().get(text)) is None:
        return None
    per_billion, *percentages, singular, infinitive = row.split("\t")
    noun, verb, adjective, capitalized = (int(percentage) / 100 for percentage in percentages)
    return Word(int(per_billion), noun, verb, adjective, capitalized, singular or text, infinitive or text)


def singular(text: str) -> str:
    """
    >>> [singular(noun) for noun in ("mice", "berries", "grass", "bus", "glasses", "cola")]
    ['mouse', 'berry', 'grass', 'bus', 'glasses', 'cola']
    """
    return word.singular if (word := look_up(text)) else text


def infinitive(text: str) -> str:
    """
    >>> [infinitive(verb) for verb in ("swimming", "flies", "eaten", "lay")]
    ['swim', 'fly', 'eat', 'lay']
    """
    return word.infinitive if (word := look_up(text)) else text
