"""The model's machinery, on a world small enough to learn in a second."""

import itertools
import math
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from truism import DataError, Truism
from truism.neural import layers, storage
from truism.neural.beam import beam_search
from truism.neural.calibration import Calibration, calibrated
from truism.neural.decoder import END, State
from truism.neural.layers import Gelu, freeze, tanh
from truism.neural.model import JointModel
from truism.neural.shape import PAPER, Shape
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


def test_a_distrusted_relation_teaches_only_sense(recipe):
    source = recipe.sources[0].model_copy(update={"distrust": ["HasProperty"], "derive": True})
    trusted = Source(path=source.path.with_name("kinds.tsv"), voice="own")
    trusted.path.write_text("IsA\thoney\tfood\t1\n")
    examples = gather(recipe.model_copy(update={"sources": [source, trusted]}), Language()).examples
    assert {each.triple for each in examples if not each.weight} == set(FACTS)
    assert [each.triple for each in examples if each.weight] == [("honey", "IsA", "food")]


def test_mined_lists_need_no_model_of_their_relation(recipe, tmp_path, data_dir):
    shape = replace(PAPER, narrow=8, hidden=8, correction_rank=8)
    other = recipe.model_copy(update={"shape": shape, "new_words": True, "epochs": 1})
    runs.train(other, WordVectors.empty(8), tmp_path)
    found = Truism(model=tmp_path, data_dir=data_dir).properties("dog", relation="IsA", method="pmi")
    assert {each.score for each in found.properties} == {0.25}


def test_a_wrong_recipe_names_its_field(tmp_path):
    (tmp_path / "recipe.toml").write_text("epoks = 3\nsources = []")
    with pytest.raises(DataError, match="epoks"):
        read_recipe(tmp_path / "recipe.toml", tmp_path)


def test_a_compound_is_one_token(vectors):
    assert [vectors.words[row] for row in vectors.tokenize("sweet ice cream")] == ["sweet", "ice cream"]
    assert not vectors.knows("sweet xqzv")
    assert not vectors.knows("40 cake")
    assert not vectors.knows("<pad>")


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


def test_a_model_of_format_1_gives_the_scores_that_it_did():
    engine = Truism(model=Path(__file__).parent / "stored" / "model-1")
    scores = engine.score_batch((noun, "HasProperty", each) for noun in ("ice", "lava") for each in WORLD)
    assert [each.score for each in scores] == pytest.approx(
        [0.988, 0.37, 0.102, 0.521, 0.868, 0.679], abs=0.02
    )
    assert engine.generate(head="ice", relation="HasProperty").results[0].tail == "cold"


@pytest.fixture(scope="class", params=["this", "without VNNI", "without oneDNN"])
def processor(request):
    changes = {
        "without VNNI": {"_ZERO": 64, "_ROUNDING": torch.tensor(64.5)},
        "without oneDNN": {"_HAS_ONEDNN": False},
    }
    with mock.patch.dict(vars(layers), changes.get(request.param, {})):
        yield


@pytest.mark.usefixtures("processor")
@seeded
@given(st.integers(1, 70), st.integers(1, 300), st.integers(1, 40), st.integers(-6, 6))
def test_a_frozen_map_is_close_and_ignores_the_other_rows(rows, width, outputs, magnitude):
    torch.manual_seed(rows)
    weight, bias, inputs = torch.randn(outputs, width), torch.randn(outputs), torch.randn(rows, width)
    inputs[0] *= 10**magnitude
    frozen, exact = freeze(weight, bias), inputs @ weight.T + bias
    bound = 0.02 * inputs.norm(dim=1, keepdim=True) * weight.norm(dim=1) + 1e-6
    assert ((frozen(inputs) - exact).abs() <= bound).all()
    assert torch.allclose(frozen(inputs)[-1], frozen(inputs[-1:])[0], rtol=1e-5, atol=1e-5)


def test_the_quick_activations_are_the_usual_ones():
    inputs = torch.linspace(-50, 50, 2001)
    assert torch.allclose(Gelu().eval()(inputs), torch.nn.functional.gelu(inputs), atol=5e-4)
    assert torch.allclose(tanh(inputs), inputs.tanh(), atol=1e-6)


@seeded
@given(st.floats(-5, 5))
def test_sense_ranks_false_triples_but_never_makes_one_plausible(share):
    false_then_nonsense = torch.tensor([[-4.0, -4.0], [0, 0], [20, -20]])
    sensible, nonsense = calibrated(false_then_nonsense, Calibration(sense_share=share))
    assert nonsense <= sensible < 0


def test_ready_keys_change_no_score(folder):
    model = JointModel.load(folder)
    ready = model.keys((quality, model.language.side("HasProperty", of_tail=True)) for quality in WORLD)
    assert model.score(FACTS, ready) == pytest.approx(model.score(FACTS), abs=1e-4)
