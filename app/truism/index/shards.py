"""Index one batch of documents. Shards depend on nothing but their input, so any process can make any one."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from truism.errors import DataError
from truism.index.batches import Piece
from truism.index.counting import Batch, Mentions
from truism.index.lucene import write_passages
from truism.index.manifest import FORMAT, Shard, whole_or_not_at_all
from truism.index.matching import Matcher
from truism.index.passages import Passage, tuple_key
from truism.index.patterns import Shape

COUNTS_FILE = "counts.parquet"


def shard_name(pieces: list[Piece], shapes: list[Shape], sentences: bool) -> str:
    content = [FORMAT, sentences, shapes, [piece.name for piece in pieces]]
    return hashlib.sha256(orjson.dumps(content, default=list)).hexdigest()[:20]


def make_shard(folder: Path, source: str, pieces: list[Piece], shapes: list[Shape], sentences: bool) -> Path:
    documents = [document for piece in pieces for document in piece.documents]
    batch = Batch(source, documents, Matcher(shapes))
    shard = Shard(
        folder.name, source, {piece.name: piece.file for piece in pieces}, len(documents), batch.size
    )
    with whole_or_not_at_all(folder) as draft:
        pq.write_table(_count(batch), draft / COUNTS_FILE, compression="zstd")
        if sentences:
            write_passages(draft / "text", _passages(batch))
        (draft / "shard.json").write_bytes(orjson.dumps(shard))
    return folder


def read_shard(folder: Path) -> Shard:
    try:
        return Shard(**orjson.loads((folder / "shard.json").read_bytes()))
    except FileNotFoundError:
        raise DataError(
            f"{folder} was not written here. Workers must share the index's folder, at this path"
        ) from None


def _count(batch: Batch) -> pa.Table:
    parts = [np.broadcast_arrays(*mentions) for mentions in batch.mentions()]
    mentions = pa.table([np.concatenate(column) for column in zip(*parts, strict=True)], Mentions._fields)
    keys = [name for name in Mentions._fields if name != "occurrences"]
    counts = mentions.group_by(keys, use_threads=False).aggregate([("occurrences", "sum")])
    words = pa.array(list(batch.text.vocabulary))
    return pa.table(
        {
            **{
                name: words.take(counts[name]) if name in ("noun", "filler") else counts[name]
                for name in keys
            },
            "count": counts["occurrences_sum"],
            "source": pa.repeat(batch.source, len(counts)),
        }
    )


def _passages(batch: Batch) -> Iterator[tuple[str, str, str]]:
    words, keys = list(batch.text.vocabulary), defaultdict(list)
    hits = (column.tolist() for column in (batch.hit_paragraphs(), batch.hits.noun, batch.hits.filler))
    for paragraph, noun, filler in zip(*hits, strict=True):
        keys[paragraph].append(tuple_key(words[noun], words[filler]))
    for paragraph, (number, text, tokens) in enumerate(batch.paragraphs):
        document = batch.documents[number]
        yield tokens, " ".join(keys[paragraph]), Passage(text, document.title, document.url).dumps()
