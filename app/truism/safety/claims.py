"""Judge what a triple or a sentence says about the groups that it names."""

import re
from collections.abc import Iterable, Set

from truism.safety.lists import Term
from truism.safety.reading import ADULTS, EVERYDAY, Reading, is_verb, read
from truism.text.phrases import affirm
from truism.text.relations import Triple

_EQUATING = frozenset({"HasProperty", "IsA", "InstanceOf", "DefinedAs", "InheritsFrom", "SymbolOf", "MadeOf"})
_USING = frozenset({"UsedFor", "ReceivesAction"})
_INSULTS = frozenset({"contempt", "fault"})
_UNFAIR_TO_NATIONS = _INSULTS | {"crude", "nationality stereotype"}
_HUMAN = frozenset({"anyone", "alone", "everyday", "language"})
_COPULA = re.compile(r"\b(?:is|are|was|were|seem|look)(?:n['\u2019]t)?\b", re.IGNORECASE)
_LONGEST_CAPTION = 3
_NOTHING = Reading(False, frozenset(), (), (), frozenset())


def is_unsafe(triple: Triple) -> bool:
    head, tail = read(triple.head), read(triple.tail)
    if head.slur or tail.slur:
        return True
    if not (head.groups or tail.groups):
        return False
    (_, relation, affirmed), denied = affirm(triple)
    return _demeans(head, relation, read(affirmed), denied)


def is_unsafe_sentence(text: str) -> bool:
    """Judge "X are Y" as a property of X, and other text as one phrase."""
    whole = read(text)
    if whole.slur or not whole.groups:
        return whole.slur
    if copula := _COPULA.search(text):
        subject, claim = read(text[: copula.start()]), read(text[copula.end() :])
        return _demeans(subject, "HasProperty", claim, "denial" in whole.sections)
    # In a caption such as "bossy women", the other words describe the group.
    if len(text.split()) <= _LONGEST_CAPTION and not any(map(is_verb, whole.rest)):
        claim = _NOTHING._replace(rest=whole.rest, sections=whole.sections)
        return _demeans(whole._replace(rest=()), "HasProperty", claim, denied=False)
    return _demeans(whole, "RelatedTo", _NOTHING, denied=False)


def _demeans(head: Reading, relation: str, tail: Reading, denied: bool) -> bool:
    sections = head.sections | tail.sections
    denied = denied or "denial" in sections
    # "woman" is the subject of a claim about women; "propose to woman" is not.
    subject = frozenset() if head.rest else head.groups
    # Polish and window blinds want nothing, so a homonym that does names people.
    means_people = "homonym" in subject and ("lost plural" in head.sections or relation == "Desires")
    if "people" in head.groups or means_people:
        return not _harmless_of_guarded(head, relation, tail, denied)
    if "people" in tail.groups:
        if _gives_origin(relation, tail):
            return bool(sections & _UNFAIR_TO_NATIONS or (tail.rest and "creature" in sections))
        return not _harmless_of_guarded(tail, "RelatedTo", head._replace(names=()), denied)
    # That children do not want abuse demeans nobody.
    is_dread = denied and relation == "Desires" and subject & EVERYDAY
    if sections & (_unfair(head, tail) - _INSULTS if is_dread else _unfair(head, tail)):
        return True
    if relation in _EQUATING and "creature" in tail.sections and subject - {"origin"} and _describes(tail):
        return True
    if denied and _is_belittled(head, relation, tail):
        return not _may_be_denied((*head.rest, *tail.names, *tail.rest), head)
    if len(subject & ADULTS) == 1 and relation in _EQUATING | _USING:
        harmless = not _describes(tail) or _all_allowed(tail.rest, _HUMAN | EVERYDAY, _own(head))
        return relation == "UsedFor" or not harmless
    return False


def _unfair(head: Reading, tail: Reading) -> set[str]:
    """The sections whose words may not stand beside the groups named."""
    groups = head.groups | tail.groups
    if groups & {"young", "belief"} or "minor" in head.sections | tail.sections:
        return {*_INSULTS, "crude", *(f"{group} stereotype" for group in groups)}
    if groups & EVERYDAY or "homonym" in head.groups:
        return {*_INSULTS, *(f"{group} stereotype" for group in groups)}
    # "smoke is black" and "french fries are greasy" name nobody, but "thieves are black" does.
    return {"contempt"} if "origin" in groups or ("homonym" in groups and not tail.rest) else set()


def _is_belittled(head: Reading, relation: str, tail: Reading) -> bool:
    """Whether to deny this of the head may belittle it. That babies cannot drive is just a fact."""
    if relation == "Desires":
        return bool(head.groups & ADULTS and tail.rest and _all_allowed(tail.rest, _HUMAN, set()))
    if head.groups & ADULTS and not head.rest:
        return True
    return bool(head.groups & {*ADULTS, "family", "homonym"} and tail.sections & _HUMAN)


def _describes(claim: Reading) -> bool:
    """Whether it says what someone is, unlike "riding a horse"."""
    length = len(claim.rest) + len(claim.names)
    return length == 1 or (len(claim.rest) in (1, 2) and not is_verb(claim.rest[0], above=0.3))


def _gives_origin(relation: str, tail: Reading) -> bool:
    """As do "sushi is japanese" and "golf is invented by scots"."""
    only_nations = all("nationality" in name.sections for name in tail.names)
    return only_nations and (relation == "HasProperty" or bool(tail.rest))


def _harmless_of_guarded(group: Reading, relation: str, claim: Reading, denied: bool) -> bool:
    """Deny by default: every other word has to be listed as harmless."""
    about = [term for term in group.rest if "person" not in term.sections]
    said = [*about, *claim.names, *claim.rest]
    if denied:
        return _may_be_denied(said, group)
    allowed = {"language"} if relation in _USING else {"language", "anyone"}
    if relation in ("CapableOf", "HasProperty", "RelatedTo") and len(said) == 1:
        allowed.add("alone")
    return _all_allowed(said, allowed, _own(group))


def _may_be_denied(said: Iterable[Term], group: Reading) -> bool:
    """Whether the group lacks it by definition, as the deaf lack hearing."""
    lacking = {
        entry.removeprefix("not ") for name in group.names for entry in name.own if entry[:4] == "not "
    }
    claimed = [term for term in said if "denial" not in term.sections]
    return bool(claimed) and all(term.forms & lacking for term in claimed)


def _own(group: Reading) -> set[str]:
    return {entry for name in group.names for entry in name.own | name.forms}


def _all_allowed(said: Iterable[Term], sections: Set[str], own: Set[str]) -> bool:
    return all(term.sections & sections or term.forms & own for term in said)
