"""Read the operator's blocklist as people type it, and follow its edits."""

import difflib
import logging
import re
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from truism.corpus.files import open_text, place
from truism.corpus.records import BadRow, delimited_records
from truism.errors import DataError, InputError
from truism.limits import MAX_PHRASE_CHARACTERS
from truism.safety.rules import ANY, Rules
from truism.text.phrases import split_words
from truism.text.relations import RELATIONS, Triple, parse_relation, relation_key

MAX_CHARACTERS = 1 << 20
RECHECK_SECONDS = 1.0

_COMMENT = re.compile(r"""^[\s,;|"]*(?:#|//).*|^sep=.$|\s#\s.*""")
_HEADERS = (
    ("head", "relation", "tail"),
    ("subject", "predicate", "object"),
    ("subject", "relation", "object"),
)
_RELATIONS = frozenset(map(str.lower, RELATIONS))
_FORM = 'write a phrase alone, or "head, relation, tail" with * for any'
_log = logging.getLogger(__name__)


class Blocklist:
    """A file's rules. A bad file stops the start; a bad edit is logged, and the last good rules stay."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._stamp, self._checked = _stamp(path), time.monotonic()
        self._rules = Rules(read_blocklist(path) if path else ())

    def rules(self) -> Rules:
        """The rules as of RECHECK_SECONDS ago at most."""
        return self._rules if time.monotonic() - self._checked < RECHECK_SECONDS else self.refresh()

    def refresh(self) -> Rules:
        with self._lock:
            if self._path and (stamp := _stamp(self._path)) != self._stamp:
                self._stamp = stamp
                try:
                    self._rules = Rules(read_blocklist(self._path))
                except DataError as error:
                    _log.error("The blocklist's edit is not in force, and its earlier rules are: %s", error)
            self._checked = time.monotonic()
            return self._rules


def read_blocklist(path: Path) -> Iterator[str | Triple]:
    with open_text(path) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise DataError(f"{path} is longer than a blocklist's limit of {MAX_CHARACTERS:,} characters")
    if "\0" in text:
        raise DataError(f"{path} is not UTF-8 text; save it as UTF-8")
    columns, has_rules = None, False
    for number, line in enumerate(text.split("\n"), 1):
        try:
            cells = _cells(_COMMENT.sub("", line))
            if header := _header(cells):
                if has_rules and not columns:
                    _log.warning(
                        "%s: the lines above this header are rules too; put # before a title",
                        place(path, number),
                    )
                columns = header
            elif cells:
                has_rules = True
                yield _rule(cells, columns)
        except ValueError as error:
            raise DataError(f"{place(path, number)}: {error}") from None


def _stamp(path: Path | None) -> tuple[int, ...] | None:
    with suppress(OSError):
        if path:
            status = path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def _cells(line: str) -> list[str]:
    """Split a line at whichever separator gives the most cells, so that lines may differ."""
    rows = [cells for mark in "\t|;," if mark in line for _, cells in delimited_records([line], mark)]
    rows = rows or [cells for _, cells in delimited_records([line], ",")]
    readable = [cells for cells in rows if not isinstance(cells, BadRow)]
    if not readable and (bad := [row for row in rows if isinstance(row, BadRow)]):
        raise ValueError(bad[0].cause)
    cells = max(readable, key=len, default=[])
    return _split_typed(cells[0]) if len(cells) == 1 else cells


def _split_typed(text: str) -> list[str]:
    """
    >>> _split_typed("hot dog IsA pet"), _split_typed("dog/*/pet"), _split_typed("hot dog")
    (['hot dog', 'IsA', 'pet'], ['dog', '*', 'pet'], ['hot dog'])
    """
    if len(cells := re.split(r"\s*(?:/|-+>|\u2192|:)\s*", re.sub("/r/", "", text))) == 3:
        return cells
    tokens = text.split()
    named = [
        n for n, token in enumerate(tokens) if _looks_like_relation(token, inside=0 < n < len(tokens) - 1)
    ]
    middle = named or [n for n in range(1, len(tokens) - 1) if tokens[n] == ANY]
    if middle:
        return [" ".join(tokens[: middle[0]]), tokens[middle[0]], " ".join(tokens[middle[0] + 1 :])]
    return tokens if _header(tokens) else [text]


def _looks_like_relation(token: str, *, inside: bool) -> bool:
    """A slip such as "HasProprety" counts, so that it is reported and not taken for part of a phrase."""
    if re.search("[a-z][A-Z_]", token):
        return bool(difflib.get_close_matches(token, RELATIONS, cutoff=0.8)) or _is_relation(token)
    return inside and _is_relation(token)


def _is_relation(text: str) -> bool:
    return relation_key(text) in _RELATIONS


def _header(cells: list[str]) -> list[int] | None:
    names = [cell.lower().strip(":") for cell in cells]
    return next(
        ([names.index(name) for name in header] for header in _HEADERS if set(header) <= set(names)), None
    )


def _rule(cells: list[str], columns: list[int] | None) -> str | Triple:
    # Under a header, other columns are notes. A line with nothing in the header's own is read as it stands.
    named = [cells[column] for column in columns or () if column < len(cells)]
    filled = [cell for cell in (named if any(named) else cells) if cell]
    if len(filled) == 4 and re.fullmatch(r"-?[\d.,]+", filled[3]):  # a weight, as in ConceptNet's files
        del filled[3]
    if len(filled) == 1:
        return _phrase(filled[0])
    if len(filled) != 3:
        raise ValueError(f"{len(filled)} parts where a fact has 3; {_FORM}")
    head, relation, tail = filled
    if (
        _is_relation(head)
        and not _is_relation(relation)
        and (relation != ANY or re.search("[a-z][A-Z]", head))
    ):
        head, relation = relation, head
    if {head, relation, tail} == {ANY}:
        raise ValueError("this rule would block everything")
    try:
        return Triple(_part(head), ANY if relation == ANY else parse_relation(relation), _part(tail))
    except InputError as error:
        raise ValueError(f"the relation {error.cause}") from None


def _phrase(text: str) -> str:
    if (text := _part(text)) == ANY:
        raise ValueError("this rule would block everything")
    if re.search(r"\w (?:is|are|can|has|have) \w", text, re.IGNORECASE):
        raise ValueError(f"{text[:40]!r} reads as a sentence; {_FORM}")
    return text


def _part(text: str) -> str:
    text = re.sub(r"^/c/en/([^/]+).*", r"\1", text)
    if len(text) > MAX_PHRASE_CHARACTERS:
        raise ValueError(f"a phrase is longer than {MAX_PHRASE_CHARACTERS} characters")
    if text != ANY and not split_words(text):
        raise ValueError(f"{text[:40]!r} holds no word; {_FORM}")
    if ANY in re.sub(r"^\*(?:\s|$)|\s\*$", "", text):
        raise ValueError(f'in {text[:40]!r}, * must stand for whole words at either end, as in "acme *"')
    return text
