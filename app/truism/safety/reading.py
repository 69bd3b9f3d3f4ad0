"""Read one phrase or sentence: whom it names, and what else it says."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from truism.safety.lists import Term, terms, words
from truism.safety.slurs import holds_slur
from truism.text.lexicon import look_up

# Groups that everyday facts name too often for all to be denied by default.
ADULTS = frozenset({"women", "men", "old"})
EVERYDAY = ADULTS | {"family", "young"}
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


@lru_cache(maxsize=1 << 13)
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
    kind = "people" if "people" in kinds else min(kinds)
    if kind in ("people", "belief", "old"):
        return kind
    following = () if found[place].plural else found[place + 1 : place + _LONGEST_NOUN_PHRASE]
    # The "bear" of "black bear" is no verb: were people meant, the word would be "blacks".
    qualified = list(takewhile(lambda term: _continues_noun(term, verbs=kind == "homonym"), following))
    before = found[place - 1].sections if place else frozenset()
    if any(term.sections & _PERSONS for term in qualified):
        return kind if kind in EVERYDAY else "people"
    if qualified:
        return _QUALIFYING.get(kind)
    if kind == "nationality" and "tongue" in before:
        return "origin"
    if kind in ADULTS and "particular" in before:
        return "family"
    return "people" if kind in ("nationality", "identity") else kind


def _continues_noun(term: Term, *, verbs: bool) -> bool:
    return not term.sections & {"filler", "denial"} and (verbs or not is_verb(term))


def is_verb(term: Term, above: float = 0.6) -> bool:
    known = [word for form in term.forms if (word := look_up(form))]
    return bool(known) and all(word.verb > above for word in known)
