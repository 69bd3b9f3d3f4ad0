"""A user's own knowledge base: training on it, measuring by it and growing it."""

import csv
import json
import random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from truism import InputError, Truism
from truism.corpus.triples import Label
from truism.neural.evaluation import best_threshold, evaluate
from truism.neural.training import generated, runs
from truism.neural.training.facts import split_off
from truism.neural.training.planning import plan
from truism.text.relations import Triple

seeded = settings(derandomize=True, deadline=None, max_examples=50)
# German, with words that English reading would change: "a" and "an" would go, and "Tests" become "test".
KINDS = {
    "Tier": ["Hund", "Katze", "Maus", "Igel"],
    "Prüfung an Schulen": ["Tests", "Test A", "Klausur", "試験"],
}
FACTS = [(each, "istEin", kind) for kind, members in KINDS.items() for each in members]
FACTS += [(each, "lebt_in", "Wald") for each in KINDS["Tier"][1:]]
FACTS += [("Kinder", "NotHasA", "not Bart")]


def write(path, rows, header=("head", "relation", "tail")):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def planned(path, bilstm=None, base=None, **settings):
    return plan(path, settings, data=path.parent, bilstm=bilstm, base=base, vectors=None)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return write(tmp_path_factory.mktemp("german") / "facts.csv", FACTS)


@pytest.fixture(scope="module")
def folder(table):
    runs.train(*planned(table, epochs=2), table.parent / "model")
    return table.parent / "model"


def test_nothing_english_touches_another_language(folder, data_dir):
    engine = Truism(model=folder, data_dir=data_dir)
    assert [each.name for each in engine.relations()] == ["istEin", "lebt_in", "NotHasA"]
    assert all(each.plausible for each in engine.score_batch(FACTS))
    assert not engine.score("Hund", "istEin", "Prüfung an Schulen").plausible
    assert engine.score("Test A", "IST_EIN", "Prüfung an Schulen").tail == "prüfung an schulen"
    assert [engine.score(word, "istEin", "Tier").known for word in ("Hund", "Hunds")] == [True, False]
    assert engine.generate(head="試験", relation="istEin").results[0].tail == "prüfung an schulen"
    assert engine.generate(head="Hund").results[0].tail == "tier"
    assert engine.properties("Hund").properties == engine.search("klein").results == []
    with pytest.raises(InputError, match="the nearest is istEin"):
        engine.score("Hund", "IsA", "Tier")


def test_the_service_follows_the_model(folder, data_dir, serve_here):
    with serve_here(Truism(model=folder, data_dir=data_dir)) as client:
        assert len(client.get("/relations").json()["results"]) == 3
        replies = [
            client.post("/score", json={"head": head, "relation": "istEin", "tail": "Tier"}).json()
            for head in ("Hund", "Hund!")
        ]
    assert [reply["known"] for reply in replies] == [True, False]


def test_english_with_its_own_words_and_relations(tmp_path, cli):
    facts = [("Zorvex", "treats", "headaches"), ("aspirin", "Treats", "a fever"), ("aspirin", "is_a", "drug")]
    facts += [("Quillamab", "treats", "the rash"), ("bandage", "treats", "wounds"), ("tea", "is_a", "drink")]
    done = cli("train", write(tmp_path / "facts.csv", facts), "--out", tmp_path / "model", "--epochs", 1)
    assert done.returncode == 0, done.stderr
    engine = Truism(model=tmp_path / "model")
    assert [each.name for each in engine.relations()] == ["IsA", "NotIsA", "treats"]
    assert engine.generate(head="zorvex", relation="treats").results[0].tail == "headache"


def test_continuing_learns_the_new_and_keeps_the_old(tmp_path, monkeypatch):
    monkeypatch.setattr(generated, "_REHEARSED_QUERIES", 64)
    facts = [("Zorvex", "treats", "headache"), ("Quillamab", "treats", "rash"), ("Zorvex", "IsA", "drug")]
    runs.train(*planned(write(tmp_path / "facts.csv", facts), base="shipped", epochs=1, batch=16), tmp_path)
    engine = Truism(model=tmp_path)
    assert len(engine.relations()) == 35
    assert all(each.plausible for each in engine.score_batch([*facts, ("ice", "HasProperty", "cold")]))
    assert not engine.score("ice", "HasProperty", "hot").plausible


