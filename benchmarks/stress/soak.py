"""The long mixed load, during which Redis is killed and the index is swapped."""

import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import ceil
from pathlib import Path
from threading import Lock

from . import traffic
from .agreement import Sample
from .client import Reply
from .crowd import crowd
from .findings import Finding
from .rig import Rig, Server, eventually, megabytes

# The run is ten steps long. Memory is judged from well after the faults, when the caches have filled again.
STEPS, KILL_STEP, SWAP_STEP, SETTLED_STEP = 10, 2, 3, 6
MAX_GROWTH = 0.05
SECONDS_TO_JUDGE_MEMORY = 300
SAMPLED_SECONDS = 30  # the sample is as many replies as this much of the run gives
_AFTERMATH_REQUESTS = 100
_CHANGING = ("/health", "/metrics")


class Soak:
    def __init__(self, rig: Rig, service: Server, redis: Server, build: Path) -> None:
        self.samples: list[Sample] = []
        self._rig, self._service, self._redis = rig, service, redis
        self._builds = [build]
        self._swap_began = self._swap_ended = float("inf")
        self._tally: Counter[str] = Counter()
        self._heard: list[tuple[float, Reply]] = []
        self._lock = Lock()

    def run(self, seconds: float, clients: int) -> Iterator[Finding]:
        memory, faults = [megabytes(self._service.process)], []
        start, own_start = time.monotonic(), time.process_time()
        hear = partial(self._hear, ceil(seconds / SAMPLED_SECONDS))
        # The crowd goes on until the faults are over, however short the run.
        with crowd(self._service, clients, traffic.mixed, hear), ThreadPoolExecutor(1) as thread:
            for step in range(1, STEPS + 1):
                time.sleep(max(0, start + seconds * step / STEPS - time.monotonic()))
                memory.append(megabytes(self._service.process))
                if fault := {KILL_STEP: self._kill_redis, SWAP_STEP: self._swap_index}.get(step):
                    faults.append(thread.submit(fault))
        self.samples = [Sample(reply, self._builds_for(at, reply)) for at, reply in self._heard]
        yield self._load(clients, time.monotonic() - start, time.process_time() - own_start)
        yield from (fault.result() for fault in faults)
        yield _flatness(memory, seconds)

    def _hear(self, stride: int, reply: Reply) -> None:
        with self._lock:
            self._tally.update(all=1, busy=reply.busy, hits=reply.cache == "hit")
            if not (reply.deserved or reply.busy):
                self._tally["failed"] += 1
                self._rig.note(reply.request, f"got {reply.status}: {reply.body[:500]!r}")
            due = self._tally["all"] % stride == 0
            if due and reply.deserved and reply.request.target not in _CHANGING:
                self._heard.append((time.monotonic(), reply))

    def _builds_for(self, heard_at: float, reply: Reply) -> list[Path]:
        """A request that overlaps the swap may be answered from either build."""
        if heard_at < self._swap_began:
            return self._builds[:1]
        return self._builds[1:] if heard_at - reply.seconds > self._swap_ended else self._builds

    def _load(self, clients: int, seconds: float, own_seconds: float) -> Finding:
        total, hits, busy, failed = (self._tally[name] for name in ("all", "hits", "busy", "failed"))
        return Finding(
            f"{clients} clients, {seconds:,.0f} s",
            f"{total:,} requests ({total / seconds:,.0f} a second, {hits / total:.0%} cached);"
            f" {failed:,} failed, {busy:,} told to retry;"
            f" the clients took {own_seconds / seconds:.0%} of a core",
            not failed,
        )

    def _kill_redis(self) -> Finding:
        # A Redis that the service had already given up on would prove nothing.
        in_use = eventually(lambda: self._cache_is_up() is True, 10, self._service.process)
        before = self._tally.copy()
        self._redis.process.kill()
        noticed = eventually(lambda: self._cache_is_up() is False, 10, self._service.process)
        return self._aftermath("Redis killed with SIGKILL", before, bool(in_use and noticed))

    def _cache_is_up(self) -> bool | None:
        return self._service.health().get("cache", {}).get("up")

    def _swap_index(self) -> Finding:
        old, before, self._swap_began = self._index_version(), self._tally.copy(), time.monotonic()
        self._builds.append(self._rig.build(seed=2))
        noticed = eventually(lambda: self._index_version() not in (None, old), 10, self._service.process)
        self._swap_ended = time.monotonic()
        return self._aftermath("Index swapped by a new build", before, bool(noticed))

    def _index_version(self) -> str | None:
        return self._service.health().get("index", {}).get("version")

    def _aftermath(self, fault: str, before: Counter[str], noticed: bool) -> Finding:
        enough = self._tally["all"] + _AFTERMATH_REQUESTS
        answering = eventually(lambda: self._tally["all"] >= enough, 120, self._service.process)
        since = self._tally.copy() - before
        return Finding(
            fault,
            f"{since['failed']:,} of {since['all']:,} requests failed;"
            f" `/health` {'showed' if noticed else 'did not show'} the change",
            noticed and bool(answering) and not since["failed"],
        )


def _flatness(memory: list[float], seconds: float) -> Finding:
    series = ", ".join(f"{each:.0f}" for each in memory)
    growth = memory[-1] - memory[SETTLED_STEP]
    flat = memory[-1] > 0 and growth <= MAX_GROWTH * memory[SETTLED_STEP]
    return Finding(
        f"Resident MB, every {seconds / STEPS:.0f} s",
        f"{series}; {growth:+.0f} in the last {1 - SETTLED_STEP / STEPS:.0%}",
        flat if seconds >= SECONDS_TO_JUDGE_MEMORY else None,
    )
