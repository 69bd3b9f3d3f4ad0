"""Turn MediaWiki markup into running text that neither drops nor invents neighbours.

Every pattern here stops at the next opening of its own kind and never backtracks, so that unbalanced markup
costs linear time.
"""

import html
import re
from collections.abc import Callable, Collection, Iterator
from functools import partial

from truism.corpus.templates import GAP, render_template

_MAX_NESTING = 12

_COMMENT = re.compile(r"(?<!<nowiki>)<!--.*?(?:-->|\Z)", re.DOTALL)
_FOOTNOTE_TAGS = ("ref", "references", "includeonly", "indicator", "templatedata")
_BLOCK_TAGS = ("table", "gallery", "imagemap", "timeline", "graph", "mapframe", "score", "pre", "source")
_OTHER_TAGS = ("poem", "nowiki", "math", "chem", "ce", "hiero", "syntaxhighlight", "inputbox", "maplink")
_ELEMENT = re.compile(
    rf"<({'|'.join(_FOOTNOTE_TAGS + _BLOCK_TAGS + _OTHER_TAGS)})\b[^<>]*+(?<!/)>"
    r"((?:[^<]++|<(?!/?\1\b)|<\1\b[^<>]*+(?<=/)>)*+)</\1\s*+>",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]\]")
_TEMPLATE = re.compile(r"\{\{((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}")
_TABLE = re.compile(r"\n[ :]*+\{\|.*+(?:\n(?![ :]*+\{\|| *+\|\}).*+)*+\n *+\|\}")
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *+([^\[\]\n]*+)\]")
_UNBALANCED = re.compile(r"(?:\[\[|\{\{)(?:[^\n|\[{]*+\|)*+|\]\]|\}\}")
_EMPHASIS_OR_SWITCH = re.compile(r"''++|__[A-Z]++__")
_ITALIC_POSSESSIVE = re.compile(r"(?<![\w'])''([^'\n]++)'''(?=s\b)")
_UNCLOSED_FOOTNOTE = re.compile(r"<ref\b[^<>]*+(?<!/)>", re.IGNORECASE)
_ENDLESS_ENTITY = re.compile(r"&#\d{10,}+;?")
_TAG = re.compile(r"</?([a-zA-Z]\w*+)(?:\s[^<>=]*+=[^<>]*+|\s*+/?)>")
_BREAKING_TAG = re.compile(r"br|hr|p|div|center|blockquote|poem|li|[oud]l|d[dt]|t[dhr]|h\d", re.IGNORECASE)
_MEDIA = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|webp|webm|og[gva]|pdf)$")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")

_APPENDICES = frozenset(
    {"references", "notes", "sources", "bibliography", "further reading", "see also", "external links"}
    | {"related pages", "other websites"}
)
_EMPTY_BRACKETS = re.compile(rf" \([{GAP} ,;]*+\)")
_GAP_BETWEEN_SENTENCES = re.compile(rf"([.!?])(?: ?{GAP})++")


def plain_text(markup: str, hidden_namespaces: Collection[str] = ()) -> str:
    """Give a paragraph, heading or list item a line. Links into `hidden_namespaces` (lower case) vanish.

    >>> plain_text("== Uses ==\\n'''Roses''' are [[Red|red]].<ref>A book</ref>")
    'Uses\\nRoses are red.'
    """
    text = "\n" + _COMMENT.sub("", markup)
    text = _from_inside(_ELEMENT, _element, text)
    text = _from_inside(_LINK, partial(_link, {"file", "image", "category", *hidden_namespaces}), text)
    text = _from_inside(_TEMPLATE, lambda match: render_template(match[1]), text)
    text = _from_inside(_TABLE, lambda _: "\n\n", text)
    text = _UNBALANCED.sub(GAP, _WEB_LINK.sub(r"\1", text))
    text = _UNCLOSED_FOOTNOTE.sub(GAP, _ITALIC_POSSESSIVE.sub(r"\1&#39;", text))
    text = strip_tags(_EMPHASIS_OR_SWITCH.sub("", text))
    return "\n".join(filter(None, map(_tidy, _paragraphs(text))))


def strip_tags(text: str) -> str:
    return _TAG.sub(lambda tag: "\n\n" if _BREAKING_TAG.fullmatch(tag[1]) else "", text)


def unescape(text: str) -> str:
    return html.unescape(_ENDLESS_ENTITY.sub(GAP, text))  # int() refuses thousands of digits


def _from_inside(innermost: re.Pattern[str], replace: Callable[[re.Match[str]], str], text: str) -> str:
    for _ in range(_MAX_NESTING):
        text, count = innermost.subn(replace, text)
        if not count:
            break
    return text


def _element(match: re.Match[str]) -> str:
    tag = match[1].lower()
    if tag == "nowiki":
        return re.sub(r"[\[\]{}<>|'=*]", lambda mark: f"&#{ord(mark[0])};", match[2])
    if tag == "poem":
        return f"\n{match[2]}\n".replace("\n", "\n\n")
    return "" if tag in _FOOTNOTE_TAGS else "\n\n" if tag in _BLOCK_TAGS else GAP


def _link(hidden_namespaces: set[str], match: re.Match[str]) -> str:
    target, _, label = match[1].partition("|")
    prefix, colon, name = target.strip().partition(":")
    if colon and prefix:
        if prefix.strip().lower() in hidden_namespaces or _MEDIA.search(name.lower()):
            return " "
        if not label and _LANGUAGE.fullmatch(prefix):
            return " "
    return label or target.lstrip(":")


def _paragraphs(text: str) -> Iterator[str]:
    """Join wrapped lines, and leave out the sections that only list other works."""
    wrapped: list[str] = []
    appendix_level = 0
    for line in (*map(str.strip, text.split("\n")), ""):
        if line.strip(GAP + " ") and not line.startswith(("=", "*", "#", ":", ";", "|", "!", "{|", "----")):
            if not appendix_level:
                wrapped.append(line)
            continue
        if wrapped:
            yield " ".join(wrapped)
            wrapped.clear()
        if line.startswith("="):
            level, line = len(line) - len(line.lstrip("=")), line.strip("= " + GAP)
            if not appendix_level or level <= appendix_level:
                appendix_level = level if line.lower() in _APPENDICES else 0
        # Rows are left over where a template opens or closes their table.
        if not appendix_level and not line.startswith(("|", "!", "{|")):
            yield line.lstrip("*#:;").removeprefix("----")


def _tidy(paragraph: str) -> str:
    paragraph = " ".join(unescape(paragraph).split())
    return _GAP_BETWEEN_SENTENCES.sub(r"\1", _EMPTY_BRACKETS.sub("", paragraph)).lstrip(GAP + " ")
