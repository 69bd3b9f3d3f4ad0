"""The kinds of corpus, each read as documents whose paragraphs hold counted lines of tokens."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from more_itertools import chunked

from truism.corpus.documents import Document, read_text, read_wikipedia
from truism.corpus.ngrams import Ngram, read_ngrams, read_similes
from truism.text.sentences import split_sentences, tokenize

WIKIPEDIA, TEXT, NGRAMS, SIMILES = "wikipedia", "text", "google-ngrams", "similes"
PROSE = frozenset({WIKIPEDIA, TEXT})

# Each Lucene document costs several calls into Java, so n-grams share one.
_ROWS_PER_DOCUMENT = 16


class Line(NamedTuple):
    """A sentence, or an n-gram."""

    tokens: list[str]
    occurrences: int


def split_lines(source: str, paragraph: str, holding: str = "") -> list[Line]:
    """Give the paragraph's lines. `holding` saves tokenising those that lack this lower-case text."""
    if source in PROSE:
        return [Line(tokenize(each), 1) for each in split_sentences(paragraph) if holding in each.lower()]
    fields = paragraph.split("\t")
    rows = zip(fields[::2], fields[1::2], strict=True)
    return [Line(text.split(), int(count)) for text, count in rows if holding in text.lower()]


def read_documents(source: str, path: Path) -> Iterator[Document]:
    readers: dict[str, Callable[[Path], Iterator[Document]]] = {
        WIKIPEDIA: read_wikipedia,
        TEXT: read_text,
        NGRAMS: lambda path: _packed(read_ngrams(path)),
        SIMILES: lambda path: _packed(read_similes(path)),
    }
    return readers[source](path)


def _packed(ngrams: Iterator[Ngram]) -> Iterator[Document]:
    for rows in chunked(ngrams, _ROWS_PER_DOCUMENT):
        yield Document("", "\t".join(f"{text}\t{count}" for text, count in rows))
