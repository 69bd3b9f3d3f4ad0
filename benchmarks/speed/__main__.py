"""Read the command line, and print the two tables as their rows are measured."""

import os
import platform
import re
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from contextlib import suppress
from pathlib import Path
from shutil import which

from . import __doc__ as usage

COMPARISONS = ("markov", "tuples", "properties", "score", "generate", "cached", "start")
JOBS = (*COMPARISONS, "latency")


def main() -> None:
    parser = ArgumentParser(__package__, description=usage, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds wikipedia/ and conceptnet/")
    parser.add_argument("scratch", type=Path, help="where the indexes are kept")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, metavar="NAME", help=", ".join(JOBS))
    parser.add_argument("--quick", action="store_true", help="tiny inputs, to see that it runs")
    parser.add_argument("--threads", type=int, default=1, help="for arithmetic, on both sides")
    options = parser.parse_args()
    if "cached" in options.only and not which("wrk"):
        parser.error("the job 'cached' needs wrk: install it, or name the other jobs with --only")
    set_environment(options.threads)

    # These import torch and NumPy, which read the environment once.
    from . import comparisons, latency
    from .report import print_table
    from .workspace import Workspace

    space = Workspace(options.data, options.scratch, quick=options.quick)
    size = "; a quick run, whose figures mean little" * options.quick
    print(f"{processor()}, {os.cpu_count()} logical cores; threads on each side: {options.threads}{size}")
    if jobs := [getattr(comparisons, name) for name in COMPARISONS if name in options.only]:
        print_table(comparisons.COLUMNS, (row for job in jobs for row in job(space)), comparisons.NOTE)
    if "latency" in options.only:
        print_table(latency.COLUMNS, latency.rows(space), latency.NOTE)


def set_environment(threads: int) -> None:
    """The same for this process and those that it starts, with none of the user's Truism settings."""
    for name in [name for name in os.environ if name.startswith("TRUISM_")]:
        del os.environ[name]
    for library in ("OMP", "MKL", "OPENBLAS", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = str(threads)


def processor() -> str:
    with suppress(OSError):
        if name := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return name[1]
    return platform.processor() or platform.machine()


if __name__ == "__main__":
    main()
