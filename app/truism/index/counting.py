"""Count, in one batch of documents, everything that an index keeps about each noun."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from truism.corpus.documents import Document
from truism.index.counts import FIRST_PATTERN, NEAR, OWN
from truism.index.matching import Matcher
from truism.index.patterns import KINDS
from truism.index.sources import NGRAMS, PROSE, Line, split_lines
from truism.index.tagging import Ints, Tagged, Vocabulary, tag_lines
from truism.index.words import Tag
from truism.text.phrases import normalize

_NEAR_WINDOW = 5
_FILLER_TAGS = {"JJ": Tag.JJ, "NN": Tag.HEAD, "VB": Tag.VB | Tag.VBG}
_NOUN_TITLE = re.compile(r"([^\W\d]+(?:[ -][^\W\d]+){0,2})( \(.*\))?")


class Mentions(NamedTuple):
    """Columns of one length, or single values that stand for a whole column."""

    noun: Ints
    filler: Ints
    kind: Ints | int
    channel: Ints | int
    occurrences: Ints | int = 1
    # In n-grams: their length, how far the filler stands from the noun, and how far the two are off centre.
    n: Ints | int = 0
    distance: Ints | int = 0
    skew: Ints | int = 0


class Batch:
    """Documents, tagged and matched."""

    def __init__(self, source: str, documents: list[Document], matcher: Matcher) -> None:
        self.source, self.documents, self._matcher = source, documents, matcher
        self.paragraphs: list[tuple[int, str, str]] = []  # the document's number, the text, and its tokens
        lines: list[tuple[int, int, int, int]] = []

        def tokens() -> Iterator[list[str]]:
            for number, document in enumerate(documents):
                for paragraph in filter(None, document.text.split("\n")):
                    split = split_lines(source, paragraph)
                    for line in split:
                        lines.append((number, len(self.paragraphs), line.occurrences, len(line.tokens)))
                        yield line.tokens
                    self.paragraphs.append((number, paragraph, spaced(split)))

        self.text = tag_lines(tokens(), Vocabulary())
        self._document, self._paragraph, self._occurrences, self._length = (
            np.array(lines, int).reshape(-1, 4).T
        )
        self.size = int(self._length.sum())
        self.hits = matcher.find(self.text)

    def mentions(self) -> Iterator[Mentions]:
        hits, line = self.hits, self.text.line[self.hits.at]
        alignment = self._alignment() if self.source == NGRAMS else ()
        kinds, channels = self._matcher.kinds[hits.pattern], hits.pattern + FIRST_PATTERN
        yield Mentions(hits.noun, hits.filler, kinds, channels, self._occurrences[line], *alignment)
        if self.source in PROSE:
            yield from _near_adjectives(self.text)
            yield from self._own_articles()

    def hit_paragraphs(self) -> Ints:
        return np.take(self._paragraph, self.text.line[self.hits.at])

    def _alignment(self) -> tuple[Ints, Ints, Ints]:
        text, at, distance = self.text, self.hits.at, self._matcher.slots[self.hits.pattern]
        n = self._length[text.line[at]]
        before = text.place[at + np.minimum(distance, 0)]
        after = n - text.place[at + np.maximum(distance, 0) + 1]
        # A tie goes to the row that shows more of what follows, where a head noun would be.
        return n, distance, np.abs(2 * (after - before) - 1)

    def _own_articles(self) -> Iterator[Mentions]:
        text = self.text
        subjects = np.array([text.vocabulary[noun] if noun else -1 for noun in map(_subject, self.documents)])
        for kind, name in enumerate(KINDS):
            at = np.flatnonzero(text.has(_FILLER_TAGS[name]))
            noun, filler = subjects[self._document[text.line[at]]], text.base_forms(name)[at]
            kept = (noun >= 0) & (noun != filler)
            yield Mentions(noun[kept], filler[kept], kind, OWN)


def spaced(lines: list[Line]) -> str:
    """Join tokens as the positional index holds them. No phrase crosses the mark between two lines."""
    return " LINE ".join(" ".join(line.tokens).lower() for line in lines)


def _near_adjectives(text: Tagged) -> Iterator[Mentions]:
    nouns, adjectives = np.flatnonzero(text.has(Tag.HEAD)), text.has(Tag.JJ)
    for offset in (*range(-_NEAR_WINDOW, 0), *range(1, _NEAR_WINDOW + 1)):
        at = nouns[adjectives[nouns + offset]]
        at = at[(text.line[at] == text.line[at + offset]) & (text.singular[at] != text.word[at + offset])]
        yield Mentions(text.singular[at], text.word[at + offset], KINDS.index("JJ"), NEAR)


def _subject(document: Document) -> str | None:
    """Name the common noun that an article is about: "Crane (bird)" has one, and "Turkey" has none."""
    if not (title := _NOUN_TITLE.fullmatch(document.title)) or title[1][1:] != title[1][1:].lower():
        return None
    name, qualifier = title.groups()
    capital, in_lower_case = name.capitalize(), document.text.count(name.lower())
    # A capital that opens a sentence is no sign of a name.
    in_capitals = document.text.count(f" {capital}") - document.text.count(f". {capital}")
    is_common = in_lower_case >= in_capitals and (in_lower_case or not qualifier)
    return normalize(name) if is_common else None
