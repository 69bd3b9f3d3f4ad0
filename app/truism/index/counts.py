"""The counts half of an index: a blob for each noun in Lucene, and the tables that the blobs refer to."""

import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from lzma import LZMAError
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from truism.errors import DataError
from truism.index.lucene import write_blobs
from truism.index.patterns import KINDS

# How a noun and a filler met: in the noun's own article, a few words apart, or in the pattern of this number.
OWN, NEAR, FIRST_PATTERN = range(3)
# A blob is rows of this, sorted by filler.
ROW = np.dtype([("filler", "<u4"), ("channel", "<u2"), ("source", "u1"), ("count", "<u4")])
Rows = NDArray[np.void]
MAX_COUNT = 2**32 - 1


@dataclass(frozen=True)
class Tables:
    sources: list[str]
    # Grouped by kind. Each kind starts with "", whose counts stand for the fillers that were pruned.
    fillers: NDArray[np.object_]
    totals: NDArray[np.float32]  # by filler, source and channel, with all patterns as one channel
    pattern_hits: NDArray[np.float64]  # on the scale of `scales`
    nouns: list[str]
    frequencies: NDArray[np.int64]  # each noun's pattern hits, on that scale too

    @property
    def kind_starts(self) -> NDArray[np.intp]:
        """Where each kind's fillers start, and where the last one's end."""
        return np.append(np.flatnonzero(self.fillers == "")[: len(KINDS)], len(self.fillers))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        texts = {"sources": self.sources, "fillers": list(self.fillers), "nouns": self.nouns}
        encoded = {
            name: np.frombuffer("\n".join([*each, ""]).encode(), np.uint8) for name, each in texts.items()
        }
        return {
            **encoded,
            "totals": self.totals,
            "pattern_hits": self.pattern_hits,
            "frequencies": self.frequencies,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Tables":
        sources, fillers, nouns = (
            arrays[name].tobytes().decode().split("\n")[:-1] for name in ("sources", "fillers", "nouns")
        )
        return cls(
            sources,
            np.array(fillers, object),
            arrays["totals"],
            arrays["pattern_hits"],
            nouns,
            arrays["frequencies"],
        )


def scales(hits: NDArray[Any]) -> NDArray[np.float64]:
    """Bring sources of these sizes to a common scale: hits in five million. Smaller ones stay as they are."""
    return np.asarray(5e6 / np.maximum(hits, 5e6), np.float64)


def write_counts(folder: Path, tables: Tables, rows: Iterable[Rows]) -> None:
    """Store each noun's rows, which come in the order of `tables.nouns`."""
    write_blobs(folder / "blobs", zip(tables.nouns, (each.tobytes() for each in rows), strict=True))
    np.savez(folder / "tables.npz", allow_pickle=False, **tables.to_arrays())


def read_arrays(path: Path, fix: str) -> dict[str, NDArray[Any]]:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return dict(arrays)
    except (OSError, ValueError, EOFError, LZMAError, zipfile.BadZipFile) as error:
        raise DataError(f"{path} is damaged ({error}). {fix}") from error
