"""Counted n-grams: Google's Web 1T and Books (v2 and v3), and tables of similes."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from truism.corpus.files import open_text
from truism.errors import DataError

_TAGGED = re.compile(r"_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|ROOT|\.)_?(?: |$)")
_SENTENCE_EDGE = re.compile(r"</?S>|_START_|_END_")


class Ngram(NamedTuple):
    text: str  # tokens with one space between them; a sentence's start or end is a full stop
    occurrences: int


def read_ngrams(path: Path) -> Iterator[Ngram]:
    """Sum each n-gram's years. Tagged rows recount the occurrences of plain ones, and are left out."""
    for text, rows in groupby(_plain_rows(path), key=itemgetter(0)):
        yield Ngram(_SENTENCE_EDGE.sub(".", text), sum(count for _, count in rows))


def read_similes(path: Path) -> Iterator[Ngram]:
    """Read a CSV table with the columns ground ("cold"), vehicle ("ice") and count."""
    with open_text(path) as file:
        for number, row in enumerate(csv.DictReader(file, restval=""), 2):
            try:
                yield Ngram(" ".join(f"as {row['ground']} as {row['vehicle']}".split()), int(row["count"]))
            except (KeyError, ValueError):
                raise DataError(f"{path}, line {number}: expected a ground, a vehicle and a count") from None


def _plain_rows(path: Path) -> Iterator[tuple[str, int]]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            text, _, counts = line.partition("\t")
            if line.isspace() or _TAGGED.search(text):
                continue
            try:
                yield text, _occurrences(counts.split())
            except ValueError:
                raise DataError(
                    f"{path}, line {number}: expected an n-gram, a tab and its counts, as in Web 1T or Books"
                ) from None


def _occurrences(fields: list[str]) -> int:
    """
    >>> _occurrences(["7"]), _occurrences(["1978", "335", "91"]), _occurrences(["1931,1,1", "1960,3,2"])
    (7, 335, 4)
    """
    match fields:
        case [count] | [_, count, _] if count.isdigit():
            return int(count)
        case [_, *_]:
            return sum(int(count) for _, count, _ in (year.split(",") for year in fields))
    raise ValueError
