"""Which files make up each public corpus, and where they lie."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from string import ascii_lowercase
from typing import NamedTuple

from truism.corpus.downloads.client import Checksum, Client, NotFoundError, Remote
from truism.errors import DataError, InputError

WIKIMEDIA = "https://dumps.wikimedia.org"

_MONTHS_BACK = 6
_SUM_AND_NAME = re.compile(r"([0-9a-f]{64}) [ *](\w[\w.-]*)", re.ASCII)


class Release(NamedTuple):
    edition: str
    files: list[Remote]


class Edition(NamedTuple):
    host: str
    path: str  # with {} for a part
    parts: Sequence[str]
    default: Sequence[str] = ()


def _books_v3(corpus: str, shards: int) -> Edition:
    path = f"/books/ngrams/books/20200217/{corpus}/5-{{:0>5}}-of-{shards:05}.gz"
    return Edition("https://storage.googleapis.com", path, [str(number) for number in range(shards)])


# A dataset's first edition is its default.
EDITIONS: Mapping[str, Mapping[str, Edition]] = {
    "ngrams": {
        "v2": Edition(
            "https://storage.googleapis.com",
            "/books/ngrams/books/googlebooks-eng-all-5gram-20120701-{}.gz",
            [a + b for a in ascii_lowercase for b in "_" + ascii_lowercase if a + b != "qk"],
            ["as"],  # the similes
        ),
        "v3": _books_v3("eng", 19_423),
        "v3-fiction": _books_v3("eng-fiction", 1449),
    },
    "conceptnet": {
        "5.7": Edition(
            "https://s3.amazonaws.com",
            "/conceptnet/downloads/2019/edges/conceptnet-{}-5.7.0.csv.gz",
            ["assertions"],
            ["assertions"],
        ),
        "cn100k": Edition(
            "https://ttic.uchicago.edu",
            "/~kgimpel/comsense_resources/{}.txt.gz",
            ["train100k", "dev1", "dev2", "test"],
            ["train100k-test"],
        ),
    },
}


def find_release(
    client: Client, dataset: str, *, edition: str | None, parts: Sequence[str], mirror: str | None
) -> Release:
    """Ask the server about each file. A dataset not in EDITIONS is a wiki, with an edition a month."""
    mirror = mirror and mirror.rstrip("/")
    if dataset not in EDITIONS:
        if parts:
            raise InputError("--part", f"{dataset} is fetched whole")
        return _wiki_export(client, mirror or WIKIMEDIA, dataset, edition)
    editions = EDITIONS[dataset]
    edition = edition or next(iter(editions))
    if edition not in editions:
        raise InputError("--edition", f"{dataset} has {', '.join(editions)}, not {edition[:40]!r}")
    host, path, known, default = editions[edition]
    urls = ((mirror or host) + path.format(part) for part in _chosen(parts or default, known))
    return Release(edition, [client.describe(url, None) for url in urls])


def _chosen(asked: Sequence[str], known: Sequence[str]) -> list[str]:
    """
    >>> _chosen(["C", "a-c"], "abcd")
    ['a', 'b', 'c']
    """
    choices = f"name a part from {known[0]} to {known[-1]}, or a range such as {known[0]}-{known[-1]}"
    if not asked:
        raise InputError("--part", f"this edition is too large to fetch unasked; {choices}")
    places: set[int] = set()
    for span in asked:
        first, _, last = span.lower().partition("-")
        if not {first, last or first} <= set(known) or known.index(first) > known.index(last or first):
            raise InputError("--part", f"there is no {span[:40]!r}; {choices}")
        places.update(range(known.index(first), known.index(last or first) + 1))
    return [known[place] for place in sorted(places)]


def _wiki_export(client: Client, host: str, wiki: str, edition: str | None) -> Release:
    if edition and not re.fullmatch(r"\d{4}-\d\d-01", edition):
        raise InputError("--edition", f"expected a month's first day, as in 2026-08-01, not {edition[:40]!r}")
    exports = f"{host}/other/mediawiki_content_current/{wiki}"
    dates = [edition] if edition else _recent_months()
    for date in dates:
        folder, listing = f"{exports}/{date}/xml/bzip2/", None
        with suppress(NotFoundError):  # an export has its sums only once it is whole
            listing = client.text(folder + "SHA256SUMS")
        if listing is not None:
            sums = _checksums(listing, folder + "SHA256SUMS")
            return Release(date, [client.describe(folder + name, sums[name]) for name in sums])
    advice = "; for the newest, fetch into a new folder with no --edition" if edition else ""
    raise DataError(f"{exports} has no whole export of {' or '.join(dates)}{advice}")


def _recent_months() -> list[str]:
    months = [datetime.now(UTC).date().replace(day=1)]
    while len(months) < _MONTHS_BACK:
        months.append((months[-1] - timedelta(days=1)).replace(day=1))
    return [month.isoformat() for month in months]


def _checksums(listing: str, url: str) -> dict[str, Checksum]:
    """Take plain names only, so that a server cannot choose where a file is written."""
    lines = [_SUM_AND_NAME.fullmatch(line) for line in listing.strip().splitlines()]
    if not lines or not all(lines):
        raise DataError(f"{url} is not a list of SHA-256 sums and file names")
    return {line[2]: Checksum("sha256", line[1]) for line in lines if line}
