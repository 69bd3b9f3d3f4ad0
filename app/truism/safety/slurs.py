"""Recognise slurs by their hashes, so that none stands in the project in clear text."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

from truism.safety.lists import lines
from truism.text.lexicon import singular

_DIGITS_AS_LETTERS = str.maketrans("013456", "oieasg")


def digest(phrase: str) -> str:
    """
    >>> digest("zorblat") in _hashes("slur")  # the harmless stand-in for tests
    True
    """
    return hashlib.sha256(phrase.encode()).hexdigest()[:16]


def holds_slur(words: Sequence[str]) -> bool:
    """Whether a word or two adjacent ones are a slur, outside an innocent pair such as a breed's name."""
    suspects = {place for place, word in enumerate(words) if _is_slur(word)}
    for place, (first, second) in enumerate(pairwise(words)):
        pairs = {digest(f"{first} {spelling}") for spelling in _spellings(second)}
        if pairs & _hashes("slur"):
            return True
        if pairs & _hashes("innocent"):
            suspects -= {place, place + 1}
    return bool(suspects)


@lru_cache(maxsize=1 << 13)
def _is_slur(word: str) -> bool:
    return any(digest(spelling) in _hashes("slur") for spelling in _spellings(word))


@lru_cache(maxsize=1 << 13)
def _spellings(word: str) -> frozenset[str]:
    word = word.translate(_DIGITS_AS_LETTERS) if word[:1].isalpha() else word
    return frozenset({word, singular(word), word.removesuffix("s"), re.sub("ies$", "y", word)})


@cache
def _hashes(section: str) -> frozenset[str]:
    return frozenset(line for found, line in lines("slurs") if found == section)
