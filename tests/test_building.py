"""Builds lose nothing, and count nothing twice."""

import gzip
import json
import os
import signal
import subprocess
import sys
from itertools import islice, product

import numpy as np
import pytest
from distributed import LocalCluster
from filelock import FileLock

from truism import DataError, InputError
from truism.index import Index, batches
from truism.index.build import build_index
from truism.index.words import Tag, word_tags
from truism.text.lexicon import entries

SMALL = 5000  # characters in a piece and in a batch, so that a small corpus has many shards
NOUNS = ["pebble", "kettle", "lemon", "tulip", "wagon", "violin", "otter", "blanket", "ladder", "biscuit"]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "PIECE_CHARACTERS", SMALL)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", SMALL)


@pytest.fixture(scope="module")
def adjectives():
    words = (word for word in entries() if word.endswith("ous") and word.isalpha())
    return list(islice((word for word in words if word_tags(word) == Tag.JJ | Tag.MAYBE_JJ), 150))


@pytest.fixture
def corpus(tmp_path, adjectives):
    lines = (json.dumps({"text": f"The {noun} is {word}."}) for word, noun in product(adjectives, NOUNS))
    (path := tmp_path / "articles.jsonl").write_text("\n".join(lines))
    return path


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.txt").write_text("Snow is white.")
    build_index(tmp_path / "index", {"text": [path]})
    return Index(tmp_path / "index")


def assert_counted_once(directory, adjectives):
    index = Index(directory)
    for noun in NOUNS:
        rows = index.rows(noun)
        assert np.all(np.diff(rows["filler"].astype(int)) >= 0)
        hits = rows[rows["channel"] == rows["channel"].max()]
        assert sorted(zip(index.tables.fillers[hits["filler"]], hits["count"], strict=True)) == [
            (word, 1) for word in sorted(adjectives)
        ]
    assert {each.text: each.count for each in index.lookup("otter is *", 1000).results} == dict.fromkeys(
        adjectives, 1
    )


def assert_unchanged(old):
    assert old.is_current()
    assert Index(old.directory).lookup("snow is *").results[0].text == "white"


def build_in_a_process(directory, corpus, *, before="", options=""):
    script = f"""if __name__ == "__main__":
        import os, resource, sys, pathlib
        from truism.index import batches, build
        batches.PIECE_CHARACTERS = batches.BATCH_CHARACTERS = {SMALL}
        {before}
        directory, corpus = map(pathlib.Path, sys.argv[1:])
        build.build_index(directory, {{"wikipedia": [corpus]}}, {options})"""
    # The pipes close only once the workers have gone too.
    return subprocess.run(
        [sys.executable, "-c", script, directory, corpus], capture_output=True, text=True, timeout=300
    )


def test_the_same_input_counts_once_however_it_comes(tmp_path, corpus, adjectives):
    (folder := tmp_path / "again").mkdir()
    (folder / "a.jsonl").write_text('{"text": "Snow is white."}')
    (folder / "copy.jsonl.gz").write_bytes(gzip.compress(corpus.read_bytes()))
    first = build_index(tmp_path / "index", {"wikipedia": [corpus, corpus]})
    assert build_index(tmp_path / "index", {"wikipedia": [corpus]}) == first
    build_index(tmp_path / "index", {"wikipedia": [folder]})
    assert_counted_once(tmp_path / "index", adjectives)
    assert Index(tmp_path / "index").lookup("snow is *").total == 1


def test_small_files_share_a_shard(tmp_path):
    for noun in NOUNS:
        (tmp_path / f"{noun}.txt").write_text(f"The {noun} is small.")
    build_index(tmp_path / "index", {"text": sorted(tmp_path.glob("*.txt"))})
    [source] = Index(tmp_path / "index").info().sources
    assert (len(source.files), source.shards, source.tokens) == (10, 1, 50)


def test_text_with_no_tuple_is_still_searchable(tmp_path):
    (tmp_path / "notes.txt").write_text("42 and 43")
    build_index(tmp_path / "index", {"text": [tmp_path / "notes.txt"]})
    index = Index(tmp_path / "index")
    assert (index.nouns(), index.rows("ice").size, index.lookup("42 and *").results[0].text) == ({}, 0, "43")


def test_the_old_index_serves_until_the_new_one_is_whole(old, corpus):
    build_index(old.directory, {"wikipedia": [corpus]}, on_shard=lambda _: assert_unchanged(old))
    assert not old.is_current()
    assert (old.rows("otter").size, old.lookup("snow is *").total) == (0, 1)
    assert {"snow", "otter"} <= Index(old.directory).nouns().keys()


