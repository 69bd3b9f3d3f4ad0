import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism import InputError
from truism.text import adjectives
from truism.text.phrases import affirm, normalize
from truism.text.redundancy import Answers
from truism.text.relations import POSITIVE_TWIN, RELATIONS, Role, Triple, parse_relation

seeded = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Flowers", "flower"),
        (" FLOWER ", "flower"),
        ("a flower", "flower"),
        ("mice", "mouse"),
        ("knives", "knife"),
        ("ground_beef", "ground beef"),
        ("grass", "grass"),
        ("bus", "bus"),
        ("buses", "bus"),
        ("glasses", "glasses"),
        ("lead singer", "lead singer"),
        ("Ice Creams", "ice cream"),
        ("building", "building"),
        ("vitamin A", "vitamin a"),
        ("café", "cafe"),
        ("playing on the ice", "play on ice"),
    ],
)
def test_nouns_are_read_as_people_type_them(typed, read):
    assert normalize(typed) == read


@seeded
@given(st.text(max_size=40), st.sampled_from(Role))
def test_case_and_spacing_never_matter(text, role):
    assert normalize(f"  {text.casefold()}\t", role) == normalize(text, role)


@pytest.mark.parametrize("name", RELATIONS)
def test_every_usual_spelling_of_a_relation(name):
    snake = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)[1:]
    spellings = (name, name.upper(), f"/r/{name}", snake, snake.replace("_", " "))
    assert {parse_relation(each) for each in spellings} == {name}


def test_a_misspelt_relation_names_the_nearest():
    with pytest.raises(InputError, match=r"relation: .*HasProperty"):
        parse_relation("HasPropety")


@seeded
@given(st.sampled_from(sorted(POSITIVE_TWIN)), st.integers(0, 4))
def test_each_negation_turns_a_claim_round(relation, nots):
    claim, denied = affirm(Triple("fire", relation, "not " * nots + "cold"))
    assert (claim, denied) == (Triple("fire", POSITIVE_TWIN[relation], "cold"), nots % 2 == 0)


def test_no_adjective_is_both_like_and_opposed_to_another():
    words = adjectives.ADJECTIVES_FILE.read_text().replace(" <> ", ", ").replace("\n", ", ").split(", ")
    assert [word for word in words if adjectives.synonyms(word) & adjectives.opposites(word)] == []


def test_answers_hold_no_echo_repeat_or_contradiction():
    answers = Answers("play game")
    offered = ["playing games", "have fun", "having fun", "big", "large", "small", "gray", "grey", "very"]
    assert list(filter(answers.admit, offered)) == ["have fun", "big", "gray"]
    assert answers.admit("small", may_contradict=True)
