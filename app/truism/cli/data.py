"""The command that downloads public corpora."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from truism.cli.output import warn
from truism.errors import InputError

data_app = typer.Typer(help="Download public corpora.", no_args_is_help=True)

MAX_UNCONFIRMED_BYTES = 10**9


class Dataset(StrEnum):
    SIMPLEWIKI = "simplewiki"
    ENWIKI = "enwiki"
    NGRAMS = "ngrams"
    CONCEPTNET = "conceptnet"


_EDITIONS = "A wiki's month, as in 2026-08-01; for ngrams v2, v3 or v3-fiction; for conceptnet 5.7 or cn100k."


@data_app.command()
def fetch(
    dataset: Annotated[Dataset, typer.Argument(help="What to download.")],
    out: Annotated[Path | None, typer.Option(help="The folder; by default, named after the dataset.")] = None,
    edition: Annotated[str | None, typer.Option(help=_EDITIONS)] = None,
    part: Annotated[
        list[str] | None, typer.Option(help="N-gram files: as or aa-az in v2, 0-9 in v3.")
    ] = None,
    contact: Annotated[
        str | None, typer.Option(envvar="TRUISM_CONTACT", help="Your e-mail or web address, for Wikimedia.")
    ] = None,
    mirror: Annotated[str | None, typer.Option(help="An address to use in place of the publisher's.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before a download over 1 GB.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the size.")] = False,
) -> None:
    """Download a corpus and print its folder. A download that was interrupted goes on where it stopped."""
    from rich.filesize import decimal

    from truism.corpus.downloads.catalog import EDITIONS, find_release
    from truism.corpus.downloads.client import Client
    from truism.corpus.downloads.folder import Folder

    folder = Folder(out or Path(dataset), dataset)
    edition = folder.edition(edition)
    contact = None if dataset in EDITIONS else contact or _ask_for_contact()
    with closing(Client(contact, on_retry=warn)) as client:
        release = find_release(client, dataset, edition=edition, parts=part or [], mirror=mirror)
        size, missing = sum(remote.size for remote in release.files), folder.missing_bytes(release)
        files = f"{len(release.files):,} file{'s' * (len(release.files) != 1)}"
        warn(f"{dataset} {release.edition}: {decimal(size)} in {files}, {decimal(missing)} still to fetch")
        if dry_run:
            return
        if missing > MAX_UNCONFIRMED_BYTES and not yes:
            _need_terminal("--yes", f"needed to fetch more than {decimal(MAX_UNCONFIRMED_BYTES)} unasked")
            typer.confirm("Fetch it?", abort=True, err=True)
        with _progress(size) as on_size:
            folder.fetch(client, release, on_size)
    typer.echo(folder.path)


def _ask_for_contact() -> str:
    _need_terminal("--contact", "Wikimedia wants an e-mail or web address at which it can reach you")
    return str(typer.prompt("Your e-mail or web address, which Wikimedia wants with downloads", err=True))


def _need_terminal(option: str, cause: str) -> None:
    if not sys.stdin.isatty():
        raise InputError(option, cause)


@contextmanager
def _progress(size: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn, TransferSpeedColumn

    columns = (BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as progress:
        task = progress.add_task("", total=size)
        yield lambda held: progress.update(task, completed=held)