def test_a_killed_build_resumes_without_redoing_shards(old, corpus, adjectives):
    kill = "workers=2, on_shard=lambda shard: os.kill(os.getpid(), 9)"
    assert build_in_a_process(old.directory, corpus, options=kill).returncode == -signal.SIGKILL
    assert_unchanged(old)
    finished = {
        path: path.stat().st_ino for path in old.directory.glob("shards/*/*") if "." not in path.parent.name
    }

    shards = build_index(old.directory, {"wikipedia": [corpus]}).shards
    assert 2 <= len({path.parent for path in finished}) < len(shards)
    assert finished == {path: path.stat().st_ino for path in finished}
    assert {path.name for path in old.directory.glob("shards/*")} == {shard.name for shard in shards}
    assert_counted_once(old.directory, adjectives)


def test_a_truncated_file_is_named_and_changes_nothing(old, corpus, tmp_path):
    (tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(corpus.read_bytes())[:-100])
    with pytest.raises(DataError, match=r"cut\.jsonl\.gz is cut short"):
        build_index(old.directory, {"wikipedia": [tmp_path / "cut.jsonl.gz"]})
    assert_unchanged(old)


@pytest.mark.parametrize(("room", "place"), [(500, "shards"), (100_000, "counts")])
def test_a_full_disk_is_named_and_changes_nothing(old, corpus, room, place):
    limit = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    error = build_in_a_process(old.directory, corpus, before=limit).stderr.strip().splitlines()[-1]
    assert error.startswith(f"truism.errors.DataError: {old.directory / place}")
    assert "free space" in error
    assert_unchanged(old)
    assert not list(old.directory.glob("*/*.draft"))


def test_old_counts_go_and_a_users_folders_stay(old, tmp_path):
    (old.directory / "counts/mine").mkdir()
    versions = {"mine"}
    for noun in NOUNS[:2]:
        (path := tmp_path / noun).write_text(f"The {noun} is small.")
        versions.add(build_index(old.directory, {"text": [path]}).version)
    assert {path.name for path in old.directory.glob("counts/*")} == versions


def test_one_build_at_a_time(old, corpus):
    with FileLock(old.directory / "build.lock"), pytest.raises(DataError, match="Another build"):
        build_index(old.directory, {"wikipedia": [corpus]})


def test_input_with_nothing_to_index_is_refused(old, tmp_path):
    (tmp_path / "tagged.tsv").write_text("cold_ADJ water_NOUN\t9\n")
    with pytest.raises(DataError, match="nothing to index"):
        build_index(old.directory, {"google-ngrams": [tmp_path / "tagged.tsv"]})


def test_another_format_is_refused(old):
    manifest = old.directory / "index.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(DataError, match="its format is 99"):
        Index(old.directory)


def test_a_damaged_index_is_named(old):
    for path in old.directory.glob("counts/*/blobs/*.cfs"):
        path.write_bytes(b"junk")
    with pytest.raises(DataError, match="The index is damaged"):
        old.rows("snow")


def test_a_cluster_that_loses_a_worker_counts_as_a_local_build(tmp_path, corpus, adjectives):
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **options) as cluster:
        doomed = [cluster.workers[0].pid]

        def kill_one(_):
            while doomed:
                os.kill(doomed.pop(), signal.SIGKILL)

        inputs = {"wikipedia": [corpus]}
        spread = build_index(
            tmp_path / "spread", inputs, cluster=cluster.scheduler_address, on_shard=kill_one
        )
    assert len(spread.shards) > 4
    assert spread == build_index(tmp_path / "local", inputs)
    for name in ("spread", "local"):
        assert_counted_once(tmp_path / name, adjectives)


def test_a_bad_cluster_address_is_named(tmp_path, corpus):
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        build_index(tmp_path / "index", {"wikipedia": [corpus]}, cluster="nonsense://127.0.0.1:1")


def test_commands(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "5gm").write_text("the otters are very sleek\t41\n")
    built = cli("index", "build", "ngrams", "5gm", "--index", "index", "--workers", 1)
    assert "google-ngrams: 5 tokens" in built.stdout
    assert "Indexing: 5 tokens" in built.stderr
    assert json.loads(cli("index", "info", "--index", "index", "--json").stdout)["sources"] == [
        {"name": "google-ngrams", "files": ["5gm"], "shards": 1, "tokens": 5}
    ]
    assert (
        "counts only" in cli("index", "starter", "--ngrams", "5gm", "--out", "s.npz", "--workers", 1).stdout
    )
    assert (tmp_path / "s.npz").exists()
    assert "name a corpus" in cli("index", "starter", "--out", "none.npz").stderr
