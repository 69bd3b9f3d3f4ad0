"""Tables as people save them: CSV or TSV, with a header or without, and JSON Lines."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import spy

from truism.corpus.files import open_lines, place
from truism.corpus.records import BadRow, delimited_records, json_records
from truism.errors import DataError
from truism.text.relations import RELATIONS, relation_key

__all__ = ["BadRow", "Row", "parse_table", "read_table"]

Row = dict[str, Any]
Rows = Iterator[tuple[int, Row | BadRow]]

_SAMPLE_LINES = 50
_REMARK = re.compile(r"#|sep=.$")
_SYNONYMS = {"nouns": "noun", "subject": "head", "predicate": "relation", "rel": "relation", "object": "tail"}


class _Layout(NamedTuple):
    delimiter: str
    names: list[str]
    header_line: int = 0


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Rows:
    """Stream a file, or standard input for "-", as (line number, row or BadRow).

    A row holds all of its columns, in the file's order. Those asked for are text, go by the names given
    here however the file spells them, and are not empty if required. With no header, the columns are
    `required`, `optional` and then "column N", except that "relation" is wherever the relations stand.
    """
    with open_lines(path) as file:
        yield from parse_table(file, path, required, optional)


def parse_table(lines: Iterable[str], path: Path, required: Sequence[str], optional: Sequence[str]) -> Rows:
    """Do as `read_table` does, on a file that is open already."""
    sample, lines = spy(lines, _SAMPLE_LINES)
    start, wanted = "".join(sample).lstrip(), [*required, *optional]
    if "\0" in start or re.match(r'\[\s*[{"]', start):
        raise DataError(f"{place(path)} is not a table; save it as CSV, TSV or JSON Lines, in UTF-8")
    if start.startswith("{"):
        rows = _json_rows(lines, wanted)
    else:
        layout = _find_header(sample, required, wanted) or _without_header(sample, path, required, wanted)
        rows = _delimited_rows(lines, layout)
    for number, row in rows:
        if isinstance(row, dict) and not all(map(row.get, required)):
            row = BadRow(f"no {' or '.join(name for name in required if not row.get(name))}", row)
        yield number, row


def _json_rows(lines: Iterable[str], wanted: list[str]) -> Rows:
    for number, row in json_records(lines):
        if isinstance(row, dict):
            row = dict(zip(_column_names(row, wanted), row.values(), strict=True))
            if nested := [name for name in wanted if isinstance(row.get(name), list | dict)]:
                row = BadRow(f"the {nested[0]} is a list or an object, not one value", row)
            else:
                row |= {key: "" if row[key] is None else str(row[key]).strip() for key in row.keys() & wanted}
        yield number, row


def _delimited_rows(lines: Iterable[str], layout: _Layout) -> Rows:
    delimiter, names, header_line = layout
    header = None
    for number, cells in delimited_records(lines, delimiter):
        if number <= header_line:
            header = cells
        elif isinstance(cells, BadRow):
            yield number, cells
        elif len(cells) > len(names):
            cause = f"{len(cells)} cells in a table of {len(names)}; quote any cell that holds {delimiter!r}"
            yield number, BadRow(cause, dict(zip(names, cells, strict=False)))
        elif cells != header:  # joined files repeat it
            yield number, dict(zip_longest(names, cells, fillvalue=""))


def _find_header(sample: list[str], required: Sequence[str], wanted: list[str]) -> _Layout | None:
    found = []
    for delimiter in ",;\t|":
        widest = 0
        for number, cells in _readable(sample, delimiter):
            names = _column_names(cells, wanted)
            # Titles may stand above a header. But one word, such as "noun", may also be an item of a list.
            if set(required) <= set(names) and (len(required) > 1 or len(names) > widest):
                found.append(_Layout(delimiter, names, number))
                break
            if not _REMARK.match(sample[number - 1].strip()):
                widest = max(widest, len(cells))
    return max(found, key=lambda layout: len(layout.names), default=None)


def _without_header(sample: list[str], path: Path, required: Sequence[str], wanted: list[str]) -> _Layout:
    is_csv = ".csv" in path.name.lower()
    for number, cells in _readable(sample, ","):
        if is_csv and _column_names(cells, wanted) == list(required):
            raise DataError(
                f"{place(path, number)}: {cells[0]!r} may be the header or an item;"
                " delete the rows above it, or put the header in the first row"
            )
    delimiters = "\t,;|" if len(wanted) > 1 or is_csv else "\t"  # in a plain list, a comma is text
    splits = {delimiter: [cells for _, cells in _readable(sample, delimiter)] for delimiter in delimiters}
    delimiter = max(splits, key=lambda key: sum(len(cells) >= max(2, len(required)) for cells in splits[key]))
    rows = splits[delimiter]
    widths = Counter(map(len, rows))
    width = max(len(required), *(n for n in widths if n <= len(wanted) or widths[n] * 2 >= len(rows)), 1)
    names = wanted[:width]
    if "relation" in required and rows:
        relations = {relation_key(name) for name in RELATIONS}
        columns = Counter(
            n for cells in rows for n, cell in enumerate(cells) if relation_key(cell) in relations
        )
        named = set(required) & set(_column_names(rows[0], wanted))
        is_header = named and not relations & set(map(relation_key, rows[0]))
        # Relations of the user's own cannot be told from phrases, but CN-100K's layout has them first.
        if is_header or (not columns and (delimiter, width) != ("\t", 4)):
            raise DataError(f"{place(path, 1)}: expected a header with the columns {', '.join(required)}")
        names.remove("relation")
        names.insert(max(columns, key=columns.__getitem__, default=0), "relation")
    return _Layout(delimiter, _column_names(names + [""] * (width - len(names)), wanted))


def _readable(sample: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    return ((n, cells) for n, cells in delimited_records(sample, delimiter) if not isinstance(cells, BadRow))


def _column_names(header: Collection[str], wanted: list[str]) -> list[str]:
    """
    >>> _column_names(["", "Subject", "Note", "Note", "TAIL:"], ["head", "tail"])
    ['column 1', 'head', 'Note', 'column 4', 'tail']
    """
    names: list[str] = []
    for number, text in enumerate(header, 1):
        name = relation_key(text)
        if name in _SYNONYMS and _SYNONYMS[name] not in map(relation_key, header):
            name = _SYNONYMS[name]
        name = name if name in wanted else text
        names.append(name if name and name not in names else f"column {number}")
    return names
