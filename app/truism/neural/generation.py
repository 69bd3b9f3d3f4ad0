"""Complete a triple: the decoder proposes, and its probability and the score rank."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from more_itertools import chunked

from truism.neural.model import JointModel, Prompt
from truism.results import Generated
from truism.text.redundancy import Answers, dangles, restates
from truism.text.relations import POSITIVE_TWIN, Role, Triple, describe

_SCORE_POWER = 3  # of the score, beside the decoder's probability
# Our lists name only a noun's main facts, so that voice counts for much only where it is sure.
_SHARPENED = {"lists": (6, 2)}
# Proposals beyond those asked for, since some are dropped; many, if only new triples are wanted.
_SPARE, _SPARE_FOR_NOVEL = 8, 40
_SUITED_SHARE = 0.03
_FEW = 3
_ROWS_AT_ONCE = 128  # of beams; each holds a probability for every word
_NEVER_SUITED = frozenset({*POSITIVE_TWIN, "DefinedAs"})  # ConceptNet's definitions are mostly trivia


class Query(NamedTuple):
    phrase: str
    relation: str
    wants_tail: bool

    def triple(self, answer: str) -> Triple:
        head, tail = (self.phrase, answer) if self.wants_tail else (answer, self.phrase)
        return Triple(head, self.relation, tail)

    def answer(self, generated: Generated) -> str:
        return generated.tail if self.wants_tail else generated.head


def generate(
    model: JointModel,
    queries: Sequence[Query],
    k: int,
    wanted: Callable[[Generated], bool],
    *,
    novel_only: bool,
) -> list[Generated]:
    """The best `k` that are wanted. Several queries share them, with a few each."""
    each_gets = k if len(queries) == 1 else _FEW
    proposed = propose(model, queries, each_gets + (_SPARE_FOR_NOVEL if novel_only else _SPARE))
    lists = []
    for query, found in zip(queries, proposed, strict=True):
        kept = (each for each in found if (each.novel_triple or not novel_only) and wanted(each))
        lists.append(list(islice(distinct(model, query, kept), each_gets)))
    chosen = {*[found[place] for place in range(each_gets) for found in lists if place < len(found)][:k]}
    return [each for found in lists for each in found if each in chosen]


def suited_queries(model: JointModel, text: str, wants_tail: bool) -> list[Query]:
    """Ask under the relations that such a phrase is talked of under, likeliest first."""
    language = model.language
    by_side = model.suited_sides(language.phrase(text))
    shares = {
        name: by_side[language.side(name, of_tail=not wants_tail)]
        for name, voices in model.voices_by_relation.items()
        if voices and name not in _NEVER_SUITED
    }
    needed = min(_SUITED_SHARE * sum(shares.values()), max(shares.values(), default=0))
    suited = sorted((name for name in shares if shares[name] >= needed), key=lambda name: -shares[name])
    return [read_query(model, text, name, wants_tail) for name in suited]


def read_query(model: JointModel, text: str, relation: str, wants_tail: bool) -> Query:
    roles = describe(relation)
    return Query(model.language.phrase(text, roles.head if wants_tail else roles.tail), relation, wants_tail)


def distinct(
    model: JointModel, query: Query, found: Iterable[Generated], said: Iterable[str] = ()
) -> Iterator[Generated]:
    """Drop echoes of the question and, in English, repeats and opposites of what is already said."""
    if not model.language.english:
        return (each for each in found if each.head != each.tail)
    answers = Answers(query.phrase, *said)
    return (each for each in found if not _is_echo(each) and answers.admit(query.answer(each)))


def propose(model: JointModel, queries: Iterable[Query], width: int) -> Iterator[list[Generated]]:
    """For each query, at most `width` answers, best first. `log_prob` is that of the voices' mixture."""
    for chunk in chunked(queries, max(1, _ROWS_AT_ONCE // width)):
        yield from _propose_at_once(model, chunk, width)


def _propose_at_once(model: JointModel, queries: list[Query], width: int) -> list[list[Generated]]:
    prompts = [(query, each) for query in dict.fromkeys(queries) for each in _prompts(model, query, width)]
    proposed = model.propose([prompt for _, prompt in prompts]) if prompts else []
    chances: dict[tuple[Query, str], float] = defaultdict(float)
    votes: dict[Query, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (query, prompt), phrases in zip(prompts, proposed, strict=True):
        scale, power = _SHARPENED.get(prompt.voice, (1, 1))
        for answer, log_prob in phrases.items():
            if not (model.language.english and dangles(answer)):
                chances[query, answer] += math.exp(log_prob) / len(model.voices_by_relation[query.relation])
                votes[query][answer] += scale * math.exp(power * log_prob)
    chosen = [
        (query, answer)
        for query, tally in votes.items()
        for answer in heapq.nlargest(width, tally, key=tally.__getitem__)
    ]
    scores = model.score([query.triple(answer) for query, answer in chosen])
    found = defaultdict(list)
    for (query, answer), score in zip(chosen, scores, strict=True):
        triple, log_prob = query.triple(answer), round(math.log(chances[query, answer]), 4)
        found[query].append(
            Generated(*triple, log_prob, score, triple not in model.seen, answer not in model.seen)
        )
    for query, answers in found.items():
        answers.sort(key=lambda each: -votes[query][query.answer(each)] * each.score**_SCORE_POWER)
    return [found[query] for query in queries]


def _prompts(model: JointModel, query: Query, width: int) -> list[Prompt]:
    """A sharpened voice's unlikely answers would hardly count, so it is asked for fewer."""
    side = model.language.side(query.relation, of_tail=not query.wants_tail)
    voices = model.voices_by_relation[query.relation]
    fewer = math.ceil(width / 3) if len(voices) > 1 else width
    return [Prompt(query.phrase, side, voice, fewer if voice in _SHARPENED else width) for voice in voices]


def _is_echo(generated: Generated) -> bool:
    """Nothing is learned from "a guest can welcome a guest", or "a gas pump has a pump"."""
    head, relation, tail = generated.triple
    if relation in ("AtLocation", "HasA", "PartOf", "MadeOf"):
        return head.endswith(f" {tail}")
    if relation == "HasProperty":
        return restates(tail, head)
    about_thing = relation == "Causes" or describe(relation).head is Role.THING
    return about_thing and f" {head} " in f" {tail} "
