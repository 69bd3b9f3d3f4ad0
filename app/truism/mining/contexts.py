"""Propose patterns: the contexts in which seeds occur, with their open-class words made wildcards."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from truism.index.patterns import Shape
from truism.index.tagging import Ints, Tagged
from truism.index.words import Tag
from truism.mining.seeds import SeedTable, pair_keys

MAX_DISTANCE = 6
_SLOTS = {"JJ": Tag.JJ, "NN": Tag.HEAD, "VB": Tag.VB, "VBG": Tag.VBG}
# A window holds word ids, and these below zero. Of two wildcards that fit a word, the later is used.
_SYMBOLS = {"X": -1, "Y": -2, "*/VBG": -3, "*/VB": -4, "*/RB": -5, "*/NN": -6, "*/JJ": -7}
_CLAUSE_ENDS = frozenset(["", *'.!?;:"*'])
_PER_RELATION = 700
_MIN_SEEDS = 2


def propose_shapes(texts: list[Tagged], seeds: SeedTable) -> list[Shape]:
    """List, for each relation, the contexts that most of its seeds occur in."""
    names = [*texts[0].vocabulary, *reversed(_SYMBOLS)]
    found: dict[tuple[str, int], list[Ints]] = {}
    for text in texts:
        for slot, offset, windows in _seed_windows(text, seeds):
            found.setdefault((slot, offset), []).append(windows)

    shapes, votes = [], []
    for (slot, offset), parts in found.items():
        rows = np.concatenate(parts)
        seed, (literal, general) = rows[:, 0], np.split(rows[:, 1:], 2, axis=1)
        for contexts, usable in _generalizations(literal, general, offset):
            for context, count in _count_seeds(contexts[usable], seed[usable], seeds):
                words = [names[number] for number in context]
                if "" not in words and _CLAUSE_ENDS.isdisjoint(words[1:-1]) and "*" not in words:
                    shapes.append(Shape(" ".join(words), slot))
                    votes.append(count)
    by_relation = np.array(votes).T
    chosen = {
        place for counts in by_relation for place in np.argsort(-counts)[:_PER_RELATION] if counts[place]
    }
    return sorted({shape for place, shape in enumerate(shapes) if place in chosen or shape.negated})


def _seed_windows(text: Tagged, seeds: SeedTable) -> Iterator[tuple[str, int, Ints]]:
    """For each slot and offset, give rows of a seed's number, its window's words, and their wildcards."""
    general = text.word.copy()
    for symbol, code in _SYMBOLS.items():
        if symbol.startswith("*/"):
            general[text.has(Tag[symbol[2:]])] = code
    nouns = np.flatnonzero(text.has(Tag.HEAD) & np.isin(text.singular, seeds.heads))
    for slot, tag in _SLOTS.items():
        fillers = text.base_forms(slot)
        fits = text.has(tag) & np.isin(fillers, seeds.tails)
        for offset in (*range(-MAX_DISTANCE, 0), *range(1, MAX_DISTANCE + 1)):
            at = nouns[fits[nouns + offset]]
            seed = seeds.find(pair_keys(text.singular[at], fillers[at + offset], Shape("", slot).kind))
            window = at[seed >= 0, None] + np.arange(min(offset, 0) - 1, max(offset, 0) + 2)
            yield slot, offset, np.column_stack([seed[seed >= 0], text.word[window], general[window]])


def _generalizations(literal: Ints, general: Ints, offset: int) -> Iterator[tuple[Ints, Ints]]:
    """Keep at most one open-class word, and at most one unit of context, before or after."""
    general[:, [1, -2]] = [_SYMBOLS[name] for name in ("XY" if offset > 0 else "YX")]
    width = general.shape[1]
    for spelt, span in product([None, *range(2, width - 2)], [slice(1, -1), slice(0, -1), slice(1, None)]):
        contexts, usable = general.copy(), np.ones(len(general), bool)
        if spelt is not None:
            contexts[:, spelt], usable = literal[:, spelt], general[:, spelt] < 0
        if span.start == 0:
            usable &= general[:, 0] >= 0
        if span.stop is None:
            usable &= (general[:, -1] >= 0) | (general[:, -1] == _SYMBOLS["*/NN"])
        yield contexts[:, span], np.flatnonzero(usable)


def _count_seeds(contexts: Ints, seed: Ints, seeds: SeedTable) -> Iterator[tuple[Ints, Ints]]:
    """Give each distinct context with its number of distinct seeds of each relation."""
    hashes = contexts @ np.random.default_rng(0).integers(1 << 62, size=contexts.shape[1])
    _, first, context = np.unique(hashes, return_index=True, return_inverse=True)
    context, seed = np.divmod(np.unique(context * len(seeds.seeds) + seed), len(seeds.seeds))
    counts = np.zeros((len(first), seeds.holds.shape[1]), int)
    np.add.at(counts, context, seeds.holds[seed])
    common = counts.sum(axis=1) >= _MIN_SEEDS
    return zip(contexts[first[common]], counts[common], strict=True)
