"""Commands that build indexes and learn patterns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer
from platformdirs import user_data_path

from truism.cli.output import print_json, warn

if TYPE_CHECKING:
    from truism.index import Index

index_app = typer.Typer(help="Build and inspect indexes of corpora.", no_args_is_help=True)
patterns_app = typer.Typer(help="Learn the patterns that indexes count.", no_args_is_help=True)


class Corpus(StrEnum):
    WIKIPEDIA = "wikipedia"
    NGRAMS = "ngrams"
    TEXT = "text"
    SIMILES = "similes"

    @property
    def source(self) -> str:
        return "google-ngrams" if self is Corpus.NGRAMS else self.value


Paths = list[Path] | None
Wikipedia = Annotated[Paths, typer.Option(help="Wikipedia files or folders.")]
Similes = Annotated[Paths, typer.Option(help="CSV tables of similes: ground, vehicle, count.")]
Workers = Annotated[int, typer.Option(min=1, help="Processes that make shards; each needs about 1.5 GB.")]
Patterns = Annotated[Path | None, typer.Option(help="A pattern table, in place of the shipped one.")]


@index_app.command()
def build(
    corpus: Annotated[Corpus, typer.Argument(help="The kind of corpus.")],
    paths: Annotated[list[Path], typer.Argument(help="Files or folders, compressed or not.")],
    index: Annotated[Path, typer.Option(envvar="TRUISM_INDEX", help="The index's folder, new or not.")],
    patterns: Patterns = None,
    workers: Workers = 2,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers share the folder.")
    ] = None,
) -> None:
    """Add a corpus to an index. A build that was interrupted goes on where it stopped."""
    _show(_build(index, {corpus.source: paths}, patterns, workers, cluster=cluster))


@index_app.command()
def info(
    index: Annotated[
        Path | None, typer.Option(envvar="TRUISM_INDEX", help="By default, the starter.")
    ] = None,
    data_dir: Annotated[
        Path | None, typer.Option(envvar="TRUISM_DATA_DIR", help="Where the starter is kept.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Say what an index holds."""
    from truism.index import Index

    opened = Index.open(index, data_dir or user_data_path("truism"))
    if as_json:
        print_json(opened.info())
    else:
        _show(opened)


@index_app.command()
def starter(
    out: Annotated[Path, typer.Option(help="The file to write, such as indexes/starter.npz.")],
    wikipedia: Wikipedia = None,
    ngrams: Annotated[Paths, typer.Option(help="N-gram files or folders.")] = None,
    similes: Similes = None,
    patterns: Patterns = None,
    workers: Workers = 2,
) -> None:
    """Count corpora into one small file with no sentences, like the one that Truism ships."""
    from truism.index.starter import pack_starter

    corpora = _by_source(wikipedia=wikipedia, ngrams=ngrams, similes=similes)
    with TemporaryDirectory() as directory:
        index = _build(Path(directory), corpora, patterns, workers, sentences=False)
        pack_starter(
            index.manifest, index.tables, index.patterns, [*map(index.rows, index.tables.nouns)], out
        )
        _show(index)


@patterns_app.command()
def learn(
    seeds: Annotated[
        list[Path], typer.Option(help="Triples: relation, head, tail and weight, between tabs.")
    ],
    out: Annotated[Path, typer.Option(help="The table to write, for --patterns of 'truism index build'.")],
    wikipedia: Wikipedia = None,
    text: Annotated[Paths, typer.Option(help="Plain documents, or folders of them.")] = None,
    ngrams: Annotated[Paths, typer.Option(help="N-gram files or folders.")] = None,
    similes: Similes = None,
    labels: Annotated[Paths, typer.Option(help="More seeds, in the format of models/labels.")] = None,
    max_tokens: Annotated[
        int, typer.Option(min=1, help="Read no further; each takes 30 bytes.")
    ] = 100_000_000,
) -> None:
    """Learn a pattern table from the contexts in which seeds occur."""
    from truism.index.patterns import dump_patterns
    from truism.mining.learning import learn_patterns, tag_corpora
    from truism.mining.seeds import read_seeds

    known, texts = read_seeds(seeds, labels or []), []
    with _progress("Learning") as advance:
        for tagged in tag_corpora(
            _by_source(similes=similes, text=text, wikipedia=wikipedia, ngrams=ngrams), max_tokens
        ):
            texts.append(tagged)
            advance(len(tagged.word), "")
        patterns = learn_patterns(texts, known)
    out.write_bytes(dump_patterns(patterns))
    tokens = sum(len(tagged.word) for tagged in texts)
    typer.echo(f"Learned {len(patterns)} patterns from {len(known):,} seeds and {tokens:,} tokens: {out}")


def _by_source(**paths: Paths) -> dict[str, list[Path]]:
    if not any(paths.values()):
        raise typer.BadParameter(f"name a corpus with one of --{', --'.join(paths)}")
    return {Corpus(corpus).source: each for corpus, each in paths.items() if each}


def _build(
    directory: Path,
    corpora: dict[str, list[Path]],
    patterns: Path | None,
    workers: int,
    *,
    cluster: str | None = None,
    sentences: bool = True,
) -> "Index":
    from truism.index import Index
    from truism.index.build import build_index

    with _progress("Indexing") as advance:
        build_index(
            directory,
            corpora,
            patterns=patterns,
            sentences=sentences,
            workers=workers,
            cluster=cluster,
            on_shard=lambda shard: advance(shard.tokens, [*shard.pieces.values()][-1]),
        )
    return Index(directory)


@contextmanager
def _progress(activity: str) -> Iterator[Callable[[int, str], None]]:
    """Give a function of the tokens just read and their file. A compressed stream has no known total."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    file = TextColumn("{task.description}", markup=False)
    columns = (activity, BarColumn(), "{task.completed:,} tokens", TimeElapsedColumn(), file)
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as progress:
        task = progress.add_task("", total=None)

        def advance(tokens: int, name: str) -> None:
            progress.update(task, advance=tokens, description=name)
            if not progress.console.is_terminal:  # a log shows no bar until the end
                warn(f"{activity}: {progress.tasks[0].completed:,} tokens {name}")

        yield advance


def _show(index: "Index") -> None:
    held = index.info()
    size = f"{held.nouns:,} nouns, {held.patterns} patterns"
    text = "with sentences" if held.sentences else "counts only"
    typer.echo(f"Version {held.version} (format {held.format}, {text}): {size}")
    for source in held.sources:
        typer.echo(
            f"  {source.name}: {source.tokens:,} tokens; files: {len(source.files)}; shards: {source.shards}"
        )
