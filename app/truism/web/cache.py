"""Compute each reply once, and keep its bytes."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from truism.web.metrics import CACHE_LOOKUPS
from truism.web.stores import MemoryStore, RedisStore

Outcome = Literal["hit", "miss", "shared"]


class Reply(NamedTuple):
    body: bytes
    complete: bool  # False when a source failed to answer: the next request should ask again


class Cache:
    def __init__(self, memory: MemoryStore, redis: RedisStore | None) -> None:
        self._memory = memory
        self._redis = redis
        self._in_flight: dict[str, asyncio.Task[bytes]] = {}

    async def fetch(self, key: str, compute: Callable[[], Awaitable[Reply]]) -> tuple[bytes, Outcome]:
        outcome: Outcome = "hit"
        task = self._in_flight.get(key)
        body = None if task else await self._store().get(key)
        if body is None:
            task = task or self._in_flight.get(key)  # another request may have begun while Redis answered
            outcome = "shared" if task else "miss"
            if task is None:
                task = self._in_flight[key] = asyncio.create_task(self._fill(key, compute))
            body = await asyncio.shield(task)
        CACHE_LOOKUPS.labels(outcome).inc()
        return body, outcome

    async def _fill(self, key: str, compute: Callable[[], Awaitable[Reply]]) -> bytes:
        try:
            reply = await compute()
            if reply.complete:
                await self._store().set(key, reply.body)
            return reply.body
        finally:
            del self._in_flight[key]

    def _store(self) -> MemoryStore | RedisStore:
        return self._redis if self._redis and self._redis.up else self._memory
