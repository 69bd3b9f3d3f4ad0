"""Turn lines of tokens into arrays of word ids and tags, with each compound noun as one unit."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from truism.index.words import Tag, word_tags
from truism.text.lexicon import entries, infinitive, look_up, singular
from truism.text.phrases import split_words

Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]

MARGIN = 10  # breaks at both ends of the arrays, so that no pattern reads past them
_BREAK = ""  # ends each line; no pattern matches it
_USUALLY_A_NAME = 0.6


class Vocabulary(dict[str, int]):
    """Numbers strings in the order in which they are first asked for."""

    def __missing__(self, text: str) -> int:
        self[text] = number = len(self)
        return number


@dataclass(frozen=True)
class Tagged:
    """Parallel arrays with an entry for each unit. Words are ids in `vocabulary`."""

    vocabulary: Vocabulary
    word: Ints
    singular: Ints
    infinitive: Ints
    tags: Ints
    line: Ints
    place: Ints  # of the unit's first token in its line

    def has(self, tags: Tag) -> Bools:
        return _has(self.tags, tags)

    def base_forms(self, slot: str) -> Ints:
        return {"JJ": self.word, "NN": self.singular}.get(slot, self.infinitive)


def tag_lines(lines: Iterable[list[str]], vocabulary: Vocabulary) -> Tagged:
    spellings = Vocabulary({_BREAK: 0})
    numbers = array("i", [0] * MARGIN)
    for tokens in lines:
        numbers.extend(map(spellings.__getitem__, tokens))
        numbers.append(0)
    spelling = np.array(numbers + array("i", [0] * MARGIN))
    described = np.array([_describe(token, vocabulary) for token in spellings], np.int32)
    word, noun, verb, tags, opening_tags = (column[spelling] for column in described.T)

    position = np.arange(len(word), dtype=np.int32)
    after_break = np.roll(spelling == 0, 1)
    line = np.cumsum(after_break, dtype=np.int32) - MARGIN - 1
    place = position - np.maximum.accumulate(position * after_break)
    opens = after_break | np.roll(spelling == spellings.get(".", 0), 1)
    tags = np.where(opens & ~np.roll(_has(tags, Tag.NAME), -1), opening_tags, tags)

    kept = _join_compounds(word, noun, tags, vocabulary)
    return Tagged(
        vocabulary, word[kept], noun[kept], verb[kept], _in_context(tags[kept]), line[kept], place[kept]
    )


def _describe(token: str, vocabulary: Vocabulary) -> tuple[int, int, int, int, int]:
    """Give a token's three forms, its tags inside a sentence, and its tags at the start of one."""
    text = token.lower() if token.isascii() else "".join(split_words(token)) or token
    tags = opening_tags = word_tags(text) if text else 0
    if token[:1].isupper() and not tags & int(Tag.FUNCTION):
        tags, word = int(Tag.NAME), look_up(text)
        if word is None or word.capitalized >= _USUALLY_A_NAME:
            opening_tags = tags
    return vocabulary[text], vocabulary[singular(text)], vocabulary[infinitive(text)], tags, opening_tags


def _join_compounds(word: Ints, noun: Ints, tags: Ints, vocabulary: Vocabulary) -> Bools:
    """Write each compound over its first word, in place, and say which units remain."""
    content = (tags != 0) & ~_has(tags, Tag.FUNCTION | Tag.NAME)
    first = np.flatnonzero(content & np.roll(_has(tags, Tag.NN | Tag.MAYBE_NN), -1))
    texts, size, compounds = list(vocabulary), len(vocabulary), _compounds()
    pairs, which = np.unique(word[first].astype(np.int64) * size + noun[first + 1], return_inverse=True)
    joined = (f"{texts[pair // size]} {texts[pair % size]}" for pair in pairs.tolist())
    ids = np.array([vocabulary[text] if text in compounds else -1 for text in joined], np.int32)[which]
    first, ids = first[ids >= 0], ids[ids >= 0]
    # Of two compounds that overlap, the first stands: "ice cream" in "ice cream cone".
    alone = ~np.isin(first - 1, first)
    first, ids = first[alone], ids[alone]
    word[first] = noun[first] = ids
    tags[first] = tags[first + 1] & int(Tag.PLURAL) | int(Tag.NN)
    kept = np.ones(len(word), bool)
    kept[first + 1] = False
    return kept


@cache
def _compounds() -> frozenset[str]:
    return frozenset(text for text in entries() if " " in text)


def _in_context(tags: Ints) -> Ints:
    """Settle each word's readings by its neighbours, and add its role."""

    def at(offset: int, wanted: Tag) -> Bools:
        return np.roll(_has(tags, wanted), -offset)

    in_noun_place = at(-1, Tag.DETERMINER | Tag.PREPOSITION | Tag.JJ)
    after_modal = at(-1, Tag.MODAL) | at(-1, Tag.NEGATOR) & at(-2, Tag.MODAL)
    verb = at(0, Tag.VB) & ~in_noun_place | at(0, Tag.MAYBE_VB) & after_modal
    noun = at(0, Tag.NN) & ~after_modal | at(0, Tag.MAYBE_NN) & (in_noun_place | at(1, Tag.AUXILIARY))
    # A noun after a singular one is enough to doubt it, even one that is more often a verb.
    modifies = np.roll(noun, -1) | at(1, Tag.NAME)
    head = noun & (at(0, Tag.PLURAL) | ~modifies) & ~(at(0, Tag.JJ) & at(1, Tag.JJ))
    adjective = at(0, Tag.JJ) | at(0, Tag.MAYBE_JJ) & ~modifies & ~in_noun_place

    # In "the leaves of the tall tree are green", the verb is not about the tree.
    in_phrase = noun | at(0, Tag.DETERMINER | Tag.JJ | Tag.NAME)
    before_phrase = np.maximum.accumulate(np.arange(len(tags), dtype=np.int32) * ~in_phrase)
    embedded = at(0, Tag.PREPOSITION)[before_phrase] & at(1, Tag.AUXILIARY | Tag.MODAL | Tag.VB | Tag.RB)

    settled = {
        Tag.JJ: adjective,
        Tag.NN: noun,
        Tag.VB: verb,
        Tag.HEAD: head,
        Tag.SUBJECT: head & ~embedded,
        Tag.PREDICATE: adjective & ~modifies & ~at(1, Tag.JJ),
        Tag.DENIED: at(-1, Tag.NEGATOR) | at(-2, Tag.NEGATOR) & at(-1, Tag.FUNCTION | Tag.RB | Tag.JJ),
    }
    result = tags & ~sum(map(int, settled))
    for tag, holds in settled.items():
        result |= holds * np.int32(tag)
    return result


def _has(tags: Ints, wanted: Tag) -> Bools:
    return (tags & int(wanted)).astype(bool)
