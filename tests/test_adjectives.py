import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism.text.adjectives import (
    ADJECTIVES_FILE,
    FACETS,
    describes_nothing,
    facet,
    opposites,
    plainest,
    synonyms,
)

LINES = [line for line in ADJECTIVES_FILE.read_text().splitlines() if line and not line.startswith("#")]
WORDS = sorted({word for line in LINES if line[0] != "[" for word in re.split(", | <> ", line)})


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("grey", "color"),
        ("light", "weight"),
        ("hard", "texture"),
        ("sweet", "taste"),
        ("short", "size"),
        ("dark", "light"),
        ("first", "other"),
        ("zxqv", "other"),
    ],
)
def test_facet_is_that_of_the_commonest_sense(word, expected):
    assert facet(word) == expected


def test_synonyms_share_their_plainest_word():
    assert {"big", "large", "huge"} <= synonyms("enormous")
    assert [plainest(word) for word in ("enormous", "grey", "delicious")] == ["big", "gray", "tasty"]


@pytest.mark.parametrize(
    "words", ["furry soft fluffy", "tall long big", "sweet tasty", "round oval", "hot warm", "thin narrow"]
)
def test_what_people_list_apart_stays_apart(words):
    for word in words.split():
        assert synonyms(word) & set(words.split()) == {word}


def test_opposites_cover_every_sense():
    assert {"long", "tall"} <= opposites("short")
    assert {"heavy", "dark"} <= opposites("light")
    assert "dark" not in opposites("lightweight")


def test_empty_adjectives_are_not_synonyms_of_each_other():
    assert all(map(describes_nothing, ["other", "first", "many", "french"]))
    assert not any(map(describes_nothing, ["red", "common", "zxqv"]))
    assert synonyms("other") == {"other"}


def test_the_file_is_well_formed():
    assert {line.strip("[]") for line in LINES if line[0] == "["} == {*FACETS, "empty"} - {"other"}
    assert all(re.fullmatch("[a-z]+(-[a-z]+)*", word) for word in WORDS)
    assert not [word for word in WORDS if synonyms(word) & opposites(word)]


@settings(derandomize=True, max_examples=300)
@given(st.sampled_from(WORDS) | st.text())
def test_synonymy_and_opposition_are_mutual(word):
    assert {word, plainest(word)} <= synonyms(word)
    assert all(word in synonyms(other) for other in synonyms(word))
    assert all(word in opposites(other) for other in opposites(word))
    assert facet(word) in FACETS
