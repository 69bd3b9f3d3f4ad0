"""Articles as running text."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import orjson
import zstandard


class Document(NamedTuple):
    title: str
    text: str  # a paragraph or heading a line
    url: str | None = None


def read_wikipedia(path: Path) -> Iterator[Document]:
    with zstandard.open(path, "rt", encoding="utf-8") as file:
        for line in file:
            article = orjson.loads(line)
            yield Document(article["title"], article["text"])
