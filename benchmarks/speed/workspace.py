"""The corpus, the indexes that are built from it once, and the engines that read them."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import orjson

from truism import Truism
from truism.corpus.documents import Document, read_wikipedia_folder
from truism.index import Index
from truism.index.manifest import MANIFEST, whole_or_not_at_all
from truism.index.sources import WIKIPEDIA, split_lines

TRUISM = (sys.executable, "-m", "truism")
_QUICK_ARTICLES = 300


class Workspace:
    def __init__(self, data: Path, scratch: Path, *, quick: bool) -> None:
        self.data, self.quick = data, quick
        self._scratch = scratch / "quick" if quick else scratch
        self._data_dir = self._scratch / "data"
        self._engines: dict[Path | None, Truism] = {}
        os.environ["TRUISM_DATA_DIR"] = str(self._data_dir)  # for the commands that are started

    def size(self, full: int, quick: int = 2) -> int:
        return quick if self.quick else full

    def articles(self) -> Iterator[Document]:
        return read_wikipedia_folder(self._corpus)

    @cached_property
    def wikipedia(self) -> Index:
        folder = self._scratch / "wikipedia"
        if not (folder / MANIFEST).exists():
            command = [*TRUISM, "index", "build", "wikipedia", self._corpus, "--index", folder]
            subprocess.run(command, stdout=sys.stderr, check=True)
        return Index(_paged_in(folder))

    @property
    def indexes(self) -> dict[str, Path | None]:
        return {"starter": None, "Wikipedia": self.wikipedia.directory}

    def engine(self, index: Path | None = None) -> Truism:
        if index not in self._engines:
            self._engines[index] = Truism(index=index, data_dir=self._data_dir)
            self._engines[index].load()
        return self._engines[index]

    def peer_index(self, name: str, build: Callable[[Path, Iterator[str]], None]) -> Path:
        """The folder that `build` filled from the sentences of Truism's index, split into the same tokens."""

        def from_sentences(folder: Path) -> None:
            with (self._built("sentences", self._write_sentences) / "all.txt").open(encoding="utf-8") as file:
                build(folder, map(str.rstrip, file))

        return _paged_in(self._built(name, from_sentences))

    @cached_property
    def _corpus(self) -> Path:
        whole = self.data / "wikipedia"

        def write_some(folder: Path) -> None:
            some = islice(read_wikipedia_folder(whole), _QUICK_ARTICLES)
            (folder / "some.jsonl").write_bytes(b"\n".join(orjson.dumps(each._asdict()) for each in some))

        return self._built("articles", write_some) if self.quick else whole

    def _write_sentences(self, folder: Path) -> None:
        paragraphs = (each for article in self.articles() for each in article.text.split("\n"))
        lines = (line for each in paragraphs for line in split_lines(WIKIPEDIA, each))
        with (folder / "all.txt").open("w", encoding="utf-8") as file:
            file.writelines(" ".join(line.tokens) + "\n" for line in lines)

    def _built(self, name: str, build: Callable[[Path], None]) -> Path:
        if not (folder := self._scratch / name).exists():
            print(f"Building {folder}", file=sys.stderr)
            with whole_or_not_at_all(folder) as draft:
                build(draft)
        return folder


def _paged_in(folder: Path) -> Path:
    """Read an index through once, so that neither side is timed on the disk."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass
    return folder
