"""What the shipped model says: scores, generations and searches."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism import InputError, Truism
from truism.text.adjectives import opposites
from truism.text.redundancy import gist
from truism.text.relations import POSITIVE_TWIN, RELATIONS

seeded = settings(derandomize=True, deadline=None, max_examples=25)
NOUNS = ["dog", "kettle", "rose", "teacher", "ice cream", "river", "hammer", "library", "cheese", "play game"]


def score(engine, *triple):
    return engine.score(*triple).score


@pytest.mark.parametrize(
    ("head", "relation", "right", "wrong"),
    [
        ("ice", "HasProperty", "cold", "hot"),
        ("lava", "HasProperty", "hot", "cold"),
        ("cheetah", "HasProperty", "fast", "slow"),
        ("pillow", "HasProperty", "soft", "hard"),
        ("banana", "HasProperty", "yellow", "blue"),
        ("coal", "HasProperty", "black", "white"),
        ("penguin", "CapableOf", "swim", "fly"),
        ("horse", "CapableOf", "walk", "fly"),
        ("owl", "HasA", "feather", "fur"),
        ("pen", "UsedFor", "writing", "eating"),
    ],
)
def test_opposites_fall_on_their_sides(engine, head, relation, right, wrong):
    assert score(engine, head, relation, right) >= 0.5 > score(engine, head, relation, wrong)


@pytest.mark.parametrize(("kind", "general"), [("poodle", "dog"), ("rose", "flower"), ("hammer", "tool")])
def test_direction_matters(engine, kind, general):
    assert score(engine, kind, "IsA", general) >= 0.5 > score(engine, general, "IsA", kind)


def test_a_related_pair_needs_the_right_relation(engine):
    assert (
        score(engine, "doctor", "AtLocation", "hospital")
        >= 0.5
        > score(engine, "doctor", "MadeOf", "hospital")
    )


@seeded
@given(
    st.sampled_from(NOUNS), st.sampled_from(sorted(POSITIVE_TWIN)), st.sampled_from([*NOUNS, "cold", "fly"])
)
def test_a_denial_gets_what_its_claim_leaves(engine, head, denial, tail):
    claim = score(engine, head, POSITIVE_TWIN[denial], tail)
    assert score(engine, head, denial, tail) == pytest.approx(1 - claim, abs=1e-3)


def test_not_cold_is_not_cold(engine):
    assert (
        score(engine, "fire", "HasProperty", "not cold")
        >= 0.5
        > score(engine, "ice", "HasProperty", "not cold")
    )


def test_ordinary_english_scores_like_the_training_text(engine):
    typed = engine.score("The Children", "capable_of", "playing on the ice")
    assert typed == engine.score("child", "CapableOf", "play on ice")


@pytest.mark.parametrize("relation", ["HasProperty", "NotHasProperty"])
def test_gibberish_gets_no_confident_answer(engine, relation):
    scored = engine.score("xqzzvb", relation, "cold")
    assert (scored.known, scored.plausible, scored.score > 0.2) == (False, False, True)
    generated = engine.generate(head="xqzzvb", relation=relation)
    assert (generated.known, generated.results) == (False, [])


@seeded
@given(st.lists(st.tuples(*map(st.sampled_from, (NOUNS, sorted(RELATIONS), NOUNS))), max_size=8))
def test_a_batch_scores_as_its_triples_do(engine, triples):
    alone = [score(engine, *triple) for triple in triples]
    assert [each.score for each in engine.score_batch(triples)] == pytest.approx(alone, abs=2e-4)


@seeded
@given(st.text(max_size=30), st.sampled_from(sorted(RELATIONS)))
def test_any_text_is_answered_or_refused_by_name(engine, text, relation):
    try:
        assert 0 <= score(engine, text, relation, text) <= 1
        assert len(engine.generate(head=text, relation=relation, k=3).results) <= 3
    except InputError as error:
        assert error.field == "head"


@seeded
@given(
    st.sampled_from(NOUNS), st.sampled_from(["HasProperty", "UsedFor", "AtLocation", "IsA"]), st.booleans()
)
def test_generations_read_well(engine, phrase, relation, novel_only):
    found = engine.generate(
        head=phrase, relation=relation, k=15, min_score=0.6, novel_only=novel_only
    ).results
    tails = [each.tail for each in found]
    assert len({gist(phrase), *map(gist, tails)}) == len(tails) + 1
    assert not any(one in opposites(other) for one, other in combinations(tails, 2))
    for each in found:
        assert "<" not in each.tail
        assert each.novel_triple or not novel_only
        assert 0.6 <= each.score == pytest.approx(score(engine, each.head, relation, each.tail), abs=2e-4)


@pytest.mark.parametrize(
    ("head", "relation", "echo"),
    [
        ("guest", "CapableOf", "welcome guest"),
        ("poison", "HasProperty", "poisonous"),
        ("gas pump", "HasA", "pump"),
        ("rain", "Causes", "rain fall"),
    ],
)
def test_a_thing_is_not_said_again(engine, head, relation, echo):
    tails = [each.tail for each in engine.generate(head=head, relation=relation, k=30).results]
    assert tails
    assert echo not in tails


def test_generation_runs_both_ways_and_knows_what_is_new(engine):
    cold = engine.generate(head="ice", relation="HasProperty").results[0]
    assert (cold.tail, cold.novel_triple, cold.novel_phrase) == ("cold", False, False)
    assert "bird" in [each.head for each in engine.generate(tail="fly", relation="CapableOf").results]


def test_without_a_relation_those_that_suit_are_tried(engine):
    def relations(head):
        return {each.relation for each in engine.generate(head=head, k=24).results}

    assert {"UsedFor", "HasProperty"} <= relations("hammer") - {"HasPrerequisite"} == relations("hammer")
    assert "HasPrerequisite" in relations("bake a cake")


def test_search_finds_things_with_all_the_properties(engine):
    found = engine.search(["sweet", "cold"], is_a="food", limit=20).results
    assert "ice cream" in [each.noun for each in found]
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    claims = [("HasProperty", "sweet"), ("HasProperty", "cold"), ("IsA", "food")]
    assert all(engine.score(each.noun, *claim).plausible for each in found for claim in claims)


def test_threads_get_the_answers_that_one_does(engine, data_dir):
    fresh = Truism(data_dir=data_dir)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda noun: fresh.properties(noun).properties, NOUNS))
    alone = [engine.properties(noun).properties for noun in NOUNS]
    assert [[each.text for each in found] for found in together] == [
        [each.text for each in found] for found in alone
    ]
