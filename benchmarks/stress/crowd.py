"""Many clients at once, each of which waits for a reply before it asks again."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from threading import Event

from .client import Reply, Request
from .rig import Server

_BACK_OFF_SECONDS = 0.2


@contextmanager
def crowd(
    service: Server,
    clients: int,
    draw: Callable[[Random], Request],
    hear: Callable[[Reply], object],
    pause: float = 0,
) -> Iterator[None]:
    """The clients ask until the block ends, each from a seed of its own. `hear` gets every reply."""
    done = Event()

    def keep_asking(number: int) -> None:
        chance = Random(f"{draw.__name__} {number}")
        with service.client() as client:
            while not done.is_set():
                hear(reply := client.ask(draw(chance)))
                done.wait(pause if reply.deserved else _BACK_OFF_SECONDS)

    with ThreadPoolExecutor(clients) as threads:
        try:
            asking = threads.map(keep_asking, range(clients))
            yield
        finally:
            done.set()
        list(asking)  # raises what a client raised
