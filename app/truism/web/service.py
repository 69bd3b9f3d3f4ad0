"""The engine as the routes use it: loaded in the background, behind a cache and two queues."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import orjson
from uvicorn.config import STARTUP_FAILURE

from truism.errors import TruismError
from truism.index import lucene
from truism.settings import Settings
from truism.web.cache import Cache, Outcome, Reply
from truism.web.lanes import Lane
from truism.web.schemas import CacheState, Health, Question
from truism.web.stores import MemoryStore, RedisStore

if TYPE_CHECKING:
    from truism.engine import Truism

Ask = Callable[["Truism"], object]
_log = logging.getLogger("uvicorn.error")


class Service:
    _engine: "Truism"  # once it is ready

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        seconds = settings.cache_seconds
        self._redis = RedisStore(settings.redis_url, seconds=seconds) if settings.redis_url else None
        self._cache = Cache(MemoryStore(seconds=seconds, megabytes=settings.cache_megabytes), self._redis)
        self._lane = Lane(threads=settings.threads, queue_length=settings.queue_length)
        self._batch_lane = Lane(threads=1, queue_length=settings.batch_queue_length)
        self._ready = asyncio.Event()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as background:
            background.create_task(self._load())
            watching = background.create_task(self._redis.watch()) if self._redis else None
            yield
            if watching:
                watching.cancel()

    async def cached(self, question: Question, ask: Ask) -> tuple[bytes, Outcome]:
        """Give the JSON of `ask(engine)`, which is the answer to the question."""
        engine = await self._loaded()
        key = f"{engine.version} {question.key()}"
        return await self._cache.fetch(key, lambda: self._lane.run(lambda: _reply(ask(engine))))

    async def computed(self, ask: Ask, *, big: bool = False) -> bytes:
        """Give the JSON of `ask(engine)`. Big jobs queue apart, so that they cannot occupy every thread."""
        engine = await self._loaded()
        return await (self._batch_lane if big else self._lane).run(lambda: orjson.dumps(ask(engine)))

    def health(self) -> Health:
        cache = CacheState("redis", self._redis.up) if self._redis else CacheState("memory", up=True)
        if not self._ready.is_set():
            return Health("starting", version=None, model=None, index=None, cache=cache)
        info = self._engine.info()
        return Health("ready", self._engine.version, info.model, info.index, cache)

    async def _loaded(self) -> "Truism":
        if not self._ready.is_set():
            async with self._lane.place():
                await self._ready.wait()
        return self._engine

    async def _load(self) -> None:
        try:
            self._engine, _ = await asyncio.gather(
                asyncio.to_thread(self._settings.engine), asyncio.to_thread(lucene.warm_up)
            )
            await asyncio.to_thread(self._engine.load)
        except Exception as error:
            _log.error("Cannot start: %s", error, exc_info=not isinstance(error, TruismError))
            # With this status, uvicorn stops the other workers instead of restarting this one.
            os._exit(STARTUP_FAILURE)
        gc.freeze()  # or each full collection would stop all requests to walk the loaded modules and tables
        # Each torch call gives up the GIL, and by default a big batch's Python would then keep it for 5 ms.
        sys.setswitchinterval(0.0005)
        _log.info("Ready.")
        self._ready.set()


def _reply(result: object) -> Reply:
    return Reply(orjson.dumps(result), complete=not getattr(result, "unavailable", None))
