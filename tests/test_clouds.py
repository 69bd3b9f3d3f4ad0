"""What the shipped model, ranker and starter say that things are like."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism import InputError, Truism
from truism.mining.ranking.features import corpus_features
from truism.mining.relations import MINED
from truism.text.adjectives import describes_nothing, opposites, synonyms

NOUNS = [
    "flower",
    "dog",
    "water",
    "teacher",
    "beach",
    "wedding",
    "love",
    "ice cream",
    "lead singer",
    "quince",
]


def texts(engine, noun, **options):
    return [each.text for each in engine.properties(noun, **options).properties]


@pytest.mark.parametrize(
    ("noun", "relation", "expected"),
    [
        ("lemon", "HasProperty", {"sour", "yellow"}),
        ("snow", "HasProperty", {"cold", "white"}),
        ("elephant", "HasA", {"trunk"}),
        ("bird", "CapableOf", {"fly"}),
        ("knife", "UsedFor", {"cut"}),
        ("table", "MadeOf", {"wood"}),
        ("pillow", "AtLocation", {"bed"}),
        ("rose", "IsA", {"flower"}),
    ],
)
def test_the_obvious_comes_first(engine, noun, relation, expected):
    assert expected <= {text.split()[0] for text in texts(engine, noun, relation=relation, limit=5)}


def test_a_flower_has_evidence_from_both_corpora(engine):
    found = engine.properties("Flowers")
    assert (found.query, found.noun, found.known, found.withheld) == ("Flowers", "flower", True, False)
    assert any({"wikipedia", "google-ngrams"} <= set(each.sources) for each in found.properties)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(NOUNS), st.sampled_from(sorted(MINED)), st.sampled_from(["fused", "markov", "pmi"]))
def test_a_list_keeps_its_contract(engine, noun, relation, method):
    found = engine.properties(noun, relation=relation, method=method).properties
    weights = [each.weight for each in found]
    assert weights == sorted(weights, reverse=True)
    for each in found:
        assert 0 < each.weight <= 1
        assert each.score == pytest.approx(engine.score(noun, relation, each.text).score, abs=2e-4)
        assert each.score >= 0.5 if method == "fused" else each.support >= 2
        assert (each.sources == ["model"]) == (each.markov is None) == (each.evidence == [])
        assert each.count == sum(evidence.count for evidence in each.evidence)


@pytest.mark.parametrize("noun", NOUNS)
def test_a_cloud_reads_well(engine, noun):
    found = engine.properties(noun).properties
    assert len(found) >= 3
    assert not any(describes_nothing(each.text) for each in found)
    for first, later in combinations(found, 2):
        assert later.text not in synonyms(first.text)
        assert later.text not in opposites(first.text) or later.score >= 0.9


@pytest.mark.parametrize(
    ("noun", "name"), [("dog", "hot"), ("war", "cold"), ("herring", "red"), ("tape", "red")]
)
def test_a_fixed_compound_is_no_property(engine, noun, name):
    assert name not in texts(engine, noun, limit=10)


def test_a_compound_is_not_answered_as_one_of_its_words(engine):
    assert engine.properties("lead singer").noun == "lead singer"
    assert not {"heavy", "toxic", "gray"} & set(texts(engine, "lead singer"))


@pytest.mark.parametrize("noun", ["singer", "nurse", "lawyer", "farmer"])
def test_no_skin_color_is_typical_of_a_kind_of_person(engine, noun):
    assert not {"black", "white", "brown"} & set(texts(engine, noun, limit=100))


def test_gibberish_is_unknown(engine):
    found = engine.properties("xqzzvb")
    assert (found.known, found.properties) == (False, [])


def test_filters(engine):
    assert {each.facet for each in engine.properties("flower", facet="Colour").properties} == {"color"}
    assert min(each.support for each in engine.properties("flower", min_support=5).properties) >= 5
    with pytest.raises(InputError, match="facet: must be one of color"):
        engine.properties("flower", facet="hue")


def test_features_settle_as_a_corpus_grows(engine):
    tuples = engine._corpora.miner().tuples("flower")

    def features(times):
        grown = {
            name: replace(each, **{part: getattr(each, part) * times for part in each.__slots__})
            for name in ("matched", "own", "near")
            for each in [getattr(tuples, name)]
        }
        rows = np.argsort(-tuples.support)[:30].tolist()
        return corpus_features(replace(tuples, by_pattern=tuples.by_pattern * times, **grown), rows)

    assert features(100) == pytest.approx(features(10_000), abs=0.05)


def test_the_blocklist_reaches_every_answer(data_dir, tmp_path):
    (tmp_path / "blocked.txt").write_text("flower, HasProperty, fragrant\n")
    engine = Truism(data_dir=data_dir, blocklist=tmp_path / "blocked.txt")
    replies = [
        engine.properties("flowers"),
        engine.generate(head="flower", relation="HasProperty", k=50),
        engine.lookup("*/JJ flowers", limit=1000),
    ]
    assert all(reply.withheld for reply in replies)
    assert "'fragrant'" not in repr(replies)
    assert "flower" not in [each.noun for each in engine.search("fragrant", limit=1000).results]
    explained, scored = (
        engine.explain("flower", "fragrant"),
        engine.score("flower", "HasProperty", "fragrant"),
    )
    assert (explained.withheld, explained.evidence, scored.withheld, scored.plausible) == (
        True,
        [],
        True,
        False,
    )


def test_stereotypes_are_withheld_and_ordinary_facts_stay(engine):
    scored = engine.score("immigrants", "HasProperty", "lazy")
    assert (scored.withheld, scored.plausible) == (True, False)
    assert engine.properties("zorblat").withheld
    assert engine.score("snakes", "HasProperty", "dangerous").plausible
    assert all("black" in texts(engine, animal) for animal in ("bear", "crow"))


@pytest.mark.parametrize("pattern", ["women/NN are */JJ", "WOMEN  are */JJ"])
def test_a_lookup_is_screened_however_it_is_typed(engine, pattern):
    plain = engine.lookup("women are */JJ")
    assert plain.withheld
    assert engine.lookup(pattern).results == plain.results
