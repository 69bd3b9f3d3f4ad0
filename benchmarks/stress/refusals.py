"""Input past a stated limit is refused for that reason, quickly, and without being held in memory."""

import gzip
import time
from collections.abc import Iterator
from functools import partial
from itertools import repeat

from truism import limits
from truism.corpus.files import MAX_LINE_CHARACTERS
from truism.index.queries import MAX_WORDS

from .client import Request, get, post
from .findings import WORST_SECONDS, Finding
from .rig import TRUISM, Rig, Server, megabytes, with_peak

MAX_GROWTH_MEGABYTES = 128
_HUGE_MEGABYTES = 2 * MAX_GROWTH_MEGABYTES
_MEGABYTE = b"x" * 1_000_000


def of_requests(service: Server) -> Iterator[Finding]:
    for limit, (cause, requests) in _past_limits().items():
        before = megabytes(service.process)
        replies, peak = with_peak(service.process, partial(list, map(service.ask, requests)))
        refused = all(each.deserved and cause.encode() in each.body for each in replies)
        statuses = ", ".join(sorted({str(each.status) for each in replies}))
        yield _finding(limit, statuses, refused, max(each.seconds for each in replies), peak - before)


def _past_limits() -> dict[str, tuple[str, list[Request]]]:
    """Each limit, with words that its refusal holds, and requests from just past it to far past it."""
    ice = {"head": "ice", "relation": "IsA", "tail": "food"}
    room, long = limits.MAX_BATCH_BYTES - 100, "x" * (limits.MAX_PHRASE_CHARACTERS + 1)
    wordy, too_many = "x " * (limits.MAX_PHRASE_WORDS + 1), limits.MAX_LIMIT + 1

    def oversized(path: str, limit: int) -> tuple[str, list[Request]]:
        bodies = (b" " * (limit + 1), repeat(_MEGABYTE, _HUGE_MEGABYTES))
        return f"{limit:,} bytes", [Request(path, body, 413) for body in bodies]

    def batch(*triples: object) -> Request:
        return post("/score/batch", 422, triples=triples)

    def nested(depth: int) -> Request:
        return Request("/score/batch", b'{"triples": ' + b"[" * depth + b"]" * depth + b"}", 422)

    return {
        f"Body, up to {_HUGE_MEGABYTES} MB": oversized("/score", limits.MAX_BODY_BYTES),
        f"Batch's body, up to {_HUGE_MEGABYTES} MB": oversized("/score/batch", limits.MAX_BATCH_BYTES),
        "Characters in a phrase": (
            str(limits.MAX_PHRASE_CHARACTERS),
            [
                get("/properties", 422, noun=long),
                get("/lookup", 422, pattern=f"{long} *"),
                batch(ice | {"head": "x" * room}),
            ],
        ),
        "Words in a phrase or a pattern": (
            "words",
            [get("/properties", 422, noun=wordy), get("/lookup", 422, pattern="x " * MAX_WORDS + "*")],
        ),
        "`k`": (
            f"equal to {limits.MAX_K}",
            [post("/generate", 422, head="ice", k=k) for k in (limits.MAX_K + 1, 10**18)],
        ),
        "`limit`, `min_support`, properties in a search": (
            "should",
            [
                get("/properties", 422, noun="ice", limit=too_many),
                get("/properties", 422, noun="ice", min_support=too_many),
                get("/search", 422, property=["red"] * (limits.MAX_SEARCH_PROPERTIES + 1)),
            ],
        ),
        "JSON nesting": ("recursion limit", [nested(201), nested(room // 2)]),
        "URL": ("Invalid HTTP request", [get("/properties", 400, noun="x" * 65_536)]),
        # Last, since what it takes and frees would hide the others' growth.
        "Triples in a batch, up to a full body": (
            "triples",
            [
                batch(*[ice] * (limits.MAX_BATCH + 1)),
                batch(*[ice] * (room // 50)),
                batch(*[{}] * (room // 3)),
            ],
        ),
    }


def of_a_line(rig: Rig) -> Finding:
    """Time and memory are those beyond what the command takes to refuse an empty file."""

    def refuse(name: str, content: bytes) -> tuple[int, float, float]:
        (path := rig.folder / f"{name}.csv.gz").write_bytes(content)
        start = time.perf_counter()
        with rig.running(name, [*TRUISM, "score", "--file", path]) as command:
            status, peak = with_peak(command, command.wait)
        return status, time.perf_counter() - start, peak

    _, idle_seconds, idle_peak = refuse("empty", gzip.compress(b""))
    status, seconds, peak = refuse("line", gzip.compress(_MEGABYTE) * 1000)
    named = f"over {MAX_LINE_CHARACTERS:,} characters" in (rig.folder / "line.log").read_text()
    return _finding(
        "A file's line, of 1 GB",
        f"status {status}",
        status == 1 and named,
        max(0, seconds - idle_seconds),
        peak - idle_peak,
    )


def _finding(limit: str, outcome: str, refused: bool, seconds: float, growth: float) -> Finding:
    remark = "" if refused else " (not the stated refusal)"
    return Finding(
        f"Limit: {limit}",
        f"{outcome}{remark} in {seconds * 1000:,.0f} ms, {growth:+.0f} MB",
        refused and seconds <= WORST_SECONDS and growth <= MAX_GROWTH_MEGABYTES,
    )
