"""The format of the shipped word lists: lines under [section] headings, and # for a comment."""

from collections.abc import Iterator
from pathlib import Path


def read_sections(path: Path) -> Iterator[tuple[str, str]]:
    """Give each line with the section that it stands in."""
    section = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            yield section, line
