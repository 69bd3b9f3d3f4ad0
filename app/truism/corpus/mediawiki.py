"""The articles of a MediaWiki XML export, of schemas 0.5 to 0.11."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError, iterparse

from truism.corpus.files import damaged, open_bytes
from truism.corpus.wikitext import plain_text
from truism.errors import DataError

_MEDIA_FILE_AND_CATEGORY = ("-2", "6", "14")
_BEFORE_MAIN_PAGE = re.compile(r".*(?:title=|/wiki/)|.*/")


class _Site(NamedTuple):
    link_prefix: str | None
    namespaces: frozenset[str]
    hidden_namespaces: frozenset[str]


def read_articles(path: Path) -> Iterator[tuple[str, str, str | None]]:
    """Give the title, text and link of each article's latest revision. Redirects are left out."""
    site = _site(Element("siteinfo"))
    latest = ("", "")
    for name, element in _elements(path):
        if name == "siteinfo":
            site = _site(element)
        elif name == "revision":
            timestamp = element.findtext("{*}timestamp", "")
            if timestamp >= latest[0]:
                is_wikitext = element.findtext("{*}model", "wikitext") == "wikitext"
                latest = timestamp, element.findtext("{*}text", "") if is_wikitext else ""
            element.clear()  # one page's history can run to gigabytes
        elif name == "page":
            title, markup, latest = element.findtext("{*}title", "").strip(), latest[1], ("", "")
            if _is_article(element, title, markup, site):
                link = site.link_prefix and site.link_prefix + quote(title.replace(" ", "_"), safe="/:(),")
                yield title, plain_text(markup, site.hidden_namespaces), link


def _elements(path: Path) -> Iterator[tuple[str, Element]]:
    """Give each element as it ends, and forget a page once it has been given."""
    with open_bytes(path) as file:
        try:
            events = iterparse(file, ("start", "end"))
            _, root = next(events)
            if root.tag.rpartition("}")[2] != "mediawiki":
                raise DataError(f"{path} is XML, but not a MediaWiki export")
            for event, element in events:
                if event == "end":
                    name = element.tag.rpartition("}")[2]
                    yield name, element
                    if name == "page":
                        root.clear()
        except (ParseError, ValueError, LookupError) as error:  # the last two for an unknown encoding
            raise damaged(path, error) from None


def _site(info: Element) -> _Site:
    names = {space.get("key"): (space.text or "").lower() for space in info.iterfind(".//{*}namespace")}
    prefix = _BEFORE_MAIN_PAGE.match(info.findtext("{*}base", "").strip())
    hidden = (names[key] for key in _MEDIA_FILE_AND_CATEGORY if key in names)
    return _Site(prefix[0] if prefix else None, frozenset(names.values()), frozenset(hidden))


def _is_article(page: Element, title: str, markup: str, site: _Site) -> bool:
    if page.find("{*}redirect") is not None or markup.lstrip()[:9].upper() == "#REDIRECT":
        return False
    if namespace := page.findtext("{*}ns"):
        return namespace.strip() == "0"
    prefix, colon, _ = title.partition(":")  # schema 0.5 has only the title to tell by
    return not colon or prefix.lower() not in site.namespaces
