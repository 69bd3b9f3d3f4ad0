"""Anchored patterns as people type them, such as "flowers are very */JJ"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from truism.errors import InputError
from truism.index.patterns import Shape
from truism.index.words import Tag, word_tags
from truism.text.phrases import normalize
from truism.text.sentences import tokenize

MAX_CHARACTERS, MAX_WORDS = 200, 12
_CLASSES = {
    "JJ": Tag.JJ | Tag.MAYBE_JJ,
    "NN": Tag.NN | Tag.MAYBE_NN,
    "VB": Tag.VB | Tag.MAYBE_VB | Tag.VBG,
    "VBG": Tag.VBG,
    "RB": Tag.RB,
}
_WILDCARD = re.compile(r"([*_])(?:/(\w*))?")
_WORD_CLASS = re.compile(r"(?<=\w)/[A-Z]{2,3}$")  # as in the paper's "car/NN"


class Wildcard(NamedTuple):
    word_class: str  # "" for any word
    reported: bool  # "*" is, and "_" is not

    def fits(self, token: str) -> bool:
        return bool(word_tags(token) & _CLASSES[self.word_class]) if self.word_class else token[0].isalnum()


class Query:
    def __init__(self, pattern: str) -> None:
        if len(pattern) > MAX_CHARACTERS:
            raise InputError("pattern", f"is longer than {MAX_CHARACTERS} characters")
        text = pattern.encode(errors="replace").decode()
        self.parts = [part for typed in text.split() for part in _parse(typed)]
        self.words = [(place, part) for place, part in enumerate(self.parts) if isinstance(part, str)]
        self._wildcards = [
            (place, part) for place, part in enumerate(self.parts) if isinstance(part, Wildcard)
        ]
        self._slots = [place for place, wildcard in self._wildcards if wildcard.reported]
        if len(self.parts) > MAX_WORDS:
            raise InputError("pattern", f"has more than {MAX_WORDS} words")
        if not self.words or not self._slots:
            raise InputError("pattern", "needs a word and a slot, as in 'flowers are very */JJ'")

    def fillers(self, tokens: list[str]) -> Iterator[tuple[int, str]]:
        """Give each match's start in a line of lower-case tokens, and the words in its slots."""
        first_place, first_word = self.words[0]
        for start in range(len(tokens) - len(self.parts) + 1):
            if (
                tokens[start + first_place] == first_word
                and all(tokens[start + place] == word for place, word in self.words)
                and all(wildcard.fits(tokens[start + place]) for place, wildcard in self._wildcards)
            ):
                yield start, " ".join(tokens[start + place] for place in self._slots)

    def sentence(self, filler: str) -> str:
        """The pattern's words, with a filler's words in their slots."""
        words = dict(self.words) | dict(
            zip(self._slots, filler.split(" ", len(self._slots) - 1), strict=True)
        )
        return " ".join(words[place] for place in sorted(words))

    def anchors(self, shape: Shape) -> Iterator[str]:
        """Give the nouns for which every hit of a learned pattern is a match of this query."""
        learned = shape.text.split()
        for start, _ in self.words:
            for end in (start + 1, start + 2):
                noun = [part for part in self.parts[start:end] if isinstance(part, str)]
                if len(noun) < end - start or any(word_tags(word) & Tag.FUNCTION for word in noun):
                    break
                parts = [*self.parts[:start], "X", *self.parts[end:]]
                window = learned[max(learned.index("X") - start, 0) :][: len(parts)]
                if len(window) == len(parts) and all(map(_covers, parts, window, [shape.slot] * len(parts))):
                    yield normalize(" ".join(noun))


def _covers(part: str | Wildcard, learned: str, slot: str) -> bool:
    if isinstance(part, str) or learned == "X":
        return part == learned
    if learned == "Y" or learned.startswith("*/"):
        word_class = slot if learned == "Y" else learned[2:]
        return part.reported == (learned == "Y") and word_class.startswith(part.word_class)
    return not part.reported and part.fits(learned)


def _parse(typed: str) -> list[str] | list[Wildcard]:
    if not (wildcard := _WILDCARD.fullmatch(typed)):
        return tokenize(_WORD_CLASS.sub("", typed).lower())
    word_class = (wildcard[2] or "").upper()
    if word_class and word_class not in _CLASSES:
        raise InputError("pattern", f"{typed!r} has no word class that is known; use {', '.join(_CLASSES)}")
    return [Wildcard(word_class, wildcard[1] == "*")]
