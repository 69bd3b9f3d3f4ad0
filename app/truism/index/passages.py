"""The text half of an index: paragraphs, with their words' positions and the tuples that they hold."""

from typing import NamedTuple
from urllib.parse import quote

import orjson

from truism.index.sources import WIKIPEDIA


class Passage(NamedTuple):
    text: str
    title: str
    url: str | None

    def link(self, source: str) -> str | None:
        if self.url is None and source == WIKIPEDIA:
            return "https://en.wikipedia.org/wiki/" + quote(self.title.replace(" ", "_"))
        return self.url

    def dumps(self) -> str:
        return orjson.dumps(tuple(self)).decode()

    @classmethod
    def loads(cls, stored: str) -> "Passage":
        return cls(*orjson.loads(stored))


def tuple_key(noun: str, filler: str) -> str:
    """The one term under which a tuple's passages are found."""
    return f"{noun}|{filler}".replace(" ", "_")
