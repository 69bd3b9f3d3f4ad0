"""Count what fills the slots of an anchored pattern."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_

from truism.index.counts import FIRST_PATTERN, Rows, Tables
from truism.index.passages import Passage
from truism.index.patterns import Shape
from truism.index.queries import Query
from truism.index.sources import NGRAMS, split_lines
from truism.index.words import Tag, word_tags


def count_in_text(query: Query, source: str, stored: Iterable[str]) -> Counter[str]:
    # Each place in n-grams of each length sees every occurrence, less those under the file's cut-off.
    # So the fullest of these views counts each occurrence once, and misses none that any row holds.
    views: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    # Closed-class words may be contracted in the text, as "will not" is in "won't".
    holding = max(
        (word for _, word in query.words if not word_tags(word) & Tag.FUNCTION), key=len, default=""
    )
    for passage in map(Passage.loads, stored):
        for tokens, occurrences in split_lines(source, passage.text, holding):
            for start, filler in query.fillers(" ".join(tokens).lower().split()):
                views[(len(tokens), start) if source == NGRAMS else (0, 0)][filler] += occurrences
    return reduce(or_, views.values(), Counter[str]())


def count_in_rows(
    query: Query, shapes: list[Shape], tables: Tables, rows_of: Callable[[str], Rows]
) -> dict[str, Counter[str]]:
    """Answer from the counts alone, by source, or not at all. The filler "" stands for the pruned ones."""
    channels: dict[str, set[int]] = defaultdict(set)
    for channel, shape in enumerate(shapes, FIRST_PATTERN):
        for noun in query.anchors(shape):
            channels[noun].add(channel)
    tallies = {source: Counter[str]() for source in tables.sources if channels}
    for noun, wanted in channels.items():
        for filler, channel, source, count in rows_of(noun).tolist():
            if channel in wanted:
                tallies[tables.sources[source]][tables.fillers[filler]] += count
    return tallies
