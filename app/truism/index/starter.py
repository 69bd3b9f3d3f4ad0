"""The counts that ship with Truism: packed into one file, and unpacked into Lucene on first use."""

import hashlib
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
from filelock import FileLock

from truism.errors import DataError
from truism.index.counts import ROW, Rows, Tables, read_arrays, write_counts
from truism.index.manifest import Manifest, parse_manifest, whole_or_not_at_all
from truism.index.patterns import PATTERNS_FILE, Pattern, dump_patterns
from truism.shipped import INDEXES

STARTER_FILE = INDEXES / "starter.npz"
_FIX = "Install Truism again"


def pack_starter(
    manifest: Manifest, tables: Tables, patterns: list[Pattern], rows: list[Rows], out: Path
) -> None:
    joined = np.concatenate(rows)
    # Steps between fillers, stored a byte's place at a time, compress to a fraction of the rows.
    joined["filler"] = np.concatenate([np.diff(each["filler"], prepend=np.uint32(0)) for each in rows])
    arrays = {
        **tables.to_arrays(),
        "manifest": np.frombuffer(orjson.dumps(replace(manifest, sentences=False)), np.uint8),
        "patterns": np.frombuffer(dump_patterns(patterns), np.uint8),
        "sizes": np.array([len(each) for each in rows], np.uint32),
        "rows": np.ascontiguousarray(joined.view(np.uint8).reshape(-1, ROW.itemsize).T),
    }
    with zipfile.ZipFile(out, "w", zipfile.ZIP_LZMA) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, array)


def unpack_starter(data_dir: Path, packed: Path = STARTER_FILE) -> Path:
    """Give the folder of the starter's index. Of several processes that start at once, one makes it."""
    try:
        with zipfile.ZipFile(packed) as archive:
            checksums = [member.CRC for member in archive.infolist()]
    except (OSError, zipfile.BadZipFile) as error:
        raise DataError(f"{packed} is damaged ({error}). {_FIX}") from error
    name = hashlib.sha256(orjson.dumps(checksums)).hexdigest()[:12]
    if not (folder := data_dir / f"starter-{name}").exists():
        try:
            with FileLock(data_dir / "starter.lock"):
                if not folder.exists():
                    with whole_or_not_at_all(folder) as draft:
                        _unpack(packed, draft, version=name)
        except OSError as error:
            raise DataError(
                f"{data_dir} cannot be written to ({error}). Choose another data folder"
            ) from error
    return folder


def _unpack(packed: Path, directory: Path, version: str) -> None:
    arrays = read_arrays(packed, _FIX)
    manifest = replace(parse_manifest(arrays["manifest"].tobytes(), packed), version=version)
    joined = np.ascontiguousarray(arrays.pop("rows").T).view(ROW).ravel()
    rows = np.split(joined, np.cumsum(arrays["sizes"]))[:-1]
    for each in rows:
        each["filler"] = each["filler"].cumsum()
    folder = manifest.counts_folder(directory)
    write_counts(folder, Tables.from_arrays(arrays), rows)
    (folder / PATTERNS_FILE.name).write_bytes(arrays["patterns"].tobytes())
    manifest.publish(directory)
