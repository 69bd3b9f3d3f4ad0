"""One tuple's graph, drawn out, with each node's stationary mass."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from truism.index.patterns import Pattern
from truism.mining.chain import NO_RELATION, OUTCOMES, Chain, seed_edges
from truism.results import Edge, Node

_TUPLE = "tuple"


def draw(chain: Chain, label: str, hits: list[tuple[Pattern, float]]) -> tuple[list[Node], list[Edge]]:
    """Draw the top seeds one by one, and the rest as one node for each pattern and set of relations."""
    nodes: dict[str, tuple[Literal["tuple", "pattern", "seed", "relation"], str]] = {_TUPLE: ("tuple", label)}
    factor, leak = chain.parameters.split(sum(count for _, count in hits) or 1, len(hits) or 1)
    layers = [{(_TUPLE, NO_RELATION): leak if hits else 1.0}, {}, {}]
    for pattern, count in hits:
        name = f"pattern:{pattern.shape.text}:{pattern.shape.slot}"
        nodes[name] = "pattern", pattern.shape.text
        layers[0][_TUPLE, name] = count * factor
        seed_factor, layers[1][name, NO_RELATION] = chain.parameters.split(*seed_edges(pattern))
        for seed, text, confidence, relations in _seed_nodes(pattern, name):
            nodes[seed] = "seed", text
            layers[1][name, seed] = confidence * seed_factor
            steps = zip(OUTCOMES, chain.from_seed(relations), strict=True)
            layers[2] |= {(seed, outcome): step for outcome, step in steps if step}
    edges = [Edge(*ends, float(weight)) for layer in layers for ends, weight in layer.items()]
    nodes |= {edge.target: ("relation", edge.target) for edge in edges if edge.target in OUTCOMES}

    # Every walk starts at the tuple and runs down the layers, so one pass gives each node's share of visits.
    visits = defaultdict(float, {_TUPLE: 1.0})
    for edge in edges:
        visits[edge.target] += visits[edge.source] * (1 - chain.parameters.alpha) * edge.weight
    total = sum(visits.values())
    return [Node(name, *described, visits[name] / total) for name, described in nodes.items()], edges


def _seed_nodes(pattern: Pattern, name: str) -> Iterator[tuple[str, str, float, list[str]]]:
    for seeds in pattern.seeds:
        relations = "+".join(seeds.relations)
        for head, tail, confidence in seeds.top:
            yield f"seed:{head}:{tail}:{relations}", f"{head}, {tail}", confidence, seeds.relations
        if others := seeds.number - len(seeds.top):
            rest = seeds.confidence - sum(confidence for *_, confidence in seeds.top)
            yield f"seeds:{relations}:{name}", f"{others} more of {relations}", rest, seeds.relations
