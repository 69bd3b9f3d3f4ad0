"""Peers: text indexes with a sentence a document, which give the sentences where a noun's patterns may be."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import tantivy

from truism.index import lucene
from truism.index.patterns import Shape


class Lucene:
    """The paper's design: a phrase query for each pattern. A sentence that several find is read once."""

    name = "Lucene"

    def __init__(self, folder: Path) -> None:
        self._reader = lucene._class("index.DirectoryReader").open(lucene._directory(folder))
        self._searcher = lucene._class("search.IndexSearcher")(self._reader)
        self._searcher.setQueryCache(None)
        [self._segment] = self._reader.leaves()

    @staticmethod
    def build(folder: Path, sentences: Iterator[str]) -> None:
        lucene.write_passages(folder, ((sentence.lower(), "", sentence) for sentence in sentences))

    def sentences(self, forms: Sequence[str], shapes: Sequence[Shape]) -> list[str]:
        # The hits are gathered in Java and cross the bridge as one array.
        hits = lucene._class("util.FixedBitSet")(self._reader.maxDoc())
        unscored = lucene._class("search.ScoreMode").COMPLETE_NO_SCORES
        for phrase in {_phrase(shape, form) for shape in shapes for form in forms}:
            query = self._searcher.rewrite(lucene._query("words", phrase))
            if scorer := self._searcher.createWeight(query, unscored, 1.0).scorer(self._segment):
                hits.or_(scorer.iterator())
        words = np.array(hits.getBits())
        filled = np.flatnonzero(words)
        bits = np.flatnonzero(np.unpackbits(words[filled].view(np.uint8), bitorder="little"))
        read = self._reader.storedFields().document
        return [read(number).get("text") for number in (filled[bits // 64] * 64 + bits % 64).tolist()]


def _phrase(shape: Shape, noun: str) -> lucene.Phrase:
    """A pattern's fixed words. Patterns that differ only in their wildcards share a query."""
    words = [(place, word) for place, word in enumerate(shape.text.split()) if word[0] not in "Y*"]
    return tuple((place - words[0][0], noun if word == "X" else word) for place, word in words)


# The pattern "Y X" needs every sentence that holds the noun, so phrase queries could only add to the work.
# These two are spared them.


class Tantivy:
    name = "tantivy"

    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        self._schema, self._searcher = index.schema, index.searcher()

    @staticmethod
    def build(folder: Path, sentences: Iterator[str]) -> None:
        schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, index_option="basic").build()
        writer = tantivy.Index(schema, str(folder)).writer(heap_size=1_000_000_000, num_threads=1)
        for sentence in sentences:
            writer.add_document(tantivy.Document(text=sentence))
        writer.commit()
        writer.wait_merging_threads()

    def sentences(self, forms: Sequence[str], _: Sequence[Shape]) -> list[str]:
        # All hits score the same, so they come in the order in which they are stored.
        query = tantivy.Query.term_set_query(self._schema, "text", list(forms))
        most = sum(self._searcher.doc_freq("text", form) for form in forms)
        hits = self._searcher.search(query, most + 1, count=False).hits
        return [self._searcher.doc(address).get_first("text") for _, address in hits]


class Fts5:
    name = "SQLite FTS5"

    def __init__(self, folder: Path) -> None:
        self._db = sqlite3.connect(folder / "text.db")
        self._db.execute(f"PRAGMA mmap_size = {1 << 32}")

    @staticmethod
    def build(folder: Path, sentences: Iterator[str]) -> None:
        with closing(sqlite3.connect(folder / "text.db")) as db, db:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize=ascii, detail=none, columnsize=0)")
            db.executemany("INSERT INTO t VALUES (?)", zip(sentences))
            db.execute("INSERT INTO t(t) VALUES ('optimize')")

    def sentences(self, forms: Sequence[str], _: Sequence[Shape]) -> list[str]:
        query = " OR ".join(f'"{form}"' for form in forms)
        return [text for (text,) in self._db.execute("SELECT text FROM t WHERE t MATCH ?", [query])]


SearchEngine = Lucene | Tantivy | Fts5
