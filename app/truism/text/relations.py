"""ConceptNet's relations: their names, negations and the kinds of phrase that they join."""

import difflib
import re
from collections.abc import Callable, Collection
from enum import Enum
from typing import NamedTuple

from truism.errors import InputError


class Role(Enum):
    """The kind of phrase that one side of a relation takes."""

    THING = "thing"
    ACTION = "action"
    QUALITY = "quality"


class Relation(NamedTuple):
    head: Role
    reading: str
    tail: Role


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str


_THING, _ACTION, _QUALITY = Role

RELATIONS = {
    "AtLocation": Relation(_THING, "is found at", _THING),
    "CapableOf": Relation(_THING, "can", _ACTION),
    "Causes": Relation(_ACTION, "causes", _THING),
    "CausesDesire": Relation(_THING, "makes you want to", _ACTION),
    "CreatedBy": Relation(_THING, "is created by", _THING),
    "DefinedAs": Relation(_THING, "is defined as", _THING),
    "DesireOf": Relation(_THING, "is wanted by", _THING),
    "Desires": Relation(_THING, "wants", _ACTION),
    "HasA": Relation(_THING, "has", _THING),
    "HasFirstSubevent": Relation(_ACTION, "begins with", _ACTION),
    "HasLastSubevent": Relation(_ACTION, "ends with", _ACTION),
    "HasPainCharacter": Relation(_THING, "causes pain that feels", _QUALITY),
    "HasPainIntensity": Relation(_THING, "causes pain as strong as", _QUALITY),
    "HasPrerequisite": Relation(_ACTION, "requires", _ACTION),
    "HasProperty": Relation(_THING, "is", _QUALITY),
    "HasSubevent": Relation(_ACTION, "involves", _ACTION),
    "InheritsFrom": Relation(_THING, "inherits from", _THING),
    "InstanceOf": Relation(_THING, "is an instance of", _THING),
    "IsA": Relation(_THING, "is a kind of", _THING),
    "LocatedNear": Relation(_THING, "is found near", _THING),
    "LocationOfAction": Relation(_THING, "is a place to", _ACTION),
    "MadeOf": Relation(_THING, "is made of", _THING),
    "MotivatedByGoal": Relation(_ACTION, "is done in order to", _ACTION),
    "NotCapableOf": Relation(_THING, "cannot", _ACTION),
    "NotDesires": Relation(_THING, "does not want", _ACTION),
    "NotHasA": Relation(_THING, "does not have", _THING),
    "NotHasProperty": Relation(_THING, "is not", _QUALITY),
    "NotIsA": Relation(_THING, "is not a kind of", _THING),
    "NotMadeOf": Relation(_THING, "is not made of", _THING),
    "PartOf": Relation(_THING, "is part of", _THING),
    "ReceivesAction": Relation(_THING, "undergoes", _ACTION),
    "RelatedTo": Relation(_THING, "is related to", _THING),
    "SymbolOf": Relation(_THING, "is a symbol of", _THING),
    "UsedFor": Relation(_THING, "is used to", _ACTION),
}

# Each Not… relation with the relation that it denies.
POSITIVE_TWIN = {name: name.removeprefix("Not") for name in RELATIONS if name.startswith("Not")}


def describe(name: str) -> Relation:
    """A relation of a user's own joins two things, and reads as its name does.

    >>> describe("CapitalOf").reading, describe("side_effect").reading
    ('capital of', 'side effect')
    """
    return RELATIONS.get(name) or Relation(_THING, re.sub("(?<=[a-z])(?=[A-Z])|_", " ", name).lower(), _THING)


def read_ends(head: str, relation: str, tail: str, read: Callable[[str, Role], str]) -> Triple:
    """Read each end of a triple as the kind of phrase that the relation takes there."""
    roles = describe(relation)
    return Triple(read(head, roles.head), relation, read(tail, roles.tail))


def parse_relation(text: str, choices: Collection[str] = RELATIONS) -> str:
    """Read a relation's name in any usual spelling.

    >>> parse_relation("/r/HasProperty"), parse_relation("is_a")
    ('HasProperty', 'IsA')
    """
    if text in choices:
        return text
    by_letters = {relation_key(name): name for name in choices}
    if name := by_letters.get(relation_key(text := str(text))):
        return name
    [nearest] = difflib.get_close_matches(relation_key(text)[:40], by_letters, n=1, cutoff=0)
    raise InputError(
        "relation", f"{text[:40]!r} is not one that fits here; the nearest is {by_letters[nearest]}"
    )


def relation_key(name: str) -> str:
    """The same for all spellings of a name."""
    return re.sub(r"^\s*/?r/|[\W_]", "", name.lower()) or name
