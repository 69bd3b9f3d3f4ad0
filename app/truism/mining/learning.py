"""Learn the pattern table: propose contexts of seeds, measure them, choose, and record each one's seeds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from truism.corpus.files import files
from truism.errors import DataError
from truism.index.batches import read_batches
from truism.index.matching import Hits, Matcher
from truism.index.patterns import Pattern, Seeds, Shape
from truism.index.sources import split_lines
from truism.index.tagging import Ints, Tagged, Vocabulary, tag_lines
from truism.index.words import Tag
from truism.mining.contexts import propose_shapes
from truism.mining.espresso import association
from truism.mining.relations import DENIAL, MINED
from truism.mining.seeds import Seed, SeedTable, pair_keys
from truism.mining.selection import select

_TOP_SEEDS = 3


def tag_corpora(corpora: Mapping[str, Iterable[Path]], max_tokens: int) -> Iterator[Tagged]:
    """Tag batches with one vocabulary, up to the one that reaches `max_tokens`."""
    vocabulary, size = Vocabulary(), 0
    for source, paths in corpora.items():
        for pieces in read_batches(source, files(paths), set()):
            documents = (document for piece in pieces for document in piece.documents)
            lines = (line.tokens for document in documents for line in split_lines(source, document.text))
            yield (text := tag_lines(lines, vocabulary))
            if (size := size + len(text.word)) >= max_tokens:
                return


def learn_patterns(texts: list[Tagged], known: list[Seed]) -> list[Pattern]:
    patterns: list[Pattern] = []
    if texts and known:
        seeds = SeedTable(known, texts[0].vocabulary)
        if shapes := propose_shapes(texts, seeds):
            patterns = _describe(select(shapes, *_measure(shapes, texts, seeds)), texts, seeds)
    if not patterns:
        raise DataError("Too few seeds occur in the corpus to learn a pattern. Give more text or more seeds")
    return patterns


def _measure(shapes: list[Shape], texts: list[Tagged], seeds: SeedTable) -> tuple[Ints, Ints]:
    """Count each shape's distinct tuples about seed nouns and, by relation, those that are seeds."""
    matcher, keys = Matcher(shapes), [[np.empty(0, int)] for _ in shapes]
    for text in texts:
        for hits in matcher.each(
            text, np.flatnonzero(text.has(Tag.HEAD) & np.isin(text.singular, seeds.heads))
        ):
            if len(hits.at):
                keys[hits.pattern[0]].append(pair_keys(hits.noun, hits.filler, matcher.kinds[hits.pattern]))
    found = [seeds.find(np.unique(np.concatenate(each))) for each in keys]
    return np.array([len(each) for each in found]), np.array(
        [seeds.holds[each[each >= 0]].sum(0) for each in found]
    )


def _describe(chosen: dict[Shape, list[str]], texts: list[Tagged], seeds: SeedTable) -> list[Pattern]:
    """Match as an index does, with each mention going to one pattern, and collect the hits' seeds."""
    if not chosen:
        return []
    matcher = Matcher(list(chosen))
    hits = Hits(*map(np.concatenate, zip(*map(matcher.find, texts), strict=True)))
    kinds = matcher.kinds[hits.pattern]
    seed = seeds.find(pair_keys(hits.noun, hits.filler, kinds))
    of_seed, of_kind = np.bincount(seed[seed >= 0]), np.bincount(kinds, minlength=max(matcher.kinds) + 1)
    denying = np.array([shape.negated for shape in chosen])

    patterns = []
    for number, (shape, relations) in enumerate(chosen.items()):
        # Denials have so few seeds that they pool them, and they take none that is true.
        found = seed[denying[hits.pattern] if shape.negated else hits.pattern == number]
        numbers, joint = np.unique(found[found >= 0], return_counts=True)
        strength = association(joint.astype(float), of_seed[numbers], len(found), of_kind[shape.kind])
        holds = dict(zip(MINED, seeds.holds[numbers].T, strict=True))
        seen = dict(zip(MINED, seeds.holds[np.flatnonzero(of_seed)].sum(axis=0).tolist(), strict=True))
        reliability = {
            relation: float(f"{strength[holds[relation]].sum() / seen[relation]:.4g}")
            for relation in relations
            if holds[relation].any()
        }
        if reliability:
            own = [seeds.seeds[each] for each in numbers[np.argsort(-joint, kind="stable")]]
            if shape.negated:
                own = [each._replace(relations=(DENIAL,)) for each in own if DENIAL in each.relations]
            patterns.append(Pattern(shape, reliability, _grouped(own)))
    return patterns


def _grouped(seeds: list[Seed]) -> list[Seeds]:
    groups: dict[tuple[str, ...], list[Seed]] = defaultdict(list)
    for seed in sorted(seeds, key=lambda seed: -seed.confidence):
        groups[seed.relations].append(seed)
    return [
        Seeds(
            list(relations),
            len(group),
            round(sum(round(seed.confidence, 2) for seed in group), 2),
            [(seed.head, seed.tail, round(seed.confidence, 2)) for seed in group[:_TOP_SEEDS]],
        )
        for relations, group in groups.items()
    ]
