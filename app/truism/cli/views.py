"""The columns of each kind of answer."""

from truism import results
from truism.cli.output import View

PROPERTIES = View[results.Properties](
    ("property", "weight", "score", "facet", "support", "count", "sources"),
    lambda answer: (
        (p.text, p.weight, p.score, p.facet, p.support, p.count, " ".join(p.sources))
        for p in answer.properties
    ),
    lambda answer: f"{answer.noun} {answer.relation}",
)
SCORE = View[results.Score](
    ("score", "plausible"),
    lambda answer: [(answer.score, answer.plausible)],
    lambda answer: f"{answer.head} {answer.relation} {answer.tail}",
)
GENERATIONS = View[results.Generations](
    ("head", "relation", "tail", "score", "log_prob", "novel_triple"),
    lambda answer: (
        (g.head, g.relation, g.tail, g.score, g.log_prob, g.novel_triple) for g in answer.results
    ),
    lambda answer: answer.phrase,
)
MATCHES = View[results.Matches](
    ("noun", "score"),
    lambda answer: ((match.noun, match.score) for match in answer.results),
    lambda answer: " + ".join(filter(None, [*answer.properties, answer.is_a])),
)
LOOKUP = View[results.Lookup](
    ("text", "count", "sources"),
    lambda answer: (
        (filler.text, filler.count, ", ".join(f"{name} {count}" for name, count in filler.sources.items()))
        for filler in answer.results
    ),
    lambda answer: f"{answer.pattern} ({len(answer.results)} of {answer.total})",
)
EXPLANATION = View[results.Explanation](
    ("pattern", "source", "count", "example"),
    lambda answer: [
        *((each.pattern, each.source, each.count, None) for each in answer.evidence),
        *((each.pattern, each.source, None, f"{each.sentence} ({each.title})") for each in answer.examples),
    ],
    lambda answer: f"{answer.noun} {answer.relation} {answer.text}: the chain's verdict is {answer.verdict}",
)
RELATIONS = View[dict[str, list[results.RelationInfo]]](
    ("relation", "reading", "mined"),
    lambda answer: ((each.name, each.reading, each.mined) for each in answer["results"]),
    lambda answer: f"{len(answer['results'])} relations",
)
EVALUATION = View[results.Evaluation](
    ("figure", "value"),
    lambda answer: [
        ("accuracy", "{:.4f} (95% interval {:.4f} to {:.4f})".format(answer.accuracy, *answer.interval)),
        ("AUC", "needs true and false triples" if answer.auc is None else str(answer.auc)),
        ("false triples accepted", _percent(answer.false_accepted)),
        ("true triples rejected", _percent(answer.true_rejected)),
    ],
    lambda answer: f"{answer.triples:,} triples, at the threshold {answer.threshold}",
)


def _percent(share: float | None) -> str:
    return "none in the file" if share is None else f"{share:.1%}"
