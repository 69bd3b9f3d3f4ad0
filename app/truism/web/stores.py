"""Where cached replies are kept: in this process, or in Redis."""

import asyncio
import hashlib
import logging
import zlib
from collections.abc import Awaitable
from typing import TypeVar

from cachetools import TTLCache
from redis.asyncio import BlockingConnectionPool, Redis

T = TypeVar("T")

_ENTRY_OVERHEAD_BYTES = 1000  # an entry's key and bookkeeping
_REDIS_PATIENCE_SECONDS = 0.25
_REDIS_PING_SECONDS = 1
_log = logging.getLogger("uvicorn.error")


class MemoryStore:
    def __init__(self, *, seconds: int, megabytes: int) -> None:
        self._entries: TTLCache[str, bytes] = TTLCache(
            megabytes << 20, seconds, getsizeof=lambda body: len(body) + _ENTRY_OVERHEAD_BYTES
        )

    async def get(self, key: str) -> bytes | None:
        return self._entries.get(key)

    async def set(self, key: str, body: bytes) -> None:
        if self._entries.getsizeof(body) <= self._entries.maxsize:
            # A copy: orjson's bytes keep spare room, and would pin memory amid a thread's scratch space.
            self._entries[key] = bytes(memoryview(body))


class RedisStore:
    """No failure of Redis escapes: it clears `up` until `watch` hears from Redis again."""

    def __init__(self, url: str, *, seconds: int) -> None:
        self.up = True
        self._redis = Redis.from_pool(BlockingConnectionPool.from_url(url))
        self._seconds = seconds

    async def get(self, key: str) -> bytes | None:
        # Unlike GET, MGET takes a value of the wrong type for a missing one.
        [entry] = await self._attempt(self._redis.mget(_name(key))) or [None]
        if isinstance(entry, bytes) and entry[:4] == _checksum(key, body := entry[4:]):
            return body
        return None

    async def set(self, key: str, body: bytes) -> None:
        await self._attempt(self._redis.set(_name(key), _checksum(key, body) + body, ex=self._seconds))

    async def watch(self) -> None:
        async with self._redis:
            while True:
                if await self._attempt(self._redis.ping()) and not self.up:
                    _log.info("Redis answers again.")
                    self.up = True
                await asyncio.sleep(_REDIS_PING_SECONDS)

    async def _attempt(self, command: Awaitable[T]) -> T | None:
        try:
            async with asyncio.timeout(_REDIS_PATIENCE_SECONDS):
                return await command
        except Exception as error:  # a peer that talks nonsense raises more kinds than RedisError
            if self.up:
                _log.warning("Caching in memory until Redis answers: %r", error)
            self.up = False
            return None


def _name(key: str) -> str:
    return f"truism:1:{hashlib.sha256(key.encode()).hexdigest()}"


def _checksum(key: str, body: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(key.encode())).to_bytes(4)
