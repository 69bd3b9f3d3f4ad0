"""Print an answer as JSON or as a table. Whatever a user or a corpus wrote stays text."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

import orjson
import typer

T = TypeVar("T")


class View(NamedTuple, Generic[T]):
    """How one kind of answer is laid out, on a terminal and in CSV."""

    columns: Sequence[str]
    rows: Callable[[T], Iterable[Sequence[object]]]
    title: Callable[[T], str]


def show(answer: T, view: View[T], *, as_json: bool) -> None:
    if as_json:
        print_json(answer)
    else:
        _print_table(answer, view)


def _print_table(answer: T, view: View[T]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(name, overflow="fold") for name in view.columns), box=box.SIMPLE, show_edge=False)
    for row in view.rows(answer):
        table.add_row(*(f"{cell:.2f}" if isinstance(cell, float) else _printable(cell) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(_printable(view.title(answer)), style="bold")
    console.print(table if table.rows else "No results.")
    if note := caveats(answer):
        warn(f"Note: {note}")


def caveats(answer: object) -> str:
    notes = {
        "not words that Truism knows": not getattr(answer, "known", True),
        "something was withheld": getattr(answer, "withheld", False),
        "a source did not answer": getattr(answer, "unavailable", False),
        "only some of the hits were read": getattr(answer, "truncated", False),
    }
    return "; ".join(note for note, applies in notes.items() if applies)


def print_json(value: object) -> None:
    typer.echo(orjson.dumps(value))


def warn(message: str) -> None:
    typer.echo("\n".join(map(_printable, message.split("\n"))), err=True)


def _printable(value: object) -> str:
    """Keep control characters from driving the terminal."""
    return "" if value is None else "".join(c if c.isprintable() else " " for c in str(value))
