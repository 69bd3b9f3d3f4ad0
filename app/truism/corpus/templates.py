"""What a wiki template leaves in running text.

Templates are programs that a dump does not run. The common ones that show words are imitated here. Any other
leaves a GAP, so that the words on its two sides do not become neighbours.
"""

import re
from collections.abc import Callable

GAP = "\u2026"

_FOOTNOTE = re.compile(
    r"sfn\w*|efn.*|refn?|rp?|#tag|notetag|cn|fact|cit(?:e|ation)\b.*|.*(?:needed|inline)|anchor|clarify|dubious"
    r"|vague|wh(?:o|om|en|ich|ere|y)\??|(?:by|according to) whom|.* (?:source\??|verification)|dead link|sic"
)
_FIRST_PLACE = re.compile(
    r"nihongo|lang-.*|no ?wrap|nobr|small(?:er|caps)?|sc|big|large|em|strong|abbr|tooltip|ill|linktext|val"
    r"|interlanguage link|visible anchor|vanchor|formatnum|not a typo|proper name|angbr|taxlink|flag"
)
_LAST_PLACE = frozenset({"lang", "langx", "rtl-lang", "transl", "transliteration", "script", "wikt-lang"})
_FIXED = {
    **dict.fromkeys(("nbsp", "spaces", "thinsp"), " "),
    **dict.fromkeys(("snd", "spnd", "spaced ndash"), " \u2013 "),
    **dict.fromkeys(("mdash", "mdashb", "--"), "\u2014"),
    "ndash": "\u2013",
    "'": "&#39;",
    "'s": "&#39;s",
    "' \"": '&#39;"',
    '-"': '"',
}
_RANGE_WORDS = frozenset({"-", "\u2013", "to", "to(-)", "and", "and(-)", "or", "by", "x", "\u00d7", "+/-"})
_UNITS = {"C": "°C", "F": "°F"}


def render_template(inside: str) -> str:
    """
    >>> render_template("convert|5|to|9|m|ft|abbr=on"), render_template("lang|fr|crème"), render_template("x")
    ('5 to 9 m', 'crème', '…')
    """
    title, *arguments = inside.split("|")
    name, colon, first = title.partition(":")
    name = name.strip().lower().replace("_", " ")
    if name in _FIXED:
        return _FIXED[name]
    if _FOOTNOTE.fullmatch(name):
        return ""
    render = _RENDERERS.get(name) or (_first if _FIRST_PLACE.fullmatch(name) else None)
    if render is None:
        return GAP
    values = _positional([first, *arguments] if colon else arguments)
    return render(values) if values else GAP


def _positional(arguments: list[str]) -> list[str]:
    split = (argument.rpartition("=") for argument in arguments)
    named_by_place = ("1", "2", "text")
    return [
        value.strip()
        for name, equals, value in split
        if value.strip() and (not equals or name.strip() in named_by_place)
    ]


def _first(values: list[str]) -> str:
    return values[0]


def _quantity(values: list[str]) -> str:
    end = 1
    while end < len(values) and values[end] in _RANGE_WORDS:
        end += 2
    # A second number and unit follow in "6|ft|2|in".
    end += 3 if len(values) > end + 2 and values[end + 1].isdigit() and values[end + 2].isalpha() else 1
    return " ".join(_UNITS.get(value, value.removesuffix("(-)")) for value in values[:end])


_RENDERERS: dict[str, Callable[[list[str]], str]] = {
    **dict.fromkeys(_LAST_PLACE, lambda values: values[-1]),
    **dict.fromkeys(("convert", "cvt"), _quantity),
    **dict.fromkeys(("chem", "chem2"), "".join),
    **dict.fromkeys(("circa", "c."), lambda values: f"c. {values[0]}"),
    "as of": lambda values: f"As of {values[0]}",
}
