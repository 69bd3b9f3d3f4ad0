"""Find every occurrence of many patterns at once, by narrowing arrays of positions down a trie."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from truism.index.patterns import KINDS, Shape
from truism.index.tagging import Ints, Tagged
from truism.index.words import Tag

# What must stand at an offset from the noun: a word, or a unit with a tag.
_Test = tuple[int, str | Tag]


class Hits(NamedTuple):
    """Parallel arrays over occurrences. `at` is the noun's position; noun and filler are word ids."""

    pattern: Ints
    at: Ints
    noun: Ints
    filler: Ints


@dataclass
class _Node:
    ends: list[int] = field(default_factory=list)
    children: dict[_Test, "_Node"] = field(default_factory=dict)


class Matcher:
    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self._root = _Node()
        for number, shape in enumerate(shapes):
            node = self._root
            for test in _tests(shape):
                node = node.children.setdefault(test, _Node())
            node.ends.append(number)
        words = [shape.text.split() for shape in shapes]
        self.kinds = np.array([shape.kind for shape in shapes], int)
        # Offsets from the noun: of the first word, of the slot, and of what follows the last word.
        self.starts = np.array([-each.index("X") for each in words], int)
        self.slots = self.starts + [each.index("Y") for each in words]
        self.ends = self.starts + [len(each) for each in words]
        self._vagueness = np.array([shape.text.count("*") for shape in shapes]) - 10 * (
            self.ends - self.starts
        )

    def each(self, text: Tagged, nouns: Ints) -> Iterator[Hits]:
        """Give each pattern's occurrences around the positions `nouns`, whether or not they overlap."""
        for number, at in _descend(self._root, text, nouns):
            noun = text.singular[at]
            filler = text.base_forms(self.shapes[number].slot)[at + self.slots[number]]
            kept = (noun != filler) & (text.tags[at + self.starts[number]] & int(Tag.DENIED) == 0)
            yield Hits(np.full(kept.sum(), number), at[kept], noun[kept], filler[kept])

    def find(self, text: Tagged) -> Hits:
        """Give each pair of words to its most specific pattern, so that a mention supports only one."""
        found = [Hits(*np.empty((4, 0), int)), *self.each(text, np.flatnonzero(text.has(Tag.HEAD)))]
        found[1:] = sorted((hits for hits in found if len(hits.at)), key=self._precedence)
        hits = Hits(*map(np.concatenate, zip(*found, strict=True)))
        pairs = hits.at * len(text.word) + hits.at + self.slots[hits.pattern]
        _, first = np.unique(pairs * len(KINDS) + self.kinds[hits.pattern], return_index=True)
        return Hits(*(column[first] for column in hits))

    def _precedence(self, hits: Hits) -> tuple[int, int]:
        return self._vagueness[hits.pattern[0]], hits.pattern[0]


def _tests(shape: Shape) -> list[_Test]:
    """List a pattern's tests from the noun outwards, so that patterns share their first ones."""
    words = shape.text.split()
    x, y = words.index("X"), words.index("Y")
    slot = {"NN": Tag.HEAD, "JJ": Tag.JJ if y < x or words[-1] == "*/NN" else Tag.PREDICATE}
    roles = {"X": Tag.SUBJECT if x < y else Tag.HEAD, "Y": slot.get(shape.slot) or Tag[shape.slot]}
    tests: list[_Test] = [
        (place - x, Tag[word[2:]] if word.startswith("*/") else roles.get(word, word))
        for place, word in enumerate(words)
    ]
    return sorted(tests, key=lambda test: (test[0] * (y - x) < 0, abs(test[0])))


def _descend(node: _Node, text: Tagged, at: Ints) -> Iterator[tuple[int, Ints]]:
    for number in node.ends:
        yield number, at
    offsets = {offset for offset, _ in node.children}
    around = {offset: (text.word[at + offset], text.tags[at + offset]) for offset in offsets}
    for (offset, wanted), child in node.children.items():
        words, tags = around[offset]
        passed = at[
            words == text.vocabulary.get(wanted, -1) if isinstance(wanted, str) else tags & int(wanted) != 0
        ]
        if len(passed):
            yield from _descend(child, text, passed)
