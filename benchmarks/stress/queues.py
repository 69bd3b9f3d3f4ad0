"""Large batches hold up nothing else, and a full queue says so at once."""

import time
from collections.abc import Iterator
from random import Random
from statistics import median

from truism.limits import MAX_BATCH
from truism.settings import Settings

from . import traffic
from .client import Reply
from .crowd import crowd
from .findings import Finding, promptness
from .rig import Server

_DEFAULTS = Settings.model_construct()
_EXCESS = 8  # clients more than a queue has places for


def beside_batches(service: Server, seconds: float) -> Iterator[Finding]:
    # Made beforehand, or making them would delay the timed clients.
    prepared = [traffic.batch(Random(seed), MAX_BATCH) for seed in range(10)]
    batches: list[Reply] = []
    heard: dict[str, list[Reply]] = {"/health": [], "/score": [], "/properties": []}
    with (
        crowd(service, 1, traffic.health, heard["/health"].append, pause=0.05),
        crowd(service, 1, traffic.score, heard["/score"].append, pause=0.05),
        crowd(service, 1, traffic.properties, heard["/properties"].append, pause=0.05),
        crowd(service, 2, lambda chance: chance.choice(prepared), batches.append),
    ):
        time.sleep(seconds)
    wrong = sum(not each.deserved for each in batches)
    yield Finding(
        f"Batches of {MAX_BATCH:,}, from two clients",
        f"median {median(each.seconds for each in batches):.1f} s of {len(batches)}; {wrong} wrong",
        not wrong,
    )
    for path, replies in heard.items():
        computed = [each.seconds for each in replies if each.cache != "hit"]
        yield promptness(f"`{path}` meanwhile", computed, sum(not each.deserved for each in replies))


def overfull(service: Server, seconds: float) -> Iterator[Finding]:
    for queue, places, draw in (
        ("queue", _DEFAULTS.threads + _DEFAULTS.queue_length, traffic.slow),
        ("queue of batches", 1 + _DEFAULTS.batch_queue_length, lambda chance: traffic.batch(chance, 1000)),
    ):
        replies: list[Reply] = []
        with crowd(service, places + _EXCESS, draw, replies.append):
            time.sleep(seconds)
        yield promptness(
            f"503 with `Retry-After`, past the {queue}",
            [each.seconds for each in replies if each.busy],
            sum(not (each.deserved or each.busy) for each in replies),
        )
