"""Wall-clock timing, with Truism's in-process caches on or off."""

import gc
from collections.abc import Callable, Iterable
from functools import lru_cache
from statistics import median
from time import perf_counter
from typing import TypeVar

from cachetools import Cache

T = TypeVar("T")
_MEMOISED = type(lru_cache(len))


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def typical(work: Callable[[T], object], inputs: Iterable[T]) -> float:
    """The median time, with each input asked once."""
    return median(seconds(work, each) for each in inputs)


def uncached(work: Callable[[T], object], inputs: Iterable[T]) -> float:
    """The same, with Truism's caches emptied before each input."""
    forget, times = forgetter(), []
    for each in inputs:
        forget()
        times.append(seconds(work, each))
    return median(times)


def forgetter() -> Callable[[], None]:
    """Find every cache of words or phrases in this process, so that a new one cannot be overlooked.

    Those are the bounded ones. An unbounded one holds what is loaded once, such as the lexicon.
    """
    clears = []
    for each in gc.get_objects():
        if issubclass(type(each), Cache):
            clears.append(each.clear)
        elif type(each) is _MEMOISED and each.cache_info().maxsize and each.__module__.startswith("truism"):
            clears.append(each.cache_clear)

    def forget() -> None:
        for clear in clears:
            clear()

    return forget
