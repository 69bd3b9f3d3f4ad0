"""Seeded inputs from the corpora. One instance never gives the same noun or phrase twice."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from random import Random

from truism.corpus.triples import read_raw_triples
from truism.text.lexicon import Word, look_up
from truism.text.phrases import normalize
from truism.text.relations import RELATIONS, Triple

from .workspace import Workspace

RARE, FREQUENT = "rare", "very frequent"
SHORT, LONG = "short", "long"
WORDS = {SHORT: range(1, 4), LONG: range(5, 11)}

_MOST_FREQUENT = 100
_RARE_HITS = range(5, 50)
_PLAIN_WORDS = re.compile(r"(?<= )[a-z]+(?: [a-z]+)*(?=[ ,.])")


class Inputs:
    def __init__(self, space: Workspace) -> None:
        self._space, self._random = space, Random(0)
        self._phrases = {length: self._cut_phrases(words) for length, words in WORDS.items()}
        self._given: set[str] = set()

    def nouns(self, kind: str, number: int) -> list[str]:
        """Of the hundred with the most pattern hits in Wikipedia, or of those with 5 to 49."""
        known = (noun for noun in self._nouns[kind] if self._is_known(noun))
        return list(islice(known, number))

    def adjectives(self, number: int) -> list[str]:
        return list(islice(self._adjectives, number))

    def triples(self, length: str, number: int) -> list[Triple]:
        """Any relation between two runs of words from Wikipedia."""
        phrases, relations = self._phrases[length], list(RELATIONS)
        return [Triple(next(phrases), self._random.choice(relations), next(phrases)) for _ in range(number)]

    def facts(self, length: str, number: int) -> list[Triple]:
        """ConceptNet's triples, by the length of their heads: a decoder needs a prompt that makes sense."""
        fitting = (each for each in self._facts if len(each.head.split()) in WORDS[length])
        usable = (each for each in fitting if self._is_new(each.head) and self._is_known(each.head))
        return list(islice(usable, number))

    @cached_property
    def _nouns(self) -> dict[str, Iterator[str]]:
        hits = self._space.wikipedia.nouns()
        nouns = sorted((text for text in hits if _word(text).noun >= 0.5), key=hits.__getitem__, reverse=True)
        rare = [noun for noun in nouns[_MOST_FREQUENT:] if hits[noun] in _RARE_HITS]
        return {RARE: self._shuffled(rare), FREQUENT: self._shuffled(nouns[:_MOST_FREQUENT])}

    @cached_property
    def _adjectives(self) -> Iterator[str]:
        commonest_first = (
            text for text in self._space.wikipedia.tables.fillers if _word(text).adjective > 0.8
        )
        return filter(self._is_known, self._shuffled(list(islice(commonest_first, 500))))

    @cached_property
    def _facts(self) -> Iterator[Triple]:
        labels = read_raw_triples(self._space.data / "conceptnet" / "cn100k" / "train100k.txt")
        return self._shuffled([label.triple for label in labels])

    def _cut_phrases(self, lengths: range) -> Iterator[str]:
        for article in self._space.articles():
            for run in _PLAIN_WORDS.findall(article.text):
                words, length = run.split(), self._random.choice(lengths)
                if len(words) >= length and self._is_new(phrase := " ".join(words[-length:])):
                    yield phrase

    def _shuffled(self, items: list) -> Iterator:
        return iter(self._random.sample(items, len(items)))

    def _is_new(self, phrase: str) -> bool:
        new = (plain := normalize(phrase)) not in self._given
        self._given.add(plain)
        return new

    def _is_known(self, phrase: str) -> bool:
        """Truism answers at once for a word that it does not know, which would flatter it."""
        return self._space.engine().score(phrase, "RelatedTo", "thing").known


def _word(text: str) -> Word:
    """A single word's entry. Anything else, or a name, has no word class."""
    word = look_up(text) if text.isalpha() else None
    return word if word and word.capitalized < 0.5 else Word(0, 0, 0, 0, 0, text, text)
