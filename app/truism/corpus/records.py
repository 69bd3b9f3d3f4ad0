"""Cut lines into records: the cells of a CSV or TSV row, or a JSON object."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, tee
from typing import Any, NamedTuple

import orjson

_MAX_LINES_IN_ROW = 200


class BadRow(NamedTuple):
    """Stands in for a row that cannot be used, so that the caller may report it and go on."""

    cause: str
    cells: Mapping[str, Any] = {}  # as many as could be read


def json_records(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any] | BadRow]]:
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError as error:
                yield number, BadRow(f"not JSON ({error.msg}); write one whole object a line")
            else:
                yield number, record if isinstance(record, dict) else BadRow("not a JSON object")


def delimited_records(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str] | BadRow]]:
    """Give each row's first line and its cells, trimmed, without the empty ones at its end.

    >>> list(delimited_records(['a, "b,\\n', 'c",\\n', ',,\\n', 'd'], ","))
    [(1, ['a', 'b,\\nc']), (4, ['d'])]
    """
    rest, number = iter(lines), 0
    while (line := next(rest, None)) is not None:
        first = number = number + 1
        cells = line.split(delimiter)
        if '"' in line:
            # Parse a copy of the lines to come, so that an unclosed quote costs one row, not all of them.
            rest, ahead = tee(rest)
            row_lines = chain([line], islice(ahead, _MAX_LINES_IN_ROW))
            reader = csv.reader(row_lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                cells = next(reader)
            except csv.Error:
                if delimiter != "\t":  # scripts write TSV with no quoting, and then a quote is just text
                    yield first, BadRow('a quote is unclosed or misplaced; inside a cell, write it as ""')
                    continue
            else:
                number += len(list(islice(rest, reader.line_num - 1)))
            finally:
                del ahead, row_lines, reader  # or the copy would keep every later line in memory
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield first, cells
