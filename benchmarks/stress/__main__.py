"""Stress a service of its own on loopback, print a table, and exit with status 1 if a check fails.

python -m benchmarks.stress SCRATCH [--minutes 10] [--clients 64]
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated

import typer

from . import queues, refusals
from .agreement import agreement
from .findings import Finding
from .rig import Rig
from .soak import Soak

VERDICTS = {True: "pass", False: "**FAIL**", None: "run too short"}


def findings(rig: Rig, seconds: float, clients: int) -> Iterator[Finding]:
    brief = max(3, seconds / 30)
    first_build = rig.build(seed=1)
    with rig.redis() as redis, rig.service(rig.index, redis_url=f"redis://127.0.0.1:{redis.port}") as service:
        # Before any load, since memory that it had freed would hide growth.
        yield from refusals.of_requests(service)
        yield refusals.of_a_line(rig)
        soak = Soak(rig, service, redis, first_build)
        yield from soak.run(seconds, clients)
        yield from queues.beside_batches(service, brief)
        yield from queues.overfull(service, brief)
    yield agreement(rig, soak.samples)


def main(
    scratch: Annotated[Path, typer.Argument(help="Each run leaves a folder here, with its logs.")],
    minutes: Annotated[float, typer.Option(min=0.1, help="How long the mixed load lasts.")] = 10,
    clients: Annotated[int, typer.Option(min=1)] = 64,
) -> None:
    """Needs redis-server."""
    scratch.mkdir(parents=True, exist_ok=True)
    rig = Rig(Path(mkdtemp(prefix="stress-", dir=scratch.resolve())))
    typer.echo(f"Logs are in {rig.folder}", err=True)
    print("| Check | Measured | Verdict |\n|---|---|---|")
    failed = False
    for check, measured, passed in findings(rig, minutes * 60, clients):
        print(f"| {check} | {measured} | {VERDICTS[passed]} |", flush=True)
        failed |= passed is False
    raise typer.Exit(failed)


if __name__ == "__main__":
    typer.run(main)
