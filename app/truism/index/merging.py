"""Add up the shards' counts, out of core, and keep each noun's most telling fillers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from truism.index.counts import FIRST_PATTERN, MAX_COUNT, NEAR, OWN, ROW, Rows, Tables, scales, write_counts
from truism.index.manifest import unwritable
from truism.index.patterns import KINDS

# Each thread needs a share of the memory, so their number is bounded too.
_CONFIG: dict[str, Any] = {"memory_limit": "2GB", "threads": 4, "preserve_insertion_order": False}
# The fillers that a noun keeps in each source, by channel and kind. They bound the time of a request.
_KEPT = {OWN: (60, 30, 15), NEAR: (40, 0, 0), FIRST_PATTERN: (400, 250, 150)}

_MERGE = f"""
CREATE VIEW mentions AS FROM read_parquet(getvariable('files'));

-- One occurrence lies in several overlapping n-grams: count the rows that show most of both its sides.
-- N-grams of each length recount the same occurrences, less those under the file's cut-off: take the most.
CREATE TABLE counts AS
SELECT noun, kind, filler, source, channel, least(channel, {FIRST_PATTERN}) AS signal,
    max(count)::BIGINT AS count
FROM (
    SELECT noun, kind, filler, source, channel, sum(count) AS count
    FROM (
        FROM mentions WHERE n = 0 UNION ALL
        FROM mentions SEMI JOIN (
            SELECT noun, kind, filler, n, distance, min(skew) AS skew FROM mentions WHERE n > 0 GROUP BY ALL
        ) USING (noun, kind, filler, n, distance, skew)
    ) GROUP BY noun, kind, filler, source, channel, n
) GROUP BY ALL HAVING max(count) > 0;

CREATE TABLE totals AS
SELECT *, sum(total) OVER (PARTITION BY source, signal, kind) AS grand_total
FROM (SELECT kind, filler, source, signal, sum(count)::DOUBLE AS total FROM counts GROUP BY ALL);

CREATE TABLE kept AS
SELECT noun, kind, filler, source, signal
FROM (SELECT noun, kind, filler, source, signal, sum(count) AS count FROM counts GROUP BY ALL)
JOIN totals USING (kind, filler, source, signal)
QUALIFY row_number() OVER (
    PARTITION BY noun, source, signal, kind ORDER BY count * ln(grand_total / total) DESC, filler
) <= getvariable('kept')[signal + 1][kind + 1];

-- Frequent fillers get small numbers, which compress well.
CREATE TABLE fillers AS
SELECT kind, filler, row_number() OVER (ORDER BY kind, filler != '', uses DESC, filler) - 1 AS id
FROM (
    SELECT kind, filler, count(*) AS uses FROM kept GROUP BY ALL
    UNION ALL SELECT range, '', 0 FROM range({len(KINDS)})
);

CREATE TABLE pruned AS
SELECT noun, id AS filler, channel, list_position(getvariable('sources'), source) - 1 AS source, count
FROM (
    SELECT noun, kind, coalesce(kept.filler, '') AS filler, source, channel, sum(count) AS count
    FROM counts LEFT JOIN kept USING (noun, kind, filler, source, signal) GROUP BY ALL
) JOIN fillers USING (kind, filler);
"""
_TOTALS = """
SELECT coalesce(own.id, rest.id) AS id, list_position(getvariable('sources'), source) - 1 AS source,
    signal, total
FROM totals LEFT JOIN fillers AS own USING (kind, filler) JOIN fillers AS rest ON rest.kind = totals.kind
WHERE rest.filler = ''
"""
_NOUNS = f"""
SELECT noun, count(*) AS size,
    ceil(sum(if(channel >= {FIRST_PATTERN}, count * $scales[source + 1], 0))) AS hits
FROM pruned GROUP BY noun ORDER BY noun
"""
_CHANNELS = "SELECT channel, sum(count * $scales[source + 1]) AS hits FROM pruned GROUP BY ALL"
_ROWS = f"""
SELECT filler, channel, source, least(count, {MAX_COUNT})::BIGINT AS count
FROM pruned ORDER BY noun, 1, 2, 3
"""


def merge_counts(files: list[Path], sources: list[str], patterns: int, folder: Path) -> None:
    try:
        _merge(files, sources, patterns, folder)
    except duckdb.Error as error:
        raise unwritable(folder, error) from None


def _merge(files: list[Path], sources: list[str], patterns: int, folder: Path) -> None:
    scratch = folder / "merge.duckdb"
    with duckdb.connect(scratch, config=_CONFIG) as db:
        variables = {"files": list(map(str, files)), "sources": sources, "kept": [*map(list, _KEPT.values())]}
        for name, value in variables.items():
            db.execute(f"SET VARIABLE {name} = ?", [value])
        db.execute("SET enable_progress_bar = false;" + _MERGE)

        fillers = db.execute("SELECT filler FROM fillers ORDER BY id").fetchnumpy()["filler"]
        totals = np.zeros((len(fillers), len(sources), len(_KEPT)))
        *where, total = db.execute(_TOTALS).fetchnumpy().values()
        np.add.at(totals, tuple(where), total)
        by_source = scales(totals[:, :, FIRST_PATTERN].sum(axis=0)).tolist()
        nouns, sizes, hits = db.execute(_NOUNS, {"scales": by_source}).fetchnumpy().values()
        channels, weights = db.execute(_CHANNELS, {"scales": by_source}).fetchnumpy().values()
        pattern_hits = np.bincount(channels, weights, FIRST_PATTERN + patterns)[FIRST_PATTERN:].astype(float)
        tables = Tables(
            sources,
            np.asarray(fillers),
            totals.astype(np.float32),
            pattern_hits,
            nouns.tolist(),
            np.asarray(hits, np.int64),
        )
        write_counts(folder, tables, _rows_by_noun(db.sql(_ROWS), sizes.tolist()))
    scratch.unlink()


def _rows_by_noun(result: duckdb.DuckDBPyRelation, sizes: list[int]) -> Iterator[Rows]:
    batches, rows = result.to_arrow_reader(1 << 18), np.empty(0, ROW)
    for size in sizes:
        while len(rows) < size:
            columns = [column.to_numpy() for column in batches.read_next_batch().columns]
            rows = np.concatenate([rows, np.rec.fromarrays(columns, dtype=ROW)])
        yield rows[:size]
        rows = rows[size:]
