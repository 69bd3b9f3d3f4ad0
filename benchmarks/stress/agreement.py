"""Compare replies given under load with those that one client gets from a fresh service with no cache."""

from math import inf
from pathlib import Path
from typing import NamedTuple

import orjson

from .client import Reply, Request
from .findings import Finding
from .rig import Rig

LAST_DIGIT = 1e-4


class Sample(NamedTuple):
    reply: Reply
    builds: list[Path]  # those that it may have come from


def agreement(rig: Rig, samples: list[Sample]) -> Finding:
    asked: dict[Path, dict[Request, None]] = {}
    for reply, builds in samples:
        for build in builds:
            asked.setdefault(build, {})[reply.request] = None
    alone = {}
    for build, requests in asked.items():
        with rig.service(build, cache_megabytes=0) as service, service.client() as client:
            alone[build] = {request: client.ask(request).body for request in requests}

    gaps = []
    for reply, builds in samples:
        bodies = [alone[build][reply.request] for build in builds]
        gaps.append(round(min(_gap(_parsed(reply.body), _parsed(body)) for body in bodies), 9))
        if gaps[-1] > LAST_DIGIT:
            rig.note(reply.request, f"under load: {reply.body!r}", *(f"alone: {body!r}" for body in bodies))
    wrong, largest = sum(gap > LAST_DIGIT for gap in gaps), max(set(gaps) - {inf}, default=0)
    return Finding(
        "The answers that one client gets",
        f"of {len(gaps):,} sampled, {gaps.count(0):,} are the same and {wrong:,} differ past the last digit;"
        f" largest difference {largest:g}",
        bool(gaps) and not wrong,
    )


def _parsed(body: bytes) -> object:
    return orjson.loads(body) if body.startswith(b"{") else body


def _gap(one: object, other: object) -> float:
    """The largest difference between two replies' fractions; infinite if anything else differs."""
    match one, other:
        case float(), float():
            return abs(one - other)
        case dict(), dict() if one.keys() == other.keys():
            return max((_gap(one[key], other[key]) for key in one), default=0)
        case list(), list() if len(one) == len(other):
            return max(map(_gap, one, other), default=0)
    return 0 if one == other else inf
