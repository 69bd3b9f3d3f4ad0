"""The Markov chain, real tuples, and learning patterns."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism.index import Index
from truism.index.patterns import Pattern, Seeds, Shape, read_patterns
from truism.mining.chain import NO_RELATION, OUTCOMES, Chain, Parameters
from truism.mining.graph import draw
from truism.mining.miner import Miner
from truism.mining.relations import DENIAL, MINED

weights = st.floats(0.01, 1000)
seeds = st.tuples(st.lists(st.sampled_from([*MINED]), min_size=1, max_size=3, unique=True), weights)
graphs = st.lists(st.tuples(weights, st.lists(seeds, min_size=1, max_size=4)), min_size=1, max_size=5)
parameters = st.builds(
    Parameters, st.floats(0, 1.5), st.floats(0, 4), st.floats(0.01, 2), st.floats(0.05, 0.9)
)


def stationary(steps, alpha):
    """Power iteration. The walk restarts at the tuple with probability alpha, and always from a relation."""
    nodes = list(dict.fromkeys(["tuple", *steps, *(target for each in steps.values() for target in each)]))
    matrix = np.array([[steps.get(source, {}).get(target, 0) for target in nodes] for source in nodes])
    matrix *= 1 - alpha
    matrix[:, 0] += 1 - matrix.sum(axis=1)
    mass = np.full(len(nodes), 1 / len(nodes))
    for _ in range(1000):
        mass = mass @ matrix
    return dict(zip(nodes, mass, strict=True))


def paper_steps(graph, k1, k2, epsilon):
    """The paper's graph, spelt out a node at a time."""
    edges = {"tuple": {p: count for p, (count, _) in enumerate(graph)}}
    for p, (_, own) in enumerate(graph):
        edges[p] = {(p, s): confidence for s, (_, confidence) in enumerate(own)}
        edges |= {
            (p, s): dict.fromkeys(relations, 1 / len(relations)) for s, (relations, _) in enumerate(own)
        }
    for out in edges.values():
        out[NO_RELATION] = epsilon * np.mean([*out.values()]) ** k1 / len(out) ** k2
    return {node: {target: out[target] / sum(out.values()) for target in out} for node, out in edges.items()}


def as_pattern(number, own):
    groups = defaultdict(list)
    for relations, confidence in own:
        groups[tuple(sorted(relations))].append(confidence)
    grouped = [
        Seeds([*key], len(each), sum(each), [("head", str(number), each[0])]) for key, each in groups.items()
    ]
    return Pattern(Shape(f"X {number} Y", "JJ"), {}, grouped)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(graphs, parameters)
def test_the_closed_form_equals_power_iteration(graph, parameters):
    mass = stationary(paper_steps(graph, *parameters[:3]), parameters.alpha)
    expected = np.array([mass.get(outcome, 0) for outcome in OUTCOMES])
    patterns = [as_pattern(number, own) for number, (_, own) in enumerate(graph)]
    counts, chain = [count for count, _ in graph], Chain(patterns, parameters)
    assert chain.confidences(np.array([counts]))[0] == pytest.approx(expected / expected.sum(), abs=1e-8)

    nodes, _ = draw(chain, "a tuple", list(zip(patterns, counts, strict=True)))
    drawn = {node.id: node.mass for node in nodes}
    assert [drawn.get(outcome, 0) for outcome in OUTCOMES] == pytest.approx(expected, abs=1e-8)


@pytest.fixture(scope="module")
def miner(data_dir):
    return Miner(Index.open(None, data_dir))


@pytest.mark.parametrize(
    "fact",
    [
        "flower HasProperty fragrant",
        "ice HasProperty cold",
        "snow HasProperty white",
        "honey HasProperty sweet",
        "ice_cream HasProperty frozen",
        "bird HasA feather",
        "bird CapableOf fly",
        "dog IsA animal",
        "fish AtLocation lake",
        "coin MadeOf gold",
        "knife UsedFor carve",
    ],
)
def test_good_tuples_are_accepted(miner, fact):
    noun, relation, filler = (word.replace("_", " ") for word in fact.split())
    explained = miner.explain(noun, relation, filler)
    assert (explained.accepted, explained.verdict) == (True, relation)
    assert sum(node.mass for node in explained.nodes) == pytest.approx(1)


