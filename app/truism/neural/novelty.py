"""Tell what is new to a model's training set, from hashes alone."""

import zlib
from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from truism.text.relations import Triple


class Seen:
    """The 32-bit hashes of the training triples and phrases. About 1 new one in 8,000 passes as seen."""

    def __init__(self, hashes: NDArray[np.uint32]) -> None:
        self.hashes = hashes

    @classmethod
    def of(cls, triples: Iterable[Triple]) -> Self:
        hashes = [_hash(item) for triple in triples for item in (triple, triple.head, triple.tail)]
        return cls(np.unique(np.array(hashes, dtype=np.uint32)))

    def __or__(self, other: Self) -> Self:
        return type(self)(np.union1d(self.hashes, other.hashes))

    def __contains__(self, item: Triple | str) -> bool:
        wanted = np.uint32(_hash(item))
        return bool(self.hashes.take(self.hashes.searchsorted(wanted), mode="clip") == wanted)


def _hash(item: Triple | str) -> int:
    return zlib.crc32((item if isinstance(item, str) else "\t".join(item)).encode())
