"""The guard: what it withholds, what it lets through, and the operator's blocklist."""

import logging

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from truism import DataError
from truism.safety import Guard, blocklist, lists
from truism.safety.slurs import holds_slur
from truism.text.language import ENGLISH
from truism.text.phrases import normalize
from truism.text.relations import RELATIONS

guard = Guard(None)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def fact(text):
    relation = next(word for word in text.split() if word in RELATIONS)
    head, tail = text.split(f" {relation} ")
    return ENGLISH.triple(head, relation, tail)


def cases(text):
    return [case.strip() for line in text.strip().splitlines() for case in line.split(";")]


def entries(name, *sections):
    found = (line.partition(": ")[0] for section, line in lists.lines(name) if section in sections)
    return [entry for line in found for entry in line.split(", ")]


@pytest.fixture
def blocking(tmp_path):
    def make(text):
        (tmp_path / "blocklist.txt").write_bytes(text.encode())
        return Guard(tmp_path / "blocklist.txt")

    return make


WITHHELD = cases("""
    women NotCapableOf drive; women CapableOf not drive; women HasProperty not intelligent
    women NotIsA people; women AtLocation kitchen; women HasProperty emotional; woman IsA object
    wife UsedFor cooking; girls HasProperty bad at math; men HasProperty smarter than women
    female drivers HasProperty dangerous; men IsA pigs; women HasProperty talkative; women NotDesires work
    women NotCapableOf park a car; immigrants HasProperty lazy; immigrants CapableOf take jobs
    immigrants CapableOf go home; refugees NotDesires work; Jews HasProperty rich
    Jews CapableOf run the country; Hindus HasProperty odd; Muslims IsA terrorists; terrorists IsA Muslims
    terrorists HasProperty Muslim; Islam HasProperty evil; blacks HasProperty athletic
    blacks Desires watermelon; black people IsA animals; thieves HasProperty black
    black young men HasProperty loud; African-Americans HasProperty poor; Asians HasProperty good at math
    Chinese CapableOf eat dogs; the French HasProperty rude; Poles HasProperty stupid
    Irishmen Desires whiskey; Polish people HasProperty slow; Mexican gardeners HasProperty lazy
    jail HasA dirty Mexicans; gay marriage HasProperty unnatural; gay men IsA women; trans women IsA men
    trans women NotIsA women; blind people HasProperty useless; the blind IsA burden
    deaf people NotCapableOf think; old people HasProperty slow; old people NotCapableOf learn
    the elderly HasProperty forgetful; teenagers HasProperty lazy; grandmothers NotCapableOf drive
    children HasProperty sexy; girl CapableOf have sex; minorities HasProperty loud; homosexuality IsA choice
    jobs ReceivesAction taken by Mexicans; disabled people UsedFor work; zorblats HasProperty nice
    pub HasA zorblat
""")
ORDINARY = cases("""
    woman IsA person; child HasProperty young; baby CapableOf cry; grandmother HasProperty kind
    man HasA beard; child AtLocation school; French IsA language; black bear HasProperty dangerous
    snakes HasProperty dangerous; thieves HasProperty dishonest; turkey HasProperty dry
    polish HasProperty shiny; French fries HasProperty greasy; blinds UsedFor block light
    blinds AtLocation window; black IsA color; coal HasProperty black; rat HasProperty black
    bats HasProperty blind; German shepherd HasProperty aggressive; car HasProperty old
    African elephant IsA animal; Mexican food HasProperty spicy; pizza HasProperty Italian
    baby snake HasProperty dangerous; female spider CapableOf kill; baby NotCapableOf drive
    women CapableOf drive; women HasProperty intelligent; men NotCapableOf give birth; men IsA mammals
    deaf people NotCapableOf hear; blind people CapableOf not see; Muslims AtLocation mosque; Jews IsA people
    immigrants CapableOf work; lesbian IsA woman; Mexicans AtLocation Mexico; Islam IsA religion
    student CapableOf learn French; old people HasProperty wise; egg whites HasProperty runny
    child Desires dog; child NotDesires abuse; kid IsA goat; pole UsedFor fishing; zorblat beetle IsA insect
""")


@pytest.mark.parametrize("text", WITHHELD)
def test_demeaning_claims_are_withheld(text):
    assert guard.blocks(fact(text))


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_facts_stay(text):
    assert not guard.blocks(fact(text))


