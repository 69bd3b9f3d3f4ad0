"""Counted n-grams: Google's Web 1T and Books (v2 and v3), and tables of similes."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from truism.corpus.files import open_lines, place
from truism.corpus.tables import BadRow, read_table
from truism.errors import DataError

_TAGGED = re.compile(r"_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|ROOT|\.)_?(?: |$)")
_SENTENCE_EDGE = re.compile(r"</?S>|_START_|_END_")
_COUNT = re.compile(r"[0-9]{1,15}")
_V2_YEAR = re.compile(rf"\d{{4}}\t({_COUNT.pattern})\t\d+")
_V3_YEAR = re.compile(rf"(?:^|\t)\d{{4}},({_COUNT.pattern}),\d+(?=\t|$)")


class Ngram(NamedTuple):
    text: str  # tokens with one space between them; a sentence's start or end is a full stop
    occurrences: int


def read_ngrams(path: Path) -> Iterator[Ngram]:
    """Sum each n-gram's years. Tagged rows recount the occurrences of plain ones, and are left out."""
    for text, rows in groupby(_plain_rows(path), key=itemgetter(0)):
        yield Ngram(_SENTENCE_EDGE.sub(".", text), sum(count for _, count in rows))


def read_similes(path: Path) -> Iterator[Ngram]:
    """Read a table with the columns ground ("cold"), vehicle ("ice") and count."""
    for number, row in read_table(path, ("ground", "vehicle", "count")):
        if isinstance(row, BadRow):
            raise DataError(f"{place(path, number)}: {row.cause}")
        if not _COUNT.fullmatch(row["count"]):
            raise DataError(f"{place(path, number)}: write the count {row['count'][:40]!r} in digits alone")
        yield Ngram(" ".join(f"as {row['ground']} as {row['vehicle']}".lower().split()), int(row["count"]))


def _plain_rows(path: Path) -> Iterator[tuple[str, int]]:
    with open_lines(path) as lines:
        for number, line in enumerate(lines, 1):
            text, _, counts = line.partition("\t")
            if line.isspace() or _TAGGED.search(text):
                continue
            if (occurrences := _occurrences(counts.strip())) is None or not text.strip():
                raise DataError(
                    f"{place(path, number)}: expected an n-gram, a tab and its counts, as in Web 1T or Books"
                )
            yield text, occurrences


def _occurrences(counts: str) -> int | None:
    r"""
    >>> [_occurrences(counts) for counts in ("7", "1978\t335\t91", "1931,1,1\t1960,3,2", "1,234,567")]
    [7, 335, 4, None]
    """
    if _COUNT.fullmatch(counts):
        return int(counts)
    if year := _V2_YEAR.fullmatch(counts):
        return int(year[1])
    matches = _V3_YEAR.findall(counts)
    return sum(map(int, matches)) if len(matches) == counts.count("\t") + 1 else None
