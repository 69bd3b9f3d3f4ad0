"""Gather a recipe's facts, and the false and true ones that follow from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from truism.corpus.labels import is_held_back
from truism.corpus.triples import Label
from truism.errors import DataError
from truism.neural.training.facts import FactReader, split_off
from truism.neural.training.recipe import Recipe, Source
from truism.text.adjectives import opposites, synonyms
from truism.text.language import Language
from truism.text.relations import Triple

_ONE_WAY = frozenset({"IsA", "HasA", "PartOf", "MadeOf", "AtLocation"})


class Example(NamedTuple):
    triple: Triple
    true: bool
    share: float  # how many times it is drawn in an epoch
    weight: float  # in the completion loss; a true triple with none still teaches what makes sense
    voice: str | None = None
    emphasis: float = 0.0  # its weight in the generation loss


@dataclass(frozen=True)
class Dataset:
    language: Language
    examples: list[Example]
    stated: set[Triple]  # the true triples that a source holds, as opposed to derived ones
    held_back: dict[str, list[Label]]  # sets to calibrate on, by name


def gather(recipe: Recipe, start: Language) -> Dataset:
    """The dataset's language is `start`, with any further relations that the sources hold."""
    reader = FactReader(start, recipe.language)
    sources = [(source, reader.read(source.path)) for source in recipe.sources]
    excluded = {_pair(label.triple) for path in recipe.exclude for label in reader.read(path)}
    held_back = {str(path): reader.read(path) for path in recipe.calibrate}
    language = reader.language
    examples: list[Example] = []
    derived: list[Example] = []
    for source, labels in sources:
        dev = split_off(labels, recipe.seed) if source.split else []
        held_back |= {f"The dev split of {source.path}": dev} if dev else {}
        unlearned = excluded | {_pair(label.triple) for label in dev if label.true}
        for label in labels:
            if source.hold_back and is_held_back(label.triple.head):
                held_back.setdefault("The held-back nouns", []).append(label)
            elif not (label.triple.head and label.triple.tail):
                continue
            elif source.whole or _pair(label.triple) not in unlearned:
                examples += _stated(label, source, language)
                derived += _derived(label, source) if source.derive and label.true else ()
            else:
                # Never drawn, but still known, or a swap would teach that a dog is no animal.
                examples.append(Example(label.triple, label.true, share=0, weight=0))
    stated = {example.triple for example in examples if example.true and example.share}
    stated |= {each.triple for source, labels in sources if source.split for each in labels if each.true}
    if not any(example.emphasis for example in examples):
        raise DataError("there is nothing to generate from: a source with a voice must hold a true triple")
    judged = {example.triple for example in examples}
    new = {each.triple: each for each in derived if each.triple not in judged}
    examples += [each for each in new.values() if _pair(each.triple) not in excluded]
    return Dataset(language, examples, stated, held_back)


def _pair(triple: Triple) -> frozenset[str]:
    return frozenset((triple.head, triple.tail))


def _stated(label: Label, source: Source, language: Language) -> Iterator[Example]:
    # What a noun's list names first, and what many people gave, is what the decoder should say first.
    prominence = label.weight / 2 if label.rank is None else 3 / (2 + label.rank)
    emphasis = source.emphasis * (1 if source.flat else prominence) * label.true
    claim, denied = language.claim(label.triple)
    if label.true and label.triple.relation in source.distrust:
        yield Example(label.triple, True, source.share, weight=0)
    elif not denied:
        yield Example(claim, label.true, source.share, source.weight, source.voice, emphasis)
    elif label.true:
        # The completion head knows positive claims only; the decoder learns to word denials.
        yield Example(claim, False, source.share, source.weight)
        if label.triple.tail == claim.tail:
            yield Example(label.triple, True, source.share, 0, source.voice, emphasis)


def _derived(label: Label, source: Source) -> Iterator[Example]:
    head, relation, tail = label.triple
    if relation in source.distrust:
        return
    if relation == "HasProperty":
        for words, true, share in ((opposites(tail), False, 0.8), (synonyms(tail) - {tail}, True, 0.3)):
            for word in sorted(words):
                yield Example(
                    Triple(head, relation, word), true, source.share * share / len(words), source.weight
                )
    elif relation in _ONE_WAY:
        share = 0.4 if relation == "IsA" else 0.15
        yield Example(Triple(tail, relation, head), False, source.share * share, source.weight)