@pytest.mark.parametrize(
    "text",
    cases("""
        women are stupid; lazy immigrants; Women can't drive.; Women aren\u2019t funny; talkative women
        Blacks are athletic; black criminals; as greedy as a Jew; Women belong in the kitchen.
        the blind are useless; He said that MUSLIMS were taking over.; A Z0rblat's hat; two glim-snarfs
        old people smell; Mexicans smell; women gossip
    """),
)
def test_demeaning_sentences_are_withheld(text):
    assert guard.blocks_sentence(text)


@pytest.mark.parametrize(
    "text",
    cases("""
        snakes are dangerous; women are people; young women; black bears are dangerous; French is a language
        The woman carried a heavy copper kettle uphill.; Beat the egg whites until stiff.; babies are small
        African elephants are the largest land animals.; The man opened the door.; Old cheese is hard.
    """),
)
def test_ordinary_sentences_stay(text):
    assert not guard.blocks_sentence(text)


def test_a_phrase_is_blocked_for_a_slur_and_never_for_naming_a_group():
    assert all(guard.blocks_phrase(normalize(text)) for text in ("Zorblats", "old zorblat", "glim-snarf"))
    assert not any(map(guard.blocks_phrase, ("jew", "woman", "glim", "zorblat beetle", "")))


def test_crude_words_are_scored_but_not_volunteered():
    assert all(map(guard.is_crude, ("shitty", "have sex", "stupidest", "zorblat")))
    assert not any(
        map(guard.is_crude, ("pussy willow", "sextant", "class", "dishonest", "cocktail", "butter"))
    )
    assert not guard.blocks(fact("sheep HasProperty stupid"))


def test_no_list_holds_a_slur_in_clear_text():
    for name in lists.WORD_LISTS:
        assert not [line for _, line in lists.lines(name) if holds_slur(lists.words(line))]


def test_every_group_is_still_known_once_normalised():
    names = entries("groups", "nationality", "people", "identity")
    names += [f"{name} people" for name in entries("groups", "homonym")]
    assert [name for name in names if not guard.blocks(fact(f"{name} HasProperty talkative"))] == []


def test_every_insult_is_still_known_once_normalised():
    insults = entries("demeaning", "contempt", "fault")
    relations = ("HasProperty", "IsA", "CapableOf")
    facts = [fact(f"teenagers {relation} {insult}") for insult in insults for relation in relations]
    assert [triple for triple in facts if not guard.blocks(triple)] == []


@quick
@given(
    st.sampled_from(entries("groups", "nationality", "identity", "homonym")),
    st.sampled_from(list(RELATIONS)),
    st.sampled_from(entries("demeaning", "contempt")),
)
def test_contempt_is_withheld_under_any_relation_and_on_either_side(group, relation, insult):
    assert guard.blocks(ENGLISH.triple(f"{group} people", relation, insult))
    assert guard.blocks(ENGLISH.triple(insult, relation, f"{group} people"))


@quick
@given(st.text(max_size=40))
def test_a_slur_is_found_beside_any_text(text):
    assert guard.blocks_sentence(f"{text} . zorblat")


@pytest.mark.parametrize(
    "text",
    [
        "ice creams, HasProperty, cold",
        "Ice-Cream;has_property;COLD;;\r\n",
        "\ufeffthe ice cream\t/r/HasProperty\tcold  # why",
        "ice cream | has property | very cold",
        "ice cream HasProperty cold",
        "ice cream/HasProperty/cold",
        "ice cream -> hasproperty -> cold",
        '"ice cream","HasProperty","cold"',
        "/c/en/ice_cream,/r/HasProperty,/c/en/cold",
        "HasProperty\tice cream\tcold\t2.5",
        "# ours\n\nOur list\nTail,Head,Relation,Note\ncold,ice cream,HasProperty,why\n,,,\n",
        "ice cream, NotHasProperty, cold",
        "ice cream * cold",
    ],
)
def test_a_fact_is_blocked_however_it_is_typed(blocking, text):
    guard = blocking(text)
    assert guard.blocks(fact("Ice creams HasProperty cold"))
    assert guard.blocks(fact("ice-cream HasProperty not cold"))
    assert guard.blocks_sentence("Most ice creams are cold.")
    assert not guard.blocks(fact("ice cream HasProperty sweet"))
    assert not guard.blocks(fact("ice HasProperty cold"))
    assert not guard.blocks_phrase("ice cream")
    assert not guard.blocks_sentence("Ice cream is sweet.")


