"""Articles and plain documents as running text."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from truism.corpus.files import damaged, files, open_bytes, open_lines, open_text, place
from truism.corpus.mediawiki import read_articles
from truism.corpus.records import BadRow, json_records
from truism.corpus.wikitext import strip_tags, unescape
from truism.errors import DataError

T = TypeVar("T")

MAX_PART_CHARACTERS = 1_000_000

_DOC_START = re.compile(r'<doc id="[^"]*"(?: revid="[^"]*")? url="([^"]*)" title="(.*)">')
_WRAPPED_WIDTHS = range(40, 121)


class Document(NamedTuple):
    title: str
    text: str  # a paragraph or heading a line
    url: str | None = None


def read_wikipedia(path: Path) -> Iterator[Document]:
    """Read a MediaWiki export, WikiExtractor's output, JSON Lines or Parquet, whichever the file holds."""
    with open_bytes(path) as file:
        # The first letters tell, whatever byte-order mark or zero bytes an encoding puts around them.
        start = re.sub(rb"[^!-~]", b"", file.read(1024))
    if start.startswith(b"PAR1"):
        documents = _parquet(path)
    elif start.startswith(b"{"):
        documents = _json_lines(path)
    elif start.startswith(b"<docid"):
        documents = _doc_elements(path)
    elif start.startswith(b"<"):
        documents = map(Document._make, read_articles(path))
    else:
        raise DataError(
            f"{path} is {'none of' if start else 'empty, not'} a MediaWiki export, WikiExtractor's output,"
            " JSON Lines or Parquet; index plain documents as text"
        )
    for title, text, url in documents:
        if text:  # A link ends up in pages, where one of another scheme could run code.
            yield Document(title, text, url if url and url.startswith(("http://", "https://")) else None)


def read_wikipedia_folder(folder: Path) -> Iterator[Document]:
    return (article for file in files([folder]) for article in read_wikipedia(file))


def read_text(path: Path) -> Iterator[Document]:
    """Read a plain document, in parts if it is long. A file named *.jsonl holds one document a line."""
    if ".jsonl" in path.name.lower():
        yield from read_wikipedia(path)
        return
    for part in sized_groups(_paragraphs(path), len, MAX_PART_CHARACTERS):
        yield Document(path.name, "\n".join(part))


def sized_groups(items: Iterable[T], size_of: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    """End each group once it is large enough. An index knows its input by these cuts, so they must not move.

    >>> list(sized_groups(["ab", "cd", "efg", "h"], len, 3))
    [['ab', 'cd'], ['efg'], ['h']]
    """
    group: list[T] = []
    size = 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if size >= enough:
            yield group
            group, size = [], 0
    if group:
        yield group


def _paragraphs(path: Path) -> Iterator[str]:
    """Join a line to the one before only where it plainly goes on with its sentence."""
    paragraph, width = "", 0
    with open_text(path) as file:
        for line in iter(partial(file.readline, MAX_PART_CHARACTERS), ""):
            if "\0" in line:
                raise DataError(f"{path} is not plain text; save it as UTF-8 text")
            line = " ".join(line.split())
            if width in _WRAPPED_WIDTHS and line[:1].islower() and len(paragraph) < MAX_PART_CHARACTERS:
                paragraph += " " + line
            else:
                yield from filter(None, [paragraph])
                paragraph = line
            width = len(line)
    yield from filter(None, [paragraph])


def _json_lines(path: Path) -> Iterator[Document]:
    with open_lines(path) as file:
        for number, record in json_records(file):
            if isinstance(record, BadRow):
                raise DataError(f"{place(path, number)}: {record.cause}")
            yield _from_record(record, path, number)


def _parquet(path: Path) -> Iterator[Document]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            for batch in file.iter_batches(256, columns=Document._fields, use_threads=False):
                yield from (_from_record(record, path) for record in batch.to_pylist())
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise damaged(path, error) from None


def _from_record(record: Mapping[str, Any], path: Path, line: int | None = None) -> Document:
    if "text" not in record or not isinstance(record["text"], str | None):
        raise DataError(f'{place(path, line)}: expected a "text" field that holds a string')
    title, text, url = (str(record.get(field) or "") for field in Document._fields)
    return _from_extractor(title, text.splitlines(), url) if url else Document(title, text)


def _doc_elements(path: Path) -> Iterator[Document]:
    """WikiExtractor's <doc> format only looks like XML: it has no root, and not all versions escape."""
    with open_lines(path) as file:
        lines = enumerate(map(str.strip, file), 1)
        for number, line in lines:
            if start := _DOC_START.fullmatch(line):
                yield _from_extractor(unescape(start[2]), _body(lines, place(path, number)), start[1])
            elif line:
                raise DataError(f'{place(path, number)}: expected <doc id="…" url="…" title="…">')


def _body(lines: Iterator[tuple[int, str]], start: str) -> Iterator[str]:
    for _, line in lines:
        if line == "</doc>":
            return
        if line.startswith("<doc id="):
            break
        yield line
    raise DataError(f"{start}: this <doc> is cut short; extract it again")


def _from_extractor(title: str, lines: Iterable[str], url: str) -> Document:
    """Drop what WikiExtractor adds or leaves: the title as a first line, entities and tags."""
    text = strip_tags(unescape("\n".join(lines)))
    paragraphs = list(filter(None, map(str.strip, text.split("\n"))))
    return Document(title, "\n".join(paragraphs[1:] if paragraphs[:1] == [title] else paragraphs), url)
