"""Cut input files into pieces, known by their content, and pack those into batches that fit in memory."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from truism.corpus.documents import Document, sized_groups
from truism.errors import DataError
from truism.index.sources import read_documents

PIECE_CHARACTERS = 1_000_000
BATCH_CHARACTERS = 12_000_000


class Piece(NamedTuple):
    name: str  # a hash of the file's text up to this piece's end, whatever the file's name and compression
    file: str
    documents: list[Document]


def read_batches(source: str, paths: Iterable[Path], seen: set[str]) -> Iterator[list[Piece]]:
    """Give the pieces that are not in `seen`, and add them to it. The same input gives the same batches."""
    return sized_groups(
        _pieces(source, paths, seen), lambda piece: sum(map(_size, piece.documents)), BATCH_CHARACTERS
    )


def _pieces(source: str, paths: Iterable[Path], seen: set[str]) -> Iterator[Piece]:
    name = ""
    for path in paths:
        digest = hashlib.sha256(source.encode())
        for documents in sized_groups(read_documents(source, path), _size, PIECE_CHARACTERS):
            digest.update("".join(f"{document.text}\0" for document in documents).encode())
            if (name := digest.hexdigest()[:20]) not in seen:
                seen.add(name)
                yield Piece(name, path.name.encode(errors="replace").decode(), documents)
    if not name:
        raise DataError(
            f"The input holds nothing to index as {source}. Check the paths and the kind of corpus"
        )


def _size(document: Document) -> int:
    return len(document.text)
