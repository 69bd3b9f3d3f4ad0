"""The model's machinery, on a world small enough to learn in a second."""

import itertools
import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from truism import DataError, Truism
from truism.neural import storage
from truism.neural.beam import beam_search
from truism.neural.decoder import END, State
from truism.neural.model import JointModel
from truism.neural.shape import Shape
from truism.neural.training import loop, runs
from truism.neural.training.examples import gather
from truism.neural.training.recipe import Recipe, Source, read_recipe
from truism.neural.vectors import WordVectors
from truism.text.language import Language
from truism.text.relations import Triple

seeded = settings(derandomize=True, deadline=None, max_examples=25)
WORLD = {
    "cold": ["ice", "snow", "frost"],
    "hot": ["fire", "lava", "oven"],
    "sweet": ["honey", "sugar", "cake"],
}
FACTS = [Triple(noun, "HasProperty", quality) for quality, nouns in WORLD.items() for noun in nouns]


@pytest.fixture(scope="module")
def vectors():
    words = [*WORLD, *(fact.head for fact in FACTS), "cream", "ice cream"]
    return WordVectors.quantize(
        words, torch.randn(len(words), 32, generator=torch.Generator().manual_seed(0))
    )


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("world") / "facts.tsv"
    path.write_text("".join(f"{relation}\t{head}\t{tail}\t1\n" for head, relation, tail in FACTS))
    shape = Shape(narrow=16, hidden=32, blocks=1, correction_rank=4)
    source = Source(path=path, voice="own", share=60)
    return Recipe(sources=[source], shape=shape, epochs=3, batch=16, learning_rate=0.01)


@pytest.fixture(scope="module")
def folder(recipe, vectors, tmp_path_factory):
    out = tmp_path_factory.mktemp("model")
    runs.train(recipe, vectors, out)
    return out


def test_one_training_teaches_both_heads_and_both_directions(folder):
    engine = Truism(model=folder)
    assert engine.score("ice", "HasProperty", "cold").score > engine.score("ice", "HasProperty", "hot").score
    best = engine.generate(head="lava", relation="HasProperty", min_score=0).results[0]
    assert (best.tail, best.novel_triple) == ("hot", False)
    assert (
        engine.generate(tail="sweet", relation="HasProperty", min_score=0).results[0].head in WORLD["sweet"]
    )


def test_a_killed_run_resumes_to_the_same_model(recipe, vectors, folder, tmp_path, monkeypatch):
    train_epoch, epochs = loop._train_epoch, []

    def killed_once(epoch, *arguments):
        epochs.append(epoch)
        if epochs == [0, 1]:
            raise KeyboardInterrupt
        train_epoch(epoch, *arguments)

    monkeypatch.setattr(loop, "_train_epoch", killed_once)
    with pytest.raises(KeyboardInterrupt):
        runs.train(recipe, vectors, tmp_path)
    resumed = runs.train(recipe, vectors, tmp_path)
    assert epochs == [0, 1, 1, 2]
    assert resumed.score(FACTS) == pytest.approx(JointModel.load(folder).score(FACTS), abs=1e-3)


def test_a_save_that_dies_leaves_the_earlier_model_whole(folder, vectors, tmp_path, monkeypatch):
    (model := JointModel.load(folder)).save(tmp_path)
    model.vectors, save = vectors.cover(["xqzv"]), storage.save

    def dies_at_the_weights(path, *arguments):
        if path.name == "model.safetensors":
            raise KeyboardInterrupt
        save(path, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(storage, "save", dies_at_the_weights)
        model.save(tmp_path)
    assert JointModel.load(tmp_path).vectors.words == vectors.words
    model.save(tmp_path)
    assert len(list(tmp_path.iterdir())) == 2


def test_benchmark_pairs_are_not_learned(recipe, tmp_path):
    (tmp_path / "test.tsv").write_text("AtLocation\tcold\tice\t1\n")
    stated = gather(recipe.model_copy(update={"exclude": [tmp_path / "test.tsv"]}), Language()).stated
    assert stated == set(FACTS) - {Triple("ice", "HasProperty", "cold")}


def test_a_wrong_recipe_names_its_field(tmp_path):
    (tmp_path / "recipe.toml").write_text("epoks = 3\nsources = []")
    with pytest.raises(DataError, match="epoks"):
        read_recipe(tmp_path / "recipe.toml", tmp_path)


def test_a_compound_is_one_token(vectors):
    assert [vectors.words[row] for row in vectors.tokenize("sweet ice cream")] == ["sweet", "ice cream"]
    assert not vectors.knows("sweet xqzv")
    assert not vectors.knows("40 cake")


@seeded
@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_damage_to_a_stored_file_is_named(tmp_path_factory, place, cut):
    path = tmp_path_factory.mktemp("stored") / "model.safetensors"
    storage.save(path, {"weights": torch.arange(1000.0)}, {})
    data = bytearray(path.read_bytes())
    at = len(data) - 1 - int(place * 4000)
    data[at] ^= 1
    path.write_bytes(data[:at] if cut else data)
    with pytest.raises(DataError, match="damaged"):
        storage.load(path)


def test_a_later_format_asks_for_an_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT", storage.FORMAT + 1)
        storage.save(tmp_path / "model.safetensors", {}, {})
    with pytest.raises(DataError, match="upgrade"):
        storage.load(tmp_path / "model.safetensors")


@seeded
@given(st.integers(0, 10_000))
def test_a_wide_beam_finds_what_trying_every_phrase_does(seed):
    bigrams = torch.randn(4, 4, generator=torch.Generator().manual_seed(seed)).log_softmax(1)
    phrases = [words for length in (1, 2, 3) for words in itertools.permutations((1, 2, 3), length)]
    exact = {
        words: sum(bigrams[pair].item() for pair in itertools.pairwise((END, *words, END)))
        for words in phrases
    }
    [found] = beam_search(lambda state, words: (bigrams[words], state), State(*torch.zeros(5, 1, 1)), [12])
    assert list(found)[:6] == sorted(exact, key=exact.get, reverse=True)[:6]
    assert all(math.isclose(found[words], exact[words], abs_tol=1e-5) for words in found)


def test_a_small_table_of_one_relation_trains_and_serves(vectors, cli, data_dir, tmp_path):
    facts = [(noun, "IsA", nouns[0]) for nouns in WORLD.values() for noun in nouns[1:]]
    (tmp_path / "facts.csv").write_text("Head,Relation,Tail\n" + "\n".join(map(",".join, facts)))
    vectors.save(tmp_path / "vectors")
    done = cli(
        "train", tmp_path / "facts.csv", "--out", tmp_path, "--vectors", tmp_path / "vectors", "--epochs", 3
    )
    assert done.returncode == 0, done.stderr
    engine = Truism(model=tmp_path, data_dir=data_dir)
    assert all(each.plausible for each in engine.score_batch(facts))
    assert [each.name for each in engine.relations()] == ["IsA", "NotIsA"]
    assert not engine.score("ice", "UsedFor", "snow").known
    assert engine.properties("ice").properties == []
