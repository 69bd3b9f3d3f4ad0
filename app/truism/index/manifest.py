"""The file that says what an index holds. Replacing it publishes a build."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from shutil import rmtree
from uuid import uuid4

import orjson

from truism.errors import DataError

FORMAT = 1
MANIFEST = "index.json"


@dataclass(frozen=True)
class Shard:
    name: str  # a hash of what went into it
    source: str
    pieces: dict[str, str]  # each one's name, with that of its file
    documents: int
    tokens: int


@dataclass(frozen=True)
class Manifest:
    version: str
    sentences: bool  # whether the shards are there, with their positional text
    shards: list[Shard]
    format: int = FORMAT

    def counts_folder(self, directory: Path) -> Path:
        return directory / "counts" / self.version

    def publish(self, directory: Path) -> None:
        draft = directory / f"{MANIFEST}.draft"
        try:
            draft.write_bytes(orjson.dumps(self, option=orjson.OPT_INDENT_2))
            _sync(draft)
            draft.replace(directory / MANIFEST)
        except OSError as error:
            raise unwritable(directory / MANIFEST, error) from None


def shard_folder(directory: Path, name: str) -> Path:
    return directory / "shards" / name


def read_manifest(directory: Path) -> Manifest:
    path = _manifest_file(directory)
    return parse_manifest(path.read_bytes(), path)


def manifest_stamp(directory: Path) -> tuple[int, int]:
    """Changes with each publication, and is cheaper to get than a large manifest."""
    status = _manifest_file(directory).stat()
    return status.st_ino, status.st_mtime_ns


def _manifest_file(directory: Path) -> Path:
    if not (path := directory / MANIFEST).is_file():
        raise DataError(f"{directory} holds no index. Make one: truism index build --help")
    return path


def parse_manifest(content: bytes, path: Path) -> Manifest:
    try:
        fields = orjson.loads(content)
        if fields["format"] != FORMAT:
            raise ValueError(f"its format is {fields['format']}, and this Truism reads {FORMAT}")
        return Manifest(
            fields["version"], fields["sentences"], [Shard(**shard) for shard in fields["shards"]]
        )
    except (ValueError, KeyError, TypeError) as error:
        raise DataError(f"{path} cannot be read ({error}). Build the index again in a new folder") from error


@contextmanager
def whole_or_not_at_all(folder: Path) -> Iterator[Path]:
    """Give a draft to fill, which becomes `folder` only once that has succeeded."""
    draft = folder.with_name(f"{folder.name}.{uuid4().hex[:8]}.draft")
    try:
        draft.mkdir(parents=True)
        yield draft
        for path in filter(Path.is_file, draft.rglob("*")):
            _sync(path)
        # Folders are named by their content, so one that appeared meanwhile is as good.
        if not folder.exists():
            draft.rename(folder)
    except OSError as error:
        raise unwritable(folder, error) from None
    finally:
        rmtree(draft, ignore_errors=True)


def unwritable(path: Path, error: object) -> DataError:
    return DataError(f"{path} could not be written ({error}). Check the disk's free space and permissions")


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