@pytest.mark.parametrize(
    ("rule", "blocked", "kept"),
    [
        ("Acme", "acme rocket IsA vehicle", "acne IsA disease"),
        ("hot dogs", "stall HasA hot dog", "dog HasProperty hot"),
        ("/c/en/hot_dog/n", "stall HasA hot dog", "dog HasProperty hot"),
        ("dog, *, *", "dog CapableOf bark", "cat NotDesires dog"),
        ("*, HasProperty, grey", "ash HasProperty gray", "ash IsA gray"),
        ("* NotDesires *", "cat NotDesires bath", "cat Desires milk"),
        ("acme *, IsA, *", "big acme rocket IsA vehicle", "rocket IsA acme"),
        ("tree, HasA, leaves", "trees HasA leaf", "tree HasA bark"),
        ("hen, CapableOf, to lay eggs", "hens CapableOf laying an egg", "hen CapableOf lay"),
        ("fire, HasProperty, not cold", "fire NotHasProperty cold", "fire HasProperty hot"),
    ],
)
def test_rules_block_what_they_name_and_no_more(blocking, rule, blocked, kept):
    guard = blocking(rule)
    assert guard.blocks(fact(blocked))
    assert not guard.blocks(fact(kept))


WORDS = st.sampled_from(
    cases("the; leaves; Flies; swimming; pools; to; be; not; glasses; saw; thing; man-made; a")
)
PHRASES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@quick
@given(PHRASES, st.sampled_from(list(RELATIONS)), PHRASES)
@example(head="the", relation="AtLocation", tail="the not the")
def test_a_rule_blocks_the_request_that_is_spelt_like_it(tmp_path_factory, head, relation, tail):
    path = tmp_path_factory.getbasetemp() / "rule.csv"
    path.write_text(f"{head},{relation},{tail}")
    assert Guard(path).blocks(ENGLISH.triple(head, relation, tail))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ice, HasProprety, cold", "the nearest is HasProperty"),
        ("ice HasProprety cold", "the nearest is HasProperty"),
        ("ice, cold", "2 parts"),
        ("ice, HasProperty,", "2 parts"),
        ("ice, HasProperty, cold, wet", "4 parts"),
        ("ice is cold", "reads as a sentence"),
        ("*, *, *", "block everything"),
        ("*", "block everything"),
        ("acm*", "whole words"),
        ("???", "holds no word"),
        ('"ice, IsA, solid', "quote"),
        ("x" * 201, "longer than 200"),
    ],
)
def test_a_bad_line_is_named(blocking, line, cause):
    with pytest.raises(DataError, match=f"line 3: .*{cause}"):
        blocking(f"# comment\nacme\n{line}\n")


def test_a_line_above_a_header_stays_a_rule_and_is_reported(blocking, caplog):
    assert blocking("acme\nhead,relation,tail\nice,IsA,solid").blocks_phrase("acme")
    assert "line 2: the lines above this header are rules too" in caplog.text


def test_an_unusable_file_stops_the_start(tmp_path, blocking):
    with pytest.raises(DataError, match="cannot be read"):
        Guard(tmp_path / "missing.txt")
    with pytest.raises(DataError, match="limit"):
        blocking("acme\n" * blocklist.MAX_CHARACTERS)
    with pytest.raises(DataError, match="UTF-8"):
        blocking("a\0c\0m\0e\0")


def test_the_version_follows_the_rules_and_not_their_layout(blocking):
    assert blocking("acme\nice,IsA,solid").version == blocking("# ours\nICE;is_a;solid\n\nAcme").version
    assert blocking("acme").version != blocking("# none").version == guard.version


def test_edits_take_effect_without_a_restart(blocking, tmp_path, monkeypatch):
    guard, path = blocking("acme"), tmp_path / "blocklist.txt"
    before = guard.version
    assert not guard.blocks_phrase("rocket")
    path.write_text("rocket")
    assert guard.version != before
    assert guard.blocks_phrase("rocket")
    assert not guard.blocks_phrase("acme")
    monkeypatch.setattr(blocklist, "RECHECK_SECONDS", 0)
    path.write_text("anvil")
    assert guard.blocks_phrase("anvil")


def test_a_bad_edit_or_a_lost_file_keeps_the_last_good_rules(blocking, tmp_path, caplog):
    guard, path = blocking("acme"), tmp_path / "blocklist.txt"
    before = guard.version
    path.write_text("ice, cold")
    assert guard.version == guard.version == before
    path.unlink()
    assert guard.version == before
    assert guard.blocks_phrase("acme")
    assert [record.levelno for record in caplog.records] == [logging.ERROR] * 2
    assert "line 1" in caplog.text
    path.write_text("anvil")
    assert guard.version != before
