"""Spell a pattern out for a source that has no wildcards, and can only say which word comes next."""

from functools import cache

from truism.index.patterns import Shape
from truism.index.words import Tag, word_tags
from truism.text.lexicon import entries, infinitive, look_up, singular

_AFTER_PLURALS = frozenset({"are", "were", "have", "can"})


def prompt(shape: Shape, noun: str) -> str | None:
    """Give the words before the slot, if that comes last and all of them are known.

    >>> [prompt(Shape(text, "JJ"), "field mouse") for text in ("X is Y", "X are not Y", "Y X", "X is */RB Y")]
    ['field mouse is', 'field mice are not', None, None]
    """
    *words, last = shape.text.split()
    if last != "Y" or len(words) < 2 or not all(map(str.isalpha, words)):
        return None
    if not _AFTER_PLURALS.isdisjoint(words):
        *modifiers, head = noun.split(" ")
        noun = " ".join([*modifiers, _plurals().get(head, head)])
    return " ".join(noun if word == "X" else word for word in words)


def filler(shape: Shape, word: str) -> str | None:
    """Give the base form of a word of the lexicon that fits the slot.

    >>> filler(Shape("X have Y", "NN"), "petals"), filler(Shape("X is Y", "JJ"), "petals")
    ('petal', None)
    """
    if word not in entries() or not word_tags(word) & Tag[shape.slot]:
        return None
    return {"JJ": word, "NN": singular(word)}.get(shape.slot, infinitive(word))


@cache
def _plurals() -> dict[str, str]:
    """Each singular with its most frequent plural."""
    words = ((word.per_billion, word.singular, text) for text in entries() if (word := look_up(text)))
    return {base: text for _, base, text in sorted(words) if base != text}
