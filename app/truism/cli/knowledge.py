"""Commands that take a whole knowledge base: to measure a model by it, and to grow it."""

import csv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO, TypeVar

import orjson
import typer

from truism.cli import options, views
from truism.cli.batch import inert
from truism.cli.options import open_engine
from truism.cli.output import show, warn
from truism.errors import DataError, InputError
from truism.results import Generated

if TYPE_CHECKING:
    from truism.text.relations import Triple

T = TypeVar("T")
commands = typer.Typer()


@commands.command()
def evaluate(
    file: Annotated[Path, typer.Argument(allow_dash=True, help="A table of true and false triples.")],
    dev: Annotated[
        Path | None, typer.Option(help="Use the threshold that is best on this table, not 0.5.")
    ] = None,
    language: options.DumpLanguage = None,
    as_json: options.Json = False,
    model: options.Model = None,
) -> None:
    """Measure a model's scores against labels."""
    from truism.neural import evaluation
    from truism.neural.model import PLAUSIBLE

    engine = open_engine(model=model)

    def scored(path: Path) -> tuple[list[float], list[bool]]:
        answers, labels = _ask(engine.score_batch, path, language)
        return [each.score for each in answers], labels

    threshold = evaluation.best_threshold(*scored(dev)) if dev else PLAUSIBLE
    show(evaluation.evaluate(*scored(file), threshold), views.EVALUATION, as_json=as_json)


@commands.command()
def expand(
    file: Annotated[Path | None, typer.Argument(allow_dash=True, help="A table of known triples.")] = None,
    from_corpus: Annotated[
        bool,
        typer.Option("--from-corpus", help="Start from mined tuples; FILE then only says what is not new."),
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="In place of standard output. A .jsonl file gets JSON Lines.")
    ] = None,
    k: Annotated[int, typer.Option("-k", help="The most triples for each phrase and relation.")] = 3,
    min_score: Annotated[float, typer.Option(help="The lowest score to keep.")] = 0.95,
    language: options.DumpLanguage = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON Lines, not TSV.")] = False,
    index: options.Index = None,
    model: options.Model = None,
    blocklist: options.Blocklist = None,
) -> None:
    """Generate new triples from known ones, best first."""
    from rich.console import Console
    from rich.progress import track

    if file is None and not from_corpus:
        raise InputError("file", "give FILE, --from-corpus or both")
    if out and file and out.exists() and out.samefile(file):
        raise InputError("--out", "is the input, which would be lost; name another file")
    engine = open_engine(index=index, model=model, blocklist=blocklist)
    progress = partial(track, console=Console(stderr=True), transient=True)
    grow = partial(engine.expand, from_corpus=from_corpus, k=k, min_score=min_score, progress=progress)
    write = _write_json if as_json or (out and out.suffix.lower() == ".jsonl") else _write_tsv
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
    found = _ask(grow, file, language, only_true=True)[0] if file else grow()
    if out:
        with (unfinished := out.with_name(f"{out.name}.partial")).open("w", encoding="utf-8") as stream:
            write(found, stream)
        unfinished.replace(out)
    else:
        write(found, typer.get_text_stream("stdout", encoding="utf-8"))
    warn(f"{len(found):,} new triples score {min_score} or more")


def _ask(
    ask: Callable[[Sequence["Triple"]], T], path: Path, language: str | None, *, only_true: bool = False
) -> tuple[T, list[bool]]:
    """Give the answer for a file's triples, and their labels. A refusal names its line."""
    from truism.corpus.files import place
    from truism.corpus.triples import numbered_triples

    rows = [row for row in numbered_triples(path, language or "en") if row[1].true or not only_true]
    try:
        return ask([label.triple for _, label in rows]), [label.true for _, label in rows]
    except InputError as error:
        if not error.field.startswith("triples."):
            raise
        _, row, field = error.field.split(".")
        raise DataError(f"{place(path, rows[int(row)][0])}: {field}: {error.cause}") from None


def _write_json(found: Iterable[Generated], stream: TextIO) -> None:
    stream.writelines(orjson.dumps(each).decode() + "\n" for each in found)


def _write_tsv(found: Iterable[Generated], stream: TextIO) -> None:
    writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
    writer.writerow(field.name for field in fields(Generated))
    writer.writerows(map(inert, astuple(each)) for each in found)
