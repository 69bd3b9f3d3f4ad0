"""Turn a phrase as people type it into the form that the indexes and the model use."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from truism.text.lexicon import entries, infinitive, look_up, singular
from truism.text.relations import POSITIVE_TWIN, Role, Triple
from truism.text.spelling import respell

_ARTICLES = frozenset({"a", "an", "the"})
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_NEGATION = re.compile(r"(?:(?:be|is|are|do|does|can) )?(?:not|never|no longer|no|cannot|can't|[a-z]+n't) ")
_BEFORE_QUALITY = frozenset(
    {"not", "never", "very", "really", "quite", "so", "too", "often", "usually", "always"}
)


def split_words(text: str) -> list[str]:
    """
    >>> split_words(" Crème_Brûlée, man-made! ")
    ['creme', 'brulee', 'man-made']
    """
    letters = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", letters).replace("\u2019", "'"))


def without_articles(words: Sequence[str]) -> list[str]:
    """A last "a" stays, since it is a name, as in "vitamin a"."""
    return [*(word for word in words[:-1] if word not in _ARTICLES), *words[-1:]]


@lru_cache(maxsize=1 << 16)
def normalize(text: str, role: Role = Role.THING) -> str:
    """Drop case and articles, and put nouns in the singular and verbs in their base form.

    >>> normalize("The Flowers"), normalize("ground_beef"), normalize("swimming pools")
    ('flower', 'ground beef', 'swimming pool')
    >>> normalize("playing on the ice"), normalize("to lay eggs", Role.ACTION)
    ('play on ice', 'lay egg')
    >>> normalize("not relaxing", Role.QUALITY), normalize("cooking", Role.ACTION)
    ('not relaxing', 'cook')
    """
    words = without_articles([word for spelling in split_words(text) for word in respell(spelling)])
    if role is Role.ACTION and len(words) > 1 and words[0] == "to":
        del words[0]
    return " ".join(_base_form(words, place, role) for place in range(len(words)))


def affirm(triple: Triple) -> tuple[Triple, bool]:
    """Give the positive claim behind a triple, and whether the triple denies it.

    >>> affirm(Triple("fire", "HasProperty", "not cold"))
    (Triple(head='fire', relation='HasProperty', tail='cold'), True)
    """
    head, relation, tail = triple
    denied = relation in POSITIVE_TWIN
    while negation := _NEGATION.match(tail):
        tail, denied = tail[negation.end() :], not denied
    return Triple(head, POSITIVE_TWIN.get(relation, relation), tail), denied


def _base_form(words: list[str], place: int, role: Role) -> str:
    text = words[place]
    word = look_up(text)
    if word is None or (role is Role.QUALITY and _BEFORE_QUALITY.issuperset(words[:place])):
        return text
    following = words[place + 1 : place + 2]
    leads_action = role is Role.ACTION and place == 0
    if following and f"{text} {singular(following[0])}" in entries() and not leads_action:
        return text
    if leads_action and word.verb >= 0.1 and word.verb >= word.adjective:
        return infinitive(text)
    lone_thing = role is Role.THING and len(words) == 1
    if text.endswith(("ing", "s")) and word.verb > 0.6 and not lone_thing:
        return infinitive(text)
    return singular(text)
