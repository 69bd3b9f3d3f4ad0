"""Find input files and open them, compressed or not."""

import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from xopen import xopen

from truism.errors import DataError

STDIN = Path("-")
MAX_LINE_CHARACTERS = 32_000_000

# Hidden files, and those that come with a corpus and hold none of its text.
_NO_CORPUS = re.compile(r"^\.|^(?:__MACOSX|_SUCCESS|Thumbs\.db|desktop\.ini|SHA\d+SUMS)$|multistream-index")


def files(paths: Iterable[Path]) -> list[Path]:
    """List the given files, and the files under the given folders, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise DataError(f"{path} does not exist")
        listed = _under(path) if path.is_dir() else [path]
        if not listed:
            raise DataError(f"{path} is a folder with no files to read")
        for file in listed:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _under(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(_NO_CORPUS.search, path.relative_to(folder).parts))
    )


def place(path: Path, line: int | None = None) -> str:
    """
    >>> place(Path("facts.csv"), 3), place(STDIN)
    ('facts.csv, line 3', 'standard input')
    """
    name = "standard input" if path == STDIN else str(path)
    return f"{name}, line {line}" if line else name


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a plain, gz, bz2, xz or zst file, or STDIN. A failure to read it becomes a DataError."""
    with ExitStack() as stack:
        try:
            source = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise DataError(f"{path} cannot be read: {error.strerror}") from None
        file = xopen(source, "rb", threads=0)
        if file is not source:
            stack.enter_context(file)
        yield stack.enter_context(io.BufferedReader(_NamedReads(file, path), 1 << 17))


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a file as `open_bytes` does, as UTF-8 text."""
    try:
        with open_bytes(path) as raw, io.TextIOWrapper(raw, encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise DataError(
            f'{place(path)} is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as "CSV UTF-8")'
        ) from None


@contextmanager
def open_lines(path: Path) -> Iterator[Iterator[str]]:
    """Open a file as `open_text` does, and refuse a line that is too long before it fills the memory."""

    def lines(file: TextIO) -> Iterator[str]:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise DataError(
                    f"{place(path, number)}: over {MAX_LINE_CHARACTERS:,} characters; write one record a line"
                )
            yield line

    with open_text(path) as file:
        yield lines(file)


def damaged(path: Path, cause: Exception) -> DataError:
    return DataError(f"{place(path)} is cut short or damaged ({cause}); download or copy it again")


class _NamedReads(io.RawIOBase):
    def __init__(self, file: Any, path: Path) -> None:
        self._file, self._path = file, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._file.readinto1(buffer))
        except Exception as error:  # each decompressor has exceptions of its own
            raise damaged(self._path, error) from None
