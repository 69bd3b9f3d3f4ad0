"""Examples that a model writes: new facts to learn from, and old ones to keep."""

import random
from collections.abc import Iterator

from rich.progress import track

from truism.neural.expansion import expand, queries_of
from truism.neural.generation import Query, propose
from truism.neural.model import JointModel
from truism.neural.training.examples import Dataset, Example
from truism.neural.training.loop import console

_NEW_FOR_EACH_QUERY = 2
_REHEARSED_WORDS, _REHEARSED_QUERIES, _REHEARSED_ANSWERS = 6000, 3000, 8
_SURE, _DOUBTFUL = 0.8, 0.3


def augmentation(model: JointModel, dataset: Dataset, min_score: float) -> list[Example]:
    """The paper's auggen. A generated fact is learned as the stated facts of its relation are."""
    spoken = [each for each in dataset.examples if each.emphasis]
    like = {each.triple.relation: each for each in spoken}
    queries = queries_of(each.triple for each in spoken).items()
    asked = track(queries, "Generating", console=console, transient=True)
    return [
        like[each.relation]._replace(triple=each.triple)
        for each in expand(model, asked, _NEW_FOR_EACH_QUERY, min_score)
    ]


def rehearsal(model: JointModel, seed: int) -> Iterator[Example]:
    """What a model is sure of, true or false. Its own training triples do not come with it."""
    chance, words = random.Random(seed), model.output_words[1:_REHEARSED_WORDS]
    sides = [(name, end) for name in model.language.relations for end in (True, False)]
    queries = [
        Query(word, *chance.choices(sides, model.suited_sides(word))[0])
        for word in chance.choices(words, k=_REHEARSED_QUERIES)
    ]
    for found in propose(
        model, track(queries, "Recalling", console=console, transient=True), _REHEARSED_ANSWERS
    ):
        for each in found:
            triple, true = each.triple, each.score > _SURE
            if (true or each.score < _DOUBTFUL) and not model.language.claim(triple)[1]:
                voice = chance.choice(model.voices_by_relation[each.relation])
                yield Example(triple, true, 0.3, 1, voice, 0.5 * true)
