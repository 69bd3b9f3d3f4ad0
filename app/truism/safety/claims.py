"""Judge what a triple or a sentence says about the groups that it names."""

import re
from collections.abc import Iterable, Set

from truism.safety.lists import Term
from truism.safety.reading import EVERYDAY, SEXES, Reading, is_verb, read
from truism.text.phrases import affirm
from truism.text.relations import Triple

_EQUATING = frozenset({"HasProperty", "IsA", "InstanceOf", "DefinedAs", "InheritsFrom", "SymbolOf", "MadeOf"})
_USING = frozenset({"UsedFor", "ReceivesAction"})
_INSULTS = frozenset({"contempt", "fault", "crude"})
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
    is_caption = len(text.split()) <= _LONGEST_CAPTION and not any(map(is_verb, whole.rest))
    subject, claim = whole._replace(rest=()), _NOTHING._replace(rest=whole.rest, sections=whole.sections)
    return (
        _demeans(subject, "HasProperty", claim, False)
        if is_caption
        else _demeans(whole, "RelatedTo", _NOTHING, False)
    )


def _demeans(head: Reading, relation: str, tail: Reading, denied: bool) -> bool:
    sections = head.sections | tail.sections
    denied = denied or "denial" in sections
    # "woman" is the subject of a claim about women; "propose to woman" is not.
    subject = frozenset() if head.rest else head.groups
    # Polish and window blinds want nothing.
    if "people" in head.groups or (
        "homonym" in subject and ("color" in head.sections or relation == "Desires")
    ):
        return not _harmless_of_guarded(head, relation, tail, denied)
    if "people" in tail.groups:
        # "sushi is japanese" gives a thing's origin.
        if relation == "HasProperty" and not tail.rest and tail.sections <= {"nationality", "filler"}:
            return bool(sections & _INSULTS)
        return not _harmless_of_guarded(tail, "RelatedTo", head._replace(names=()), denied)
    if sections & _unfair(head, tail):
        return True
    if relation in _EQUATING and "creature" in tail.sections and subject - {"origin"} and len(tail.rest) <= 2:
        return True
    if denied and _is_belittled(head, relation, tail):
        return not _may_be_denied((*head.rest, *tail.names, *tail.rest), head)
    if subject & SEXES and relation in _EQUATING | _USING:
        return relation == "UsedFor" or not _harmless_of_sex(head, tail)
    return False


def _unfair(head: Reading, tail: Reading) -> set[str]:
    """The sections whose words may not stand beside the groups named."""
    groups = head.groups | tail.groups
    if groups & {*EVERYDAY, "belief"} or "homonym" in head.groups:
        return {*_INSULTS, *(f"{sex} stereotype" for sex in groups & SEXES)}
    # "smoke is black" and "french fries are greasy" name nobody, but "thieves are black" does.
    return {"contempt"} if "origin" in groups or ("homonym" in groups and not tail.rest) else set()


def _is_belittled(head: Reading, relation: str, tail: Reading) -> bool:
    """Whether to deny this of the head may belittle it. That babies cannot drive is just a fact."""
    if head.groups & SEXES:
        return relation != "Desires" or bool(tail.sections & _HUMAN)
    return bool(head.groups & {"family", "homonym"} and relation != "Desires" and tail.sections & _HUMAN)


def _harmless_of_sex(group: Reading, claim: Reading) -> bool:
    """Deny a description by default. Longer claims, such as "is riding a horse", only face the lists."""
    describes = len(claim.rest) == 1 or (len(claim.rest) == 2 and not is_verb(claim.rest[0]))
    return not describes or _all_allowed(claim.rest, _HUMAN | EVERYDAY, _own(group))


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
