"""What a built index and the starter answer."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism import DataError, InputError
from truism.index import Index, reader
from truism.index.build import build_index
from truism.index.starter import STARTER_FILE, pack_starter, unpack_starter
from truism.mining.miner import Miner
from truism.results import Example, Filler

ARTICLES = {
    "Flower": "Flowers are very fragrant. A fragrant flower opened.\nSome flowers are very popular.",
    "Winter in Oslo": "Ice isn't hot. Ice is never hot. No ice is warm. Ice is cold. We slid on cold ice.",
    "Dessert": "Ice cream is sweet. It was red. Flowers grow.\nThe leaves of the tree are green.",
    "Lists": "\n".join(["Stones are very hard."] * 12_000 + ["Stones are very whimsical."]),
}
SENTENCES = {
    "we know that lemons are very sour when they are picked": 40,
    "she put a very sour lemon in the tea": 7,
    "they say that ice cream is sweet and that it melts": 9,
}


def five_grams(sentences):
    rows = Counter()
    for sentence, count in sentences.items():
        words = ["<S>", *sentence.split(), ".", "</S>"]
        rows.update({" ".join(words[start : start + 5]): count for start in range(len(words) - 4)})
    return rows


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("both")
    articles, ngrams = folder / "articles.jsonl", folder / "5gm.txt"
    articles.write_text(
        "\n".join(json.dumps({"title": title, "text": ARTICLES[title]}) for title in ARTICLES)
    )
    # The last three lost their overlapping rows to a cut-off.
    rows = five_grams(SENTENCES) | Counter(
        {"the flowers are very fragrant": 50, "Flowers are very quaint .": 1, '" flowers are very tall': 2}
    )
    ngrams.write_text("\n".join(f"{text}\t{count}" for text, count in rows.items()))
    build_index(folder / "index", {"wikipedia": [articles]})
    build_index(folder / "index", {"google-ngrams": [ngrams]})
    return Index(folder / "index")


@pytest.fixture(scope="module")
def starter(data_dir):
    return Index.open(None, data_dir)


def found(index, pattern):
    return {filler.text: filler.count for filler in index.lookup(pattern).results}


def evidence(index, noun, filler, relation="HasProperty"):
    explained = Miner(index).explain(noun, relation, filler)
    return {(each.pattern, each.source): each.count for each in explained.evidence}


def test_both_kinds_answer_side_by_side(index):
    assert index.lookup("Flowers are very */JJ").results == [
        Filler("fragrant", 51, {"google-ngrams": 50, "wikipedia": 1}),
        Filler("tall", 2, {"google-ngrams": 2}),
        Filler("popular", 1, {"wikipedia": 1}),
        Filler("quaint", 1, {"google-ngrams": 1}),
    ]
    assert [(each.name, each.files) for each in index.info().sources] == [
        ("google-ngrams", ["5gm.txt"]),
        ("wikipedia", ["articles.jsonl"]),
    ]


def test_no_rare_hit_is_dropped(index):
    assert found(index, "stones are very *") == {"hard": 12_000, "whimsical": 1}
    assert not index.lookup("stones are very *").truncated


@pytest.mark.parametrize(
    ("pattern", "fillers"),
    [
        ("ice is *", {"not": 1, "never": 1, "warm": 1, "cold": 1}),  # stop words are kept
        ("ice is */JJ", {"warm": 1, "cold": 1}),
        ("ice is _ */JJ", {"hot": 2}),
        ("the */NN of the */NN", {"leaves tree": 1}),
        ("*/JJ flower/NN", {"fragrant": 1}),
        ("is not *", {"hot": 1}),
        ("* grow", {"flowers": 1}),
        ("red . *", {}),  # no match leaves its sentence
        ("unicorns are *", {}),
    ],
)
def test_slots(index, pattern, fillers):
    assert found(index, pattern) == fillers


@pytest.mark.parametrize(
    "pattern", ["", "*", "ice is cold", "ice is */XX", "a " * 12 + "*", "i" * 200 + " *"]
)
def test_a_bad_pattern_is_refused(index, pattern):
    with pytest.raises(InputError, match=r"^pattern: "):
        index.lookup(pattern)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["*", "_", "ice", "is", "very", '"', "\\", "\0", "\ud800", "words:(", "LINE"]))
)
def test_any_pattern_is_answered_or_refused(index, words):
    try:
        answer = index.lookup(" ".join(words))
    except InputError as error:
        assert error.field == "pattern"
    else:
        assert all(filler.count == sum(filler.sources.values()) > 0 for filler in answer.results)


def test_past_the_limit_only_learned_patterns_are_answered(index, monkeypatch):
    monkeypatch.setattr(reader, "MAX_PASSAGES", 100)
    assert found(index, "stones are very */JJ") == {"hard": 12_000, "whimsical": 1}
    with pytest.raises(InputError, match="more than 100 paragraphs"):
        index.lookup("* very hard")


def test_an_occurrence_in_overlapping_five_grams_counts_once(index):
    assert found(index, "lemons are * sour") == {"very": 40}
    assert found(index, "*/JJ lemon") == {"sour": 7}
    assert evidence(index, "lemon", "sour") == {
        ("X are very Y", "google-ngrams"): 40,
        ("very Y X", "google-ngrams"): 7,
    }
    assert Miner(index).explain("lemon", "HasProperty", "sour").accepted


def test_a_five_gram_counts_without_its_neighbours(index):
    assert evidence(index, "flower", "fragrant") == {
        ("X are very Y", "google-ngrams"): 50,
        ("X are very Y", "wikipedia"): 1,
        ("Y X", "wikipedia"): 1,
    }


def test_a_denial_never_counts_for_the_property(index):
    assert evidence(index, "ice", "hot") == evidence(index, "ice", "warm") == {}
    denial = Miner(index).explain("ice", "NotHasProperty", "hot")
    assert (denial.accepted, denial.verdict, denial.support) == (True, "NotHasProperty", 2)
    assert index.examples("ice", "hot") == []
    assert evidence(index, "ice", "cold") == {("X is Y", "wikipedia"): 1, ("Y X", "wikipedia"): 1}


def test_no_neighbour_is_invented(index):
    assert evidence(index, "ice cream", "sweet") == {
        ("X is Y", "google-ngrams"): 9,
        ("X is Y", "wikipedia"): 1,
    }
    for noun, filler in [("cream", "sweet"), ("flower", "red"), ("tree", "green")]:
        assert "wikipedia" not in {source for _, source in evidence(index, noun, filler)}


def test_examples_link_to_their_article(index):
    link = "https://en.wikipedia.org/wiki/Winter_in_Oslo"
    assert index.examples("ice", "cold", limit=1) == [
        Example("Ice is cold.", "X is Y", "wikipedia", "Winter in Oslo", link)
    ]


def test_threads_share_an_index(index):
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: (found(index, "ice is _ *"), index.rows("ice").tolist()), range(40))
    assert all(answer == ({"hot": 2}, index.rows("ice").tolist()) for answer in answers)


def test_a_packed_starter_holds_the_same_counts(index, tmp_path):
    rows = [index.rows(noun) for noun in index.nouns()]
    pack_starter(index.manifest, index.tables, index.patterns, rows, tmp_path / "starter.npz")
    unpacked = Index(unpack_starter(tmp_path / "data", tmp_path / "starter.npz"))
    assert unpacked.nouns() == index.nouns()
    assert all(map(np.array_equal, rows, map(unpacked.rows, index.nouns())))
    assert not unpacked.info().sentences


def test_a_damaged_starter_is_named(tmp_path):
    (tmp_path / "starter.npz").write_bytes(STARTER_FILE.read_bytes()[:1000])
    with pytest.raises(DataError, match=r"starter\.npz is damaged"):
        unpack_starter(tmp_path, tmp_path / "starter.npz")


def test_the_starter_is_wide_and_small(starter):
    nouns = {noun for noun, hits in starter.nouns().items() if hits >= 10}
    assert len(nouns) >= 15_000
    assert {"kettle", "ice cream", "swimming pool"} <= nouns
    assert sum(path.stat().st_size for path in STARTER_FILE.parent.iterdir()) < 25e6


def test_the_starter_answers_learned_patterns_alone(starter):
    assert {"white", "fragrant"} <= found(starter, "flowers are */JJ").keys()
    assert starter.lookup("as */JJ as ice").results[0].text == "cold"
    with pytest.raises(InputError, match="truism index build"):
        starter.lookup("nobody has ever seen a * flower")
