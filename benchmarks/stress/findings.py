"""A row of the report."""

from statistics import median
from typing import NamedTuple

# What "at once" means, on cores that the clients share with the service.
MEDIAN_SECONDS, WORST_SECONDS = 0.1, 1.0


class Finding(NamedTuple):
    check: str
    measured: str
    passed: bool | None  # None if the run was too short to tell


def promptness(check: str, seconds: list[float], wrong: int) -> Finding:
    if not seconds:
        return Finding(check, f"no such reply; {wrong:,} wrong", False)
    middle, worst = median(seconds), max(seconds)
    return Finding(
        check,
        f"median {middle * 1000:,.1f} ms, worst {worst * 1000:,.0f} ms of {len(seconds):,}; {wrong:,} wrong",
        not wrong and middle <= MEDIAN_SECONDS and worst <= WORST_SECONDS,
    )
