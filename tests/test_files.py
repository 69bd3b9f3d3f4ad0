import io
import sys

import pytest
from xopen import xopen

from truism.corpus.files import STDIN, files, open_text
from truism.errors import DataError

TEXT = "".join(f"Crème brûlée number {n * n}\n" for n in range(5000))
COMPRESSIONS = ["gz", "bz2", "xz", "zst"]


def write(path):
    with xopen(path, "wt", threads=0) as file:
        file.write(TEXT)
    return path


def read(path):
    with open_text(path) as file:
        return file.read()


@pytest.mark.parametrize("suffix", ["txt", *COMPRESSIONS])
def test_compression_is_known_by_name_or_content(tmp_path, suffix, monkeypatch):
    path = write(tmp_path / f"a.{suffix}")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert read(path) == read(STDIN) == read(path.rename(tmp_path / "nameless")) == TEXT
    assert not sys.stdin.closed


@pytest.mark.parametrize("suffix", COMPRESSIONS)
@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:12] + bytes(99) + data[111:]])
def test_a_damaged_file_is_named(tmp_path, suffix, damage):
    path = write(tmp_path / f"a.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DataError, match=rf"a\.{suffix} is cut short or damaged"):
        read(path)


def test_other_failures_name_the_file(tmp_path):
    (tmp_path / "old.txt").write_text("Crème", encoding="cp1252")
    with pytest.raises(DataError, match=r"old\.txt is not UTF-8"):
        read(tmp_path / "old.txt")
    with pytest.raises(DataError, match=r"gone\.txt cannot be read"):
        read(tmp_path / "gone.txt")


def test_folders_give_each_corpus_file_once(tmp_path):
    for name in [
        "b.txt",
        "AA/wiki_00",
        ".DS_Store",
        ".git/HEAD",
        "SHA256SUMS",
        "x-multistream-index.txt.bz2",
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert files([tmp_path, tmp_path / "AA/../b.txt"]) == [tmp_path / "AA/wiki_00", tmp_path / "b.txt"]


def test_a_path_with_nothing_to_read_is_refused(tmp_path):
    with pytest.raises(DataError, match="no files"):
        files([tmp_path])
    with pytest.raises(DataError, match="does not exist"):
        files([tmp_path / "gone"])
