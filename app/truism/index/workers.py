"""Where shards are made: in local processes, or on a Dask cluster."""

import multiprocessing
import os
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

from truism.errors import InputError, TruismError

_RESUME = "Run the same command again to go on"


class Workers(NamedTuple):
    executor: Executor
    number: int


@contextmanager
def local_workers(number: int) -> Iterator[Workers]:
    spawn = multiprocessing.get_context("spawn")  # a process that runs a JVM must not fork
    pool = ProcessPoolExecutor(number, spawn, _end_with_parent) if number > 1 else ThreadPoolExecutor(1)
    try:
        with pool:
            yield Workers(pool, number)
    except BrokenExecutor:
        raise TruismError(
            f"A worker was killed, perhaps for lack of memory. {_RESUME}, with fewer --workers"
        ) from None


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise TruismError("A cluster needs Dask: in Truism's folder, run pip install '.[cluster]'") from None
    try:
        client: Any = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError("cluster", f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise InputError("cluster", f"has no workers. Start one: dask worker {address} --nthreads 1")
        try:
            yield Workers(client.get_executor(pure=False), threads)
        except KilledWorker:
            raise TruismError(
                f"Several workers died on one shard. {_RESUME}, with more memory for each"
            ) from None


def _end_with_parent() -> None:
    """A pool's processes would wait for ever on a parent that was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