@pytest.mark.parametrize(
    "fact",
    [
        "ice HasProperty warm",
        "snow HasProperty possible",
        "flower HasProperty different",
        "bird HasA extinction",
        "bird IsA feather",
        "ice NotHasProperty cold",
    ],
)
def test_noise_is_extracted_and_rejected(miner, fact):
    noun, relation, filler = fact.split()
    tuples = miner.tuples(noun, relation)
    assert tuples.by_pattern[row := tuples.texts.index(filler)].any()
    assert not tuples.accepted()[row]


def test_a_real_graph_is_stationary(miner):
    explained, steps = miner.explain("flower", "HasProperty", "fragrant"), defaultdict(dict)
    for edge in explained.edges:
        steps[edge.source][edge.target] = edge.weight
    assert [sum(each.values()) for each in steps.values()] == pytest.approx([1] * len(steps))
    assert {node.id: node.mass for node in explained.nodes} == pytest.approx(
        stationary(steps, Parameters().alpha)
    )
    assert {"wikipedia", "google-ngrams"} <= {each.source for each in explained.evidence}


def test_associations_are_those_of_the_whole_tuples(miner):
    for noun, relation in (("water", "HasProperty"), ("kettle", "HasProperty"), ("dog", "CapableOf")):
        tuples = miner.tuples(noun, relation)
        [found] = miner.associations([noun], relation, [*tuples.texts[::3], "xqzv"])
        assert found.pair.any() and not found.pair[-1].any() and not found.filler[-1].any()
        assert (found.pair[:-1] == tuples.matched.pair[::3]).all()
        assert (found.filler[:-1] == tuples.matched.filler[::3]).all()
        assert (found.noun == tuples.matched.noun).all()


def test_pmi_prefers_the_particular_to_the_common(miner):
    tuples = miner.tuples("ice")
    pmi = dict(zip(tuples.texts, tuples.pmi, strict=True))
    assert 1 >= pmi["slippery"] > pmi["large"] >= 0


@pytest.mark.parametrize("relation", MINED)
def test_an_unseen_noun_has_no_tuples(miner, relation):
    assert miner.tuples("qzxv", relation).texts == []
    explained = miner.explain("qzxv", relation, "cold")
    assert (explained.markov, explained.verdict, explained.accepted) == (None, NO_RELATION, False)


def test_the_shipped_table_has_both_word_orders(miner):
    assert miner.index.patterns == read_patterns()
    for relation in MINED:
        shapes = [pattern.shape for pattern in read_patterns() if relation in pattern.reliability]
        orders = {shape.text.index("X") < shape.text.index("Y") for shape in shapes}
        assert orders == ({True} if relation == DENIAL else {True, False})
        assert {shape.negated for shape in shapes} == {relation == DENIAL}


def test_patterns_are_learned_from_a_users_corpus_and_seeds(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nouns, adjectives = (
        ["lemon", "pepper", "pillow", "candle", "kettle"],
        ["sour", "spicy", "soft", "waxy", "hot"],
    )
    rows, lines = ["relation,head,tail"], []
    for noun, adjective in zip(nouns, adjectives, strict=True):
        rows += [f"HasProperty,{noun},{adjective}", f"NotHasProperty,{noun},purple", f"IsA,{noun},item"]
        lines += [
            f"{noun} is {adjective}",
            f"{adjective} {noun}",
            f"{noun} is not purple",
            f"items like {noun}s",
        ]
    (tmp_path / "seeds.csv").write_text("\n".join(rows))
    (tmp_path / "corpus.txt").write_text("\n".join(f"The {line}." for line in lines))
    (tmp_path / "new.txt").write_text("The pebble is smooth. A smooth pebble. The pebble is not sticky.")

    learn = "patterns", "learn", "--seeds", "seeds.csv", "--out", "patterns.jsonl", "--text"
    assert "Too few seeds" in cli(*learn, "new.txt").stderr
    assert cli(*learn, "corpus.txt").returncode == 0
    assert {each.shape.text: [*each.reliability] for each in read_patterns(tmp_path / "patterns.jsonl")} == {
        "X is Y": ["HasProperty"],
        "Y X": ["HasProperty"],
        "X is not Y": [DENIAL],
        "Y like X": ["IsA"],
    }
    cli(
        "index",
        "build",
        "text",
        "new.txt",
        "--index",
        "index",
        "--patterns",
        "patterns.jsonl",
        "--workers",
        1,
    )
    tuples = Miner(Index(tmp_path / "index")).tuples("pebble")
    assert dict(zip(tuples.texts, tuples.support, strict=True)) == {"smooth": 2, "sticky": 0}
