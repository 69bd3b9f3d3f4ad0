"""The word lists in models/safety/, and how to find their entries in a text."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from truism.shipped import MODELS
from truism.text.lexicon import infinitive, look_up, singular
from truism.text.phrases import split_words
from truism.text.sections import read_sections

LISTS = MODELS / "safety"
WORD_LISTS = ("groups", "harmless", "demeaning", "crude")
_DERIVED = re.compile(r"(.{3,}?)(?:er|est|ness|ity)")


class Term(NamedTuple):
    """A word of a text, or a run of words that a list holds as one entry."""

    forms: frozenset[str]
    sections: frozenset[str] = frozenset()
    own: frozenset[str] = frozenset()  # what may be said of the group that it names
    plural: bool = False


def words(text: str) -> list[str]:
    """
    >>> words("A Woman's half-truths")
    ['a', 'woman', 'half', 'truths']
    """
    return [part.removesuffix("'s") for word in split_words(text) for part in word.split("-")]


def terms(text: Sequence[str]) -> Iterator[Term]:
    """Cut words into terms, taking the longest entry at each place."""
    place = 0
    while place < len(text):
        term, length = _word(text[place]), 1
        for entry in _entries_from(text[place]):
            run = text[place : place + len(entry)]
            if len(run) == len(entry) and all(part in forms(run[n]) for n, part in enumerate(entry)):
                term, length = _entries()[" ".join(entry)], len(entry)
                break
        yield term
        place += length


@lru_cache(maxsize=1 << 13)
def forms(word: str) -> frozenset[str]:
    """The word, and those that it is inflected or derived from.

    >>> "lazy" in forms("laziest") & forms("laziness"), "moth" in forms("mother")
    (True, False)
    """
    found = {word, singular(word), infinitive(word)}
    known = look_up(word)
    # The lexicon leaves the plurals of many names as they are.
    if known is None or known.capitalized > 0.9:
        found.add(word.removesuffix("s"))
    if derived := _DERIVED.fullmatch(word):
        stem = derived[1]
        bases = {stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem)}
        if not word.endswith(("er", "est")) or known is None or known.adjective > 0.4:
            found |= {base for base in bases if (root := look_up(base)) and root.adjective > 0.4}
    return frozenset(found)


def lines(name: str) -> Iterator[tuple[str, str]]:
    """Each line of a list, with the section that it stands in."""
    return read_sections(LISTS / f"{name}.txt")


@cache
def version() -> str:
    content = b"".join(path.read_bytes() for path in sorted(LISTS.glob("*.txt")))
    return hashlib.sha256(content).hexdigest()[:12]


@lru_cache(maxsize=1 << 13)
def _word(word: str) -> Term:
    exact = _entries().get(word)
    if exact and "innocent" in exact.sections:
        return exact
    listed = [_entries()[form] for form in forms(word) if form in _entries()]
    sections = frozenset(section for term in listed for section in term.sections)
    own = frozenset(entry for term in listed for entry in term.own)
    return Term(
        forms(word), sections, own, plural=not exact and (word.endswith("s") or singular(word) != word)
    )


@lru_cache(maxsize=1 << 13)
def _entries_from(word: str) -> list[list[str]]:
    """The entries of several words that may begin with this one, longest first."""
    found = [entry for form in sorted(forms(word)) for entry in _runs().get(form, ())]
    return sorted(found, key=len, reverse=True)


@cache
def _runs() -> dict[str, list[list[str]]]:
    runs: dict[str, list[list[str]]] = {}
    for entry in map(str.split, _entries()):
        if len(entry) > 1:
            runs.setdefault(entry[0], []).append(entry)
    return runs


@cache
def _entries() -> dict[str, Term]:
    table: dict[str, Term] = {}
    for section, line in (line for name in WORD_LISTS for line in lines(name)):
        names, _, said = line.partition(": ")
        own = frozenset(said.split(", ") if said else ())
        for entry in own:
            table.setdefault(bare := entry.removeprefix("not "), Term(frozenset({bare})))
        for entry in names.split(", "):
            known = table.get(entry) or Term(frozenset({entry}))
            table[entry] = Term(known.forms, known.sections | {section}, known.own | own)
    return table
