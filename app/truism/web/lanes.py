"""Threads with a bounded queue, which keep the engine's work off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


class BusyError(Exception):
    """A queue is full."""


class Lane:
    def __init__(self, *, threads: int, queue_length: int) -> None:
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix="truism")
        self._places = asyncio.Semaphore(threads + queue_length)

    def place(self) -> asyncio.Semaphore:
        if self._places.locked():
            raise BusyError
        return self._places

    async def run(self, work: Callable[[], T]) -> T:
        async with self.place():
            return await asyncio.wrap_future(self._threads.submit(work))
