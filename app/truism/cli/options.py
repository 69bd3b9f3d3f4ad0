"""Options that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from truism.engine import Truism

Index = Annotated[Path | None, typer.Option(help="A built index, in place of the starter.")]
Model = Annotated[Path | None, typer.Option(help="A trained model, in place of the shipped one.")]
Blocklist = Annotated[Path | None, typer.Option(help="A file of facts to withhold.")]
Relation = Annotated[str, typer.Option(help="One of 'truism relations', in any usual spelling.")]
Limit = Annotated[int, typer.Option(help="The most results to give.")]
DumpLanguage = Annotated[
    str | None, typer.Option(help="The edges to take from a ConceptNet dump; en unless set.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the HTTP body; for a file, one a line.")]
File = Annotated[
    Path | None, typer.Option(allow_dash=True, help="Answer each row of a table; - reads standard input.")
]


def text(argument: str) -> str:
    """Python keeps the bytes that it cannot decode, and the word that holds them would be cut short."""
    if re.search("[\ud800-\udfff]", argument):
        raise typer.BadParameter("it is not UTF-8; check the terminal's encoding")
    return argument


def open_engine(**flags: Path | None) -> "Truism":
    from truism.settings import read_settings

    return read_settings(**flags).engine()
