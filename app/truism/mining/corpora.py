"""The index in use, which follows the builds that are published in its folder."""

import logging
import time
import zlib
from pathlib import Path
from threading import Lock

from truism.errors import DataError
from truism.index import Index
from truism.index.remote import InfiniGram
from truism.mining.miner import Miner

_CHECK_SECONDS = 1.0


class Corpora:
    def __init__(self, directory: Path | None, data_dir: Path, infini_gram: str | None) -> None:
        self._directory, self._data_dir = directory, data_dir
        self._remote = InfiniGram(infini_gram) if infini_gram else None
        self._remote_version = zlib.crc32((infini_gram or "").encode())
        self._miner: Miner | None = None
        self._next_check = 0.0
        self._lock = Lock()

    @property
    def version(self) -> str:
        return f"{self.miner().index.version}{self._remote_version:x}"

    def miner(self) -> Miner:
        with self._lock:
            if self._miner is None:
                self._miner = self._open()
            elif self._directory and time.monotonic() > self._next_check:
                self._next_check = time.monotonic() + _CHECK_SECONDS
                try:
                    self._miner = self._miner if self._miner.index.is_current() else self._open()
                except DataError as error:
                    logging.getLogger("truism").warning("Keeping the index that is open: %s", error)
            return self._miner

    def _open(self) -> Miner:
        return Miner(Index.open(self._directory, self._data_dir), remote=self._remote)
