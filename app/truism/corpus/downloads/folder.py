"""A folder of downloads. Unfinished files are hidden, so that no reader takes one for a corpus."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
from filelock import FileLock, Timeout

from truism.corpus.downloads.catalog import Release
from truism.corpus.downloads.client import Client, Remote
from truism.errors import DataError

FORMAT = 1


class Folder:
    """It keeps to one edition of one dataset, since an index of two would count their text twice."""

    def __init__(self, path: Path, dataset: str) -> None:
        self.path, self._dataset = path, dataset
        self._record = path / ".truism-fetch.json"

    def edition(self, asked: str | None) -> str | None:
        """Give the edition that the folder was begun with, or else the one asked for."""
        if not self._record.exists():
            return asked
        dataset, edition = self._read_record()
        if dataset != self._dataset or asked not in (None, edition):
            raise DataError(f"{self.path} holds {dataset} {edition}; name another folder with --out")
        return edition

    def missing_bytes(self, release: Release) -> int:
        copies = ((remote, self.path / remote.name, self._part(remote)) for remote in release.files)
        return sum(remote.size - _size(part) for remote, whole, part in copies if _size(whole) != remote.size)

    def fetch(self, client: Client, release: Release, on_size: Callable[[int], None]) -> None:
        """Get what is missing or damaged. `on_size` hears how many of the release's bytes are here."""
        self.path.mkdir(parents=True, exist_ok=True)
        with self._reserved(release):
            done = 0
            for remote in release.files:
                if not remote.is_copied_in(self.path / remote.name):
                    self._fetch(client, remote, lambda size: on_size(done + size))  # noqa: B023
                done += remote.size
                on_size(done)

    def _read_record(self) -> tuple[str, str]:
        with suppress(orjson.JSONDecodeError):
            match orjson.loads(self._record.read_bytes()):
                case {"format": format_, "dataset": str(dataset), "edition": str(edition)} if (
                    format_ == FORMAT
                ):
                    return dataset, edition
        raise DataError(f"{self._record} is damaged or from another version of Truism; delete it")

    @contextmanager
    def _reserved(self, release: Release) -> Iterator[None]:
        try:
            with FileLock(self.path / ".truism-fetch.lock", blocking=False):
                needed, free = self.missing_bytes(release), shutil.disk_usage(self.path).free
                if needed > free:
                    raise DataError(f"{self.path} has room for {free:,} bytes, and {needed:,} are needed")
                self.edition(release.edition)
                if not self._record.exists():
                    record = {"format": FORMAT, "dataset": self._dataset, "edition": release.edition}
                    self._record.write_bytes(orjson.dumps(record))
                yield
        except Timeout:
            raise DataError(f"Another fetch is writing to {self.path}. Wait for it to end") from None

    def _fetch(self, client: Client, remote: Remote, on_size: Callable[[int], None]) -> None:
        whole, part = self.path / remote.name, self._part(remote)
        for outdated in set(self.path.glob(f".{remote.name}.*.part")) - {part}:
            outdated.unlink()
        try:
            client.complete(remote, part, on_size)
            with part.open("ab") as file:
                os.fsync(file.fileno())
        except OSError as error:
            raise DataError(f"{whole} cannot be written: {error.strerror}; fetch again to resume") from None
        if not remote.is_copied_in(part):
            part.unlink()
            raise DataError(f"{remote.url} does not match its published checksum; fetch again")
        part.replace(whole)

    def _part(self, remote: Remote) -> Path:
        """Name it after the file's version, so that a changed file starts anew."""
        version = repr((remote.size, remote.checksum or remote.validator))
        return self.path / f".{remote.name}.{hashlib.sha256(version.encode()).hexdigest()[:12]}.part"


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
