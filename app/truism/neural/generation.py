"""Complete a triple: the decoder proposes, and both heads rank."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice

from truism.neural.model import JointModel, Prompt
from truism.neural.network import HEAD_SIDE, TAIL_SIDE
from truism.results import Generated
from truism.text.phrases import normalize
from truism.text.redundancy import Answers
from truism.text.relations import POSITIVE_TWIN, RELATIONS, Triple

_SCORE_POWER = 3  # of the completion head's probability, beside the decoder's
# Our lists name only a noun's main facts, so that voice counts for much where it is sure, and else for little.
_SHARPENED = {"lists": (6, 2)}
_SUITED_SHARE = 0.03
_FEW = 3
_DANGLING = frozenset(
    {"and", "or", "of", "to", "for", "with", "from", "at", "by", "than", "that", "your", "very"}
)


def generate(
    model: JointModel,
    phrase: str,
    relation: str | None,
    k: int,
    wanted: Callable[[Generated], bool],
    *,
    wants_tail: bool,
) -> list[Generated]:
    """The best `k` that are wanted. With no relation, those that suit the phrase share `k` between them."""
    any_relation = relation is None

    def best(relation: str, count: int) -> list[Generated]:
        answers = Answers(phrase)
        roles = RELATIONS[relation]
        given = normalize(phrase, roles.head if wants_tail else roles.tail) if any_relation else phrase
        proposals = _proposals(model, given, relation, 15 + count, wants_tail)
        kept = (
            each
            for each in proposals
            if wanted(each) and answers.admit(each.tail if wants_tail else each.head)
        )
        return list(islice(kept, count))

    if relation:
        return best(relation, k)
    lists = [best(name, _FEW) for name in _suited_relations(model, phrase, wants_tail)[:k]]
    chosen = [found[place] for place in range(_FEW) for found in lists if place < len(found)][:k]
    return [each for found in lists for each in found if each in chosen]


def _proposals(
    model: JointModel, phrase: str, relation: str, width: int, wants_tail: bool
) -> Iterator[Generated]:
    """At most `width` from each voice, best first. `log_prob` is that of the voices' even mixture."""
    side = (HEAD_SIDE if wants_tail else TAIL_SIDE)[relation]
    prompts = [Prompt(side, voice) for voice in model.voices_by_relation[relation]]
    chances: dict[str, float] = defaultdict(float)
    votes: dict[str, float] = defaultdict(float)
    proposed = model.propose(phrase, prompts, width) if prompts else []
    for prompt, phrases in zip(prompts, proposed, strict=True):
        scale, power = _SHARPENED.get(prompt.voice, (1, 1))
        for answer, log_prob in phrases.items():
            if answer.split()[-1] not in _DANGLING:
                chances[answer] += math.exp(log_prob) / len(prompts)
                votes[answer] += scale * math.exp(power * log_prob)
    triples = [
        Triple(phrase, relation, each) if wants_tail else Triple(each, relation, phrase) for each in chances
    ]
    scored = zip(chances, triples, model.score(triples), strict=True)
    for answer, triple, score in sorted(scored, key=lambda each: -votes[each[0]] * each[2] ** _SCORE_POWER):
        log_prob = math.log(chances[answer])
        yield Generated(
            *triple, round(log_prob, 4), score, triple not in model.seen, answer not in model.seen
        )


def _suited_relations(model: JointModel, phrase: str, wants_tail: bool) -> list[str]:
    """The positive relations under which things are said of such a phrase, likeliest first."""
    by_side = model.suited_sides(phrase)
    sides = HEAD_SIDE if wants_tail else TAIL_SIDE
    shares = {name: by_side[side] for name, side in sides.items() if name not in POSITIVE_TWIN}
    needed = _SUITED_SHARE * sum(shares.values())
    return sorted((name for name in shares if shares[name] >= needed), key=lambda name: -shares[name])
