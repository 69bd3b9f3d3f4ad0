"""Answer each row of a table, in order, and write it out with its answer."""

import csv
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import orjson
import typer
from more_itertools import chunked, spy

from truism.cli.output import View, caveats, print_json, warn
from truism.corpus.files import place
from truism.corpus.tables import BadRow, Row, read_table
from truism.errors import DataError, InputError

T = TypeVar("T")
Cells = Mapping[str, Any]
Ask = Callable[[list[Row]], Sequence[T]]

_ROWS_FOR_HEADER = 1000
# Some spreadsheets also start a cell after a semicolon or a tab. A plain number is no formula.
_FORMULA_START = re.compile(r"(?<![^;\t])(?![-+]\d+([.,]\d+)?([eE][-+]?\d+)?\Z)(?=[^\S\t]*[-+=@])")


def answer_file(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str],
    ask: Ask[T],
    view: View[T],
    *,
    as_json: bool,
    rows_at_once: int = 1,
) -> None:
    """A bad row keeps its place, with its error, and the exit status is then 1."""
    first, rows = spy(read_table(path, required, optional), _ROWS_FOR_HEADER)
    if not first:
        raise DataError(f"{place(path)} holds no rows")
    columns = list(dict.fromkeys(chain(*(_cells(row) for _, row in first), required)))
    write = _json_writer([*required, *optional]) if as_json else _csv_writer(columns, view)
    known_columns, failed = set(columns), False
    with _progress() as advance:
        for batch in chunked(rows, rows_at_once):
            answers = _answers([row for _, row in batch if isinstance(row, dict)], ask)
            for line, row in batch:
                answer = row if isinstance(row, BadRow) else next(answers)
                write(_cells(row), answer)
                if isinstance(answer, BadRow):
                    warn(f"{place(path, line)}: {answer.cause}")
                    failed = True
                elif not as_json and (late := _cells(row).keys() - known_columns):
                    warn(f"{place(path, line)}: {min(late)!r} is not in the CSV's header; --json keeps it")
                    failed = True
            advance(len(batch))
    raise typer.Exit(failed)


def _answers(rows: list[Row], ask: Ask[T]) -> Iterator[T | BadRow]:
    """Halve a refused batch until its bad rows stand alone."""
    try:
        yield from ask(rows) if rows else ()
    except InputError as error:
        field = error.field.removeprefix("triples.0.")
        if len(rows) > 1:
            yield from _answers(rows[: len(rows) // 2], ask)
            yield from _answers(rows[len(rows) // 2 :], ask)
        elif rows[0].get(field):
            yield BadRow(f"{field}: {error.cause}")
        else:
            raise  # an option is wrong, and every row would fail


def _json_writer(asked: Sequence[str]) -> Callable[[Cells, Any], None]:
    def write(cells: Cells, answer: Any) -> None:
        body = {"error": answer.cause} if isinstance(answer, BadRow) else asdict(answer)
        extras = cells.keys() - asked
        print_json({**cells, **{_apart(name, extras): value for name, value in body.items()}})

    return write


def _csv_writer(columns: list[str], view: View[T]) -> Callable[[Cells, T | BadRow], None]:
    writer = csv.writer(typer.get_text_stream("stdout", encoding="utf-8"), lineterminator="\n")
    writer.writerow(
        map(inert, [*columns, *(_apart(name, columns) for name in [*view.columns, "note", "error"])])
    )
    blank = [None] * len(view.columns)

    def write(cells: Cells, answer: T | BadRow) -> None:
        if isinstance(answer, BadRow):
            endings: list[list[object]] = [[*blank, None, answer.cause]]
        else:
            endings = [[*row, caveats(answer), None] for row in list(view.rows(answer)) or [blank]]
        writer.writerows(map(inert, [*map(cells.get, columns), *ending]) for ending in endings)

    return write


def _cells(row: Row | BadRow) -> Cells:
    return row.cells if isinstance(row, BadRow) else row


def _apart(name: str, taken: Iterable[str]) -> str:
    """Name a column of ours so that it does not replace one of the user's."""
    return _apart(f"truism_{name}", taken) if name in taken else name


def inert(cell: object) -> object:
    """Keep a spreadsheet from running a cell as a formula.

    >>> inert("=1+1"), inert("-2.5"), inert("-2+3"), inert("ice;=1"), inert(["ice"])
    ("'=1+1", '-2.5', "'-2+3", "ice;'=1", '["ice"]')
    """
    if isinstance(cell, list | dict):
        cell = orjson.dumps(cell).decode()
    # The csv module leaves a lone carriage return unquoted, and it would then start a row.
    return _FORMULA_START.sub("'", re.sub("\r\n?", "\n", cell)) if isinstance(cell, str) else cell


@contextmanager
def _progress() -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), "{task.completed:,} rows", TimeElapsedColumn())
    # Rows that scroll by on the terminal are their own progress, and would garble a live display.
    hidden = sys.stdout.isatty()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, disable=hidden) as progress:
        task = progress.add_task("", total=None)
        yield lambda rows: progress.advance(task, rows)
