"""Choose, from the proposed patterns, those that are evidence of each relation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from truism.index.patterns import Shape
from truism.index.tagging import Ints
from truism.index.words import Tag, word_tags
from truism.mining.relations import DENIAL, MINED


class _Demand(NamedTuple):
    quota: int
    share: float  # of a pattern's seeds that must hold the relation; higher where seeds are plenty


# IsA comes before HasProperty, which builds on it.
_DEMANDS = {
    "IsA": _Demand(60, 0.72),
    "HasProperty": _Demand(70, 0.7),
    "HasA": _Demand(35, 0.55),
    "MadeOf": _Demand(25, 0.35),
    "AtLocation": _Demand(30, 0.6),
    "CapableOf": _Demand(30, 0.62),
    "UsedFor": _Demand(20, 0.66),
}
_MIN_SEEDS = 4
_INVERTED = 3  # places kept for patterns in which Y comes first, however rare they are
_DOUBT = 30  # imagined misses, which keep a rare pattern from looking precise by luck
# A more specific pattern stays beside a general one if it is this many times as precise, on this many seeds.
_GAIN, _SEEDS_FOR_GAIN = 4, 150
_OTHER_SUBJECTS = frozenset({"i", "you", "he", "she", "it", "we", "they"})
_MODIFIED_NOUN = re.compile(r"Y(?: ,| and| or)?(?: \*/JJ)* \*/NN(?!(?: \*/(?:NN|JJ))* X)")
_ATTRIBUTIVE = re.compile(r"as Y as|Y(?:(?: ,| and| or)* \*/JJ| \*/NN|(?: ,)? \*/VBG)* X")
_PREDICATIVE = re.compile(r"X.* (?:is|are|was|were|be|very|too|so|\*/VB|\*/RB|\*/JJ and) (?:.* )?Y")


def select(shapes: list[Shape], pairs: Ints, seeds: Ints) -> dict[Shape, list[str]]:
    """Give the chosen shapes their relations.

    `pairs` counts each shape's distinct tuples about seed nouns; `seeds`, by relation, those that are seeds.
    """
    chosen: dict[Shape, list[str]] = {}
    for relation, demand in _DEMANDS.items():
        hits = seeds[:, list(MINED).index(relation)]
        precision = hits / (pairs + _DOUBT)
        redundant = set(_redundant(shapes, hits.tolist(), precision.tolist()))
        eligible = (hits >= _MIN_SEEDS) & (hits >= demand.share * seeds.sum(axis=1))
        ranked = [shapes[place] for place in np.argsort(-hits * precision, kind="stable") if eligible[place]]
        usable = [shape for shape in ranked if shape not in redundant and _is_sound(shape, chosen)]
        inverted = [shape for shape in usable if not _noun_first(shape)][:_INVERTED]
        for shape in dict.fromkeys(usable[: demand.quota] + inverted):
            chosen.setdefault(shape, []).append(relation)
    # Text seldom denies a seed outright, so a denial is chosen for denying a chosen pattern.
    for shape in shapes:
        if shape.negated and _has(shape, Tag.AUXILIARY) and "HasProperty" in chosen.get(_affirmed(shape), []):
            chosen[shape] = [DENIAL]
    return chosen


def _redundant(shapes: list[Shape], hits: list[int], precision: list[float]) -> Iterator[Shape]:
    """Find the variants that only split a pattern's hits, and would make one wording look like several."""
    places = {shape: place for place, shape in enumerate(shapes)}
    for specific, shape in enumerate(shapes):
        for general in (places[each] for each in _generalized(shape) if each in places):
            if hits[specific] >= max(0.9 * hits[general], _SEEDS_FOR_GAIN):
                yield shapes[general]  # "Y as X" is only ever right within "as Y as X"
            elif hits[specific] < _SEEDS_FOR_GAIN or precision[specific] < _GAIN * precision[general]:
                yield shape


def _generalized(shape: Shape) -> Iterator[Shape]:
    """The shape without its context, or with a wildcard for its open-class word."""
    words = shape.text.split()
    if words[0] not in ("X", "Y"):
        yield Shape(" ".join(words[1:]), shape.slot)
    if words[-1] not in ("X", "Y") and not (shape.slot == "JJ" and words[-2:] == ["Y", "*/NN"]):
        yield Shape(" ".join(words[:-1]), shape.slot)
    for place, word in enumerate(words):
        for tag in Tag(word_tags(word)) & (Tag.JJ | Tag.NN | Tag.VB | Tag.VBG | Tag.RB):
            yield Shape(" ".join([*words[:place], f"*/{tag.name}", *words[place + 1 :]]), shape.slot)


def _is_sound(shape: Shape, chosen: dict[Shape, list[str]]) -> bool:
    """Related words meet in every construction. Keep those in which Y can be said of X."""
    if _has(shape, Tag.NEGATOR):
        return False
    if shape.slot == "JJ":
        # An adjective on another noun describes X only if X is one of those: "Y birds such as X".
        bare, modified = _MODIFIED_NOUN.subn("Y", shape.text)
        if modified:
            return "IsA" in chosen.get(Shape(bare, "NN"), [])
        return bool(_ATTRIBUTIVE.search(shape.text) or _PREDICATIVE.search(shape.text))
    if shape.slot == "NN":
        return True
    # What is done to a thing ("Y the X"), or by someone else ("X he Y"), is neither its use nor its ability.
    if _noun_first(shape):
        return _OTHER_SUBJECTS.isdisjoint(shape.text.split())
    return _has(shape, Tag.PREPOSITION) or "like" in shape.text.split()


def _noun_first(shape: Shape) -> bool:
    return shape.text.index("X") < shape.text.index("Y")


def _has(shape: Shape, tag: Tag) -> bool:
    return any(word_tags(word) & tag for word in shape.text.split())


def _affirmed(shape: Shape) -> Shape:
    words = shape.text.split()
    return Shape(" ".join(word for word in words if not word_tags(word) & Tag.NEGATOR), shape.slot)
