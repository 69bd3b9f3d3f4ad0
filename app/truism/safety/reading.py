"""Read one phrase or sentence: whom it names, and what else it says."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from truism.safety.lists import Term, terms, words
from truism.safety.slurs import holds_slur
from truism.text.lexicon import look_up

SEXES = frozenset({"women", "men"})
EVERYDAY = SEXES | {"family", "young"}
_NAMING = EVERYDAY | {"nationality", "people", "identity", "homonym", "belief"}
_PERSONS = EVERYDAY | {"person", "people", "contempt"}
# What a name stands for where it only qualifies a thing: "french fry", "gay marriage", "black bear".
_QUALIFYING = {"nationality": "origin", "identity": "belief", "women": "origin", "men": "origin"}
_LONGEST_NOUN_PHRASE = 4


class Reading(NamedTuple):
    """`groups` holds sections of groups.txt, "people" for any guarded group, or "origin" for its things."""

    slur: bool
    groups: frozenset[str]
    names: tuple[Term, ...]
    rest: tuple[Term, ...]  # without fillers
    sections: frozenset[str]  # of all its terms


@lru_cache(maxsize=1 << 16)
def read(text: str) -> Reading:
    spelt = words(text)
    found = list(terms(spelt))
    groups, names, rest = set(), [], []
    for place, term in enumerate(found):
        if group := _group(found, place):
            groups.add(group)
            names.append(term)
        elif "filler" not in term.sections:
            rest.append(term)
    sections = frozenset(section for term in found for section in term.sections)
    return Reading(holds_slur(spelt), frozenset(groups), tuple(names), tuple(rest), sections)


def _group(found: Sequence[Term], place: int) -> str | None:
    """The kind of group that the term at this place names, going by its neighbours."""
    if not (kinds := found[place].sections & _NAMING):
        return None
    if "people" in kinds:
        return "people"
    kind = min(kinds)
    qualified = _qualified(found[place + 1 : place + _LONGEST_NOUN_PHRASE])
    if kind == "belief":
        return kind
    if any(term.sections & _PERSONS for term in qualified):
        return kind if kind in EVERYDAY else "people"
    if qualified:
        return _QUALIFYING.get(kind)
    if kind == "nationality" and place and "tongue" in found[place - 1].sections:
        return "origin"
    return "people" if kind in ("nationality", "identity") else kind


def _qualified(following: Sequence[Term]) -> Sequence[Term]:
    """The terms up to the end of the noun phrase."""
    for count, term in enumerate(following):
        if term.sections & {"filler", "denial"} or is_verb(term):
            return following[:count]
    return following


def is_verb(term: Term) -> bool:
    known = [word for form in term.forms if (word := look_up(form))]
    return bool(known) and all(word.verb > 0.6 for word in known)
