"""Add a corpus to an index: make its shards, merge all counts, then publish."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, as_completed, wait
from pathlib import Path
from shutil import rmtree

from filelock import FileLock, Timeout

from truism.corpus.files import files
from truism.errors import DataError
from truism.index.batches import Piece, read_batches
from truism.index.manifest import MANIFEST, Manifest, Shard, read_manifest, shard_folder, whole_or_not_at_all
from truism.index.merging import merge_counts
from truism.index.patterns import PATTERNS_FILE, Pattern, Shape, dump_patterns, read_patterns
from truism.index.shards import COUNTS_FILE, make_shard, read_shard, shard_name
from truism.index.workers import Workers, cluster_workers, local_workers


def build_index(
    directory: Path,
    corpora: Mapping[str, Iterable[Path]],
    *,
    patterns: Path | None = None,
    sentences: bool = True,
    workers: int = 1,
    cluster: str | None = None,
    on_shard: Callable[[Shard], object] = lambda shard: None,
) -> Manifest:
    """Add each source's files and folders. What the index held stays, and serves until the build is whole."""
    inputs = {source: files(paths) for source, paths in corpora.items()}
    directory.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(directory / "build.lock", blocking=False):
            old = read_manifest(directory) if (directory / MANIFEST).exists() else None
            if old and old.sentences != sentences:
                raise DataError(f"{directory} holds an index of another kind. Build in a new folder")
            table, shards = _pattern_table(directory, old, patterns), list(old.shards if old else [])
            shapes, seen = [each.shape for each in table], {name for shard in shards for name in shard.pieces}
            batches = (
                (source, each) for source in inputs for each in read_batches(source, inputs[source], seen)
            )
            with cluster_workers(cluster) if cluster else local_workers(workers) as pool:
                for folder in _make_shards(pool, directory.resolve(), batches, shapes, sentences):
                    shards.append(read_shard(folder))
                    on_shard(shards[-1])
            new = _merge(directory, sorted(shards, key=lambda shard: shard.name), table, sentences)
            new.publish(directory)
            _tidy(directory, {manifest.version for manifest in (old, new) if manifest})
            return new
    except Timeout:
        raise DataError(f"Another build is writing to {directory}. Wait for it to end") from None


def _pattern_table(directory: Path, old: Manifest | None, named: Path | None) -> list[Pattern]:
    if old is None:
        return read_patterns(named or PATTERNS_FILE)
    own = read_patterns(old.counts_folder(directory) / PATTERNS_FILE.name)
    if named and read_patterns(named) != own:
        raise DataError(f"{directory} was counted with other patterns than {named}. Build in a new folder")
    return own


def _make_shards(
    workers: Workers,
    directory: Path,
    batches: Iterable[tuple[str, list[Piece]]],
    shapes: list[Shape],
    sentences: bool,
) -> Iterator[Path]:
    """Skip the shards that an interrupted build finished. Read only a little ahead, to bound memory."""
    running: set[Future[Path]] = set()
    for source, pieces in batches:
        if (folder := shard_folder(directory, shard_name(pieces, shapes, sentences))).exists():
            yield folder
        else:
            running.add(workers.executor.submit(make_shard, folder, source, pieces, shapes, sentences))
        if len(running) > workers.number:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from map(Future.result, done)
    yield from map(Future.result, as_completed(running))


def _merge(directory: Path, shards: list[Shard], table: list[Pattern], sentences: bool) -> Manifest:
    patterns = dump_patterns(table)
    version = hashlib.sha256(patterns + " ".join(shard.name for shard in shards).encode()).hexdigest()[:12]
    manifest = Manifest(version, sentences, shards)
    if not (folder := manifest.counts_folder(directory)).exists():
        with whole_or_not_at_all(folder) as draft:
            counts = [shard_folder(directory, shard.name) / COUNTS_FILE for shard in shards]
            merge_counts(counts, sorted({shard.source for shard in shards}), len(table), draft)
            (draft / PATTERNS_FILE.name).write_bytes(patterns)
    return manifest


def _tidy(directory: Path, versions: set[str]) -> None:
    """Remove what killed builds left, and old counts. The last ones stay, for whoever has them open."""
    for folder in [*directory.glob("shards/*.draft"), *directory.glob("counts/" + "[0-9a-f]" * 12 + "*")]:
        if folder.name not in versions:
            rmtree(folder, ignore_errors=True)
