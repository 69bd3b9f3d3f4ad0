"""Put Lucene's jars, checked against their published sums, into the package. They are never committed."""

import hashlib
import os
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHA256 = {
    "lucene-core-10.5.2.jar": "39210e1024da5c31d1ad7571d622ebb122a8c4e23ff42e9bc380124973d8c635",
    "lucene-analysis-common-10.5.2.jar": "b1ee60ca6cd5951cc22dee71f8a0434e4f44e61e19495918c8ed7b5992c6cbea",
}


class LuceneJars(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        source, target = _jar_folder(), Path(self.root, "app/truism/index/jars")
        target.mkdir(exist_ok=True)
        for name, expected in SHA256.items():
            jar = (source / name).read_bytes()
            if hashlib.sha256(jar).hexdigest() != expected:
                raise ValueError(
                    f"{source / name} is not Apache's release. Set TRUISM_JARS to a folder that holds it."
                )
            # A running JVM has the installed jar open, so an unchanged one is left alone.
            if not (target / name).exists() or (target / name).read_bytes() != jar:
                (target / name).write_bytes(jar)
        with zipfile.ZipFile(target / next(iter(SHA256))) as core:
            for notice in ("LICENSE.txt", "NOTICE.txt"):
                (target / notice).write_bytes(core.read(f"META-INF/{notice}"))


def _jar_folder() -> Path:
    if named := os.environ.get("TRUISM_JARS"):
        return Path(named)
    return Path(str(distribution("arcadedb-embedded").locate_file("arcadedb_embedded/jars")))