def test_augmenting_trains_again_with_generated_triples(table, folder, tmp_path, monkeypatch):
    sizes, fit = [], runs.fit
    monkeypatch.setattr(runs, "fit", lambda *given: sizes.append(len(given[1].examples)) or fit(*given))
    runs.train(*planned(table, epochs=1, augment=0), tmp_path)
    assert len(FACTS) == sizes[0] < sizes[1]
    assert {path.suffix for path in tmp_path.iterdir()} == {".safetensors"}


def test_the_encoder_must_suit_the_model_that_is_continued(table):
    with pytest.raises(InputError, match="other encoder"):
        planned(table, bilstm=True, base="shipped")


def test_evaluate_reports_on_any_labelled_file(folder, tmp_path, cli):
    rows = [(*FACTS[0], "yes"), (*FACTS[1], "no"), ("Hund", "istEin", "Prüfung an Schulen", "no")]
    path = write(tmp_path / "test.csv", rows, ("Head", "Relation", "Tail", "Label"))
    found = json.loads(cli("evaluate", path, "--model", folder, "--json").stdout)
    assert (found["accuracy"], found["false_accepted"], found["true_rejected"]) == (0.6667, 0.5, 0)
    assert "test.csv, line 2: relation: 'istEin'" in cli("evaluate", path).stderr


def test_expand_writes_new_confident_triples(tmp_path, cli, engine):
    facts = [("kettle", "UsedFor", "boiling water"), ("owls", "IsA", "bird"), ("pen", "AtLocation", "desk")]
    path = write(tmp_path / "facts.csv", facts)
    assert cli("expand", path, "--out", tmp_path / "new.jsonl", "--min-score", 0.8).returncode == 0
    found = [json.loads(line) for line in (tmp_path / "new.jsonl").read_text().splitlines()]
    assert found
    for each in found:
        assert each["novel_triple"]
        assert each["score"] >= 0.8
        assert each["head"] in ("kettle", "owl", "pen") or each["tail"] in ("boil water", "bird", "desk")
    table = csv.DictReader(cli("expand", path, "--min-score", 0.8).stdout.splitlines(), delimiter="\t")
    assert [(row["head"], row["tail"]) for row in table] == [(each["head"], each["tail"]) for each in found]
    assert cli("expand", path, "--out", path).returncode == 2


def test_expand_can_start_from_the_corpus(engine, monkeypatch):
    monkeypatch.setattr("truism.mining.harvest._NOUNS", 10)
    found = engine.expand(from_corpus=True, min_score=0.8)
    assert found
    assert len({(each.head, each.relation, each.tail) for each in found}) == len(found)


@settings(seeded, max_examples=10)
@given(st.integers(0, 1000))
def test_a_dev_set_is_balanced_and_its_false_triples_are_unknown(seed):
    chance = random.Random(seed)
    known = {
        Triple(str(chance.randrange(40)), chance.choice("ab"), str(chance.randrange(40))) for _ in range(900)
    }
    dev = split_off([Label(triple, True) for triple in sorted(known)], seed)
    assert sum(each.true for each in dev) == len(dev) / 2 == len(known) // 20
    assert all((each.triple in known) == each.true for each in dev)


@seeded
@given(st.lists(st.tuples(st.sampled_from([0.1, 0.4, 0.5, 0.9]), st.booleans()), min_size=1))
def test_figures_agree_with_counting(cases):
    scores, labels = zip(*cases, strict=True)
    found = evaluate(scores, labels, best_threshold(scores, labels))
    best = max(sum((score >= cut) == true for score, true in cases) for cut in scores)
    assert found.interval[0] <= found.accuracy == round(best / len(cases), 4) <= found.interval[1]
    wins = [(a > b) + (a == b) / 2 for a, true in cases for b, other in cases if true and not other]
    assert found.auc == (pytest.approx(sum(wins) / len(wins), abs=1e-4) if wins else None)


def test_training_is_seeded(table, folder, tmp_path):
    torch.manual_seed(99)
    runs.train(*planned(table, epochs=2), tmp_path)
    assert Truism(model=tmp_path).score_batch(FACTS) == Truism(model=folder).score_batch(FACTS)
