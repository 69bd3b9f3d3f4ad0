"""Match the operator's rules against phrases, facts and sentences, however either is spelt."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import dropwhile, product

from truism.safety.lists import words
from truism.text.lexicon import infinitive, singular
from truism.text.phrases import affirm, normalize, without_articles
from truism.text.redundancy import gist
from truism.text.relations import Role, Triple

ANY = "*"
_WHOLE = "="
_BRITISH = (
    (r"(?<=\w{3})our", "or"),
    (r"(?<=\w{3})is(?=e$|ation$)", "iz"),
    ("(?<=[bt])re$", "er"),
    ("^grey", "gray"),
)


class Rules:
    """Phrases that are blocked wherever they stand, and facts whose parts may hold wildcards.

    A key is ANY, a run of stems that a phrase holds, or "=" and the gist of a whole phrase.
    """

    def __init__(self, rules: Iterable[str | Triple] = ()) -> None:
        self._phrases: set[str] = set()
        self._facts: set[tuple[str, str, str]] = set()
        # A sentence names no relation, so it is taken to state any fact whose head and tail it holds.
        self._pairs: set[tuple[str, str]] = set()
        for rule in rules:
            if isinstance(rule, str):
                self._phrases |= _runs_of_rule(rule)
            else:
                self._add_fact(rule)
        self._pairs.discard((ANY, ANY))
        runs = self._phrases.union(*self._pairs)
        self._longest = max((run.count(" ") + 1 for run in runs), default=0)
        self._known = runs.union(*self._facts)
        self._keys = lru_cache(maxsize=1 << 13)(self._find_keys)
        self.version = hashlib.sha256(
            repr((sorted(self._phrases), sorted(self._facts))).encode()
        ).hexdigest()[:12]

    def blocks(self, triple: Triple) -> bool:
        if not self._known:
            return False
        head, relation, tail = triple
        if self.blocks_phrase(head) or self.blocks_phrase(tail):
            return True
        if not self._keys(head):
            return False
        (_, positive, affirmed), _ = affirm(triple)
        return not self._facts.isdisjoint(
            product(self._keys(head), (ANY, relation, positive), self._keys(affirmed))
        )

    def blocks_phrase(self, phrase: str) -> bool:
        return bool(self._phrases) and not self._phrases.isdisjoint(self._keys(phrase))

    def blocks_sentence(self, text: str) -> bool:
        if not self._known:
            return False
        keys = self._find_keys(text) | self._find_keys(" ".join(map(singular, words(text))))
        return not (self._phrases.isdisjoint(keys) and self._pairs.isdisjoint(product(keys, repeat=2)))

    def _add_fact(self, fact: Triple) -> None:
        head, relation, tail = fact
        if tail != ANY:
            # A request loses its articles before its denial is read, so a rule must too.
            plain = without_articles(tail.casefold().replace("\u2019", "'").split())
            (_, relation, tail), _ = affirm(fact._replace(tail=" ".join(plain)))
        self._facts.update(product(_keys_of_rule(head), [relation], _keys_of_rule(tail)))
        self._pairs.update(product(_runs_of_rule(head), map(_without_lead_in, _runs_of_rule(tail))))

    def _find_keys(self, phrase: str) -> set[str]:
        stems = _stems(phrase)
        spans = product(range(len(stems)), range(1, self._longest + 1))
        runs = {" ".join(stems[start : start + length]) for start, length in spans}
        return {ANY, _whole(stems), *runs} & self._known


def _keys_of_rule(part: str) -> set[str]:
    return _runs_of_rule(part) if ANY in part else {_whole(run.split()) for run in _runs_of_rule(part)}


def _runs_of_rule(part: str) -> set[str]:
    """The part's stems, as typed and as each role of a phrase would normalise it."""
    if part == ANY:
        return {ANY}
    return {" ".join(_stems(spelling)) for spelling in {part, *(normalize(part, role) for role in Role)}}


def _without_lead_in(run: str) -> str:
    """
    >>> _without_lead_in("be very cold")
    'cold'
    """
    return " ".join(dropwhile(lambda stem: not gist(stem), run.split())) or run


def _whole(stems: list[str]) -> str:
    return _WHOLE + " ".join(sorted(gist(" ".join(stems)) or stems))


def _stems(phrase: str) -> list[str]:
    return [*map(_stem, without_articles(words(phrase)))]


@lru_cache(maxsize=1 << 13)
def _stem(word: str) -> str:
    """
    >>> [_stem(word) for word in ("colours", "grey", "theatres", "organised", "flour")]
    ['color', 'gray', 'theater', 'organize', 'flour']
    """
    stem = singular(infinitive(word))
    for british, american in _BRITISH:
        stem = re.sub(british, american, stem)
    return stem
