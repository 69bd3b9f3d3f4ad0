import csv
import io
import sys
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism.corpus.files import STDIN
from truism.corpus.tables import BadRow, parse_table, read_table
from truism.errors import DataError

TRIPLE = ("head", "relation", "tail")
ICE = {"head": "ice", "relation": "HasProperty", "tail": "cold"}


def parse(text, required=TRIPLE, optional=(), name="table"):
    return list(parse_table(io.StringIO(text), Path(name), required, optional))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("head,relation,tail\nice,HasProperty,cold", 2),
        ("Tail;Relation;Head;;\r\n;;;;\r\ncold;HasProperty;ice;;\r\n", 3),
        ('"head", "relation", "tail"\n"ice", "HasProperty", "cold"\n', 2),
        ("My facts, 2026\n\nSubject\tPredicate\tObject\n ice \tHasProperty\tcold\n", 4),
        ("sep=;\nhead;relation;tail\nice;HasProperty;cold\nhead;relation;tail\n", 3),
        ("ice,HasProperty,cold\n", 1),
        ("HasProperty\tice\tcold\n", 1),
        ('\n{"Head": " ice", "relation": "HasProperty", "tail": "cold"}\n\n', 2),
    ],
)
def test_layouts(text, line):
    assert parse(text) == [(line, ICE)]


def test_every_column_is_kept_in_order():
    [(_, row)] = parse("id,Tail,,Note,Note,relation,head,More\n7,cold,x,y,z,HasProperty,ice")
    assert list(row) == ["id", "tail", "column 3", "Note", "column 5", "relation", "head", "More"]
    assert list(row.values()) == ["7", "cold", "x", "y", "z", "HasProperty", "ice", ""]
    assert parse('{"id": [7], "noun": 1984}', ["noun"]) == [(1, {"id": [7], "noun": "1984"})]


def test_a_bad_row_costs_only_itself():
    rows = dict(
        parse('head,relation,tail\nice,IsA\n"ice,IsA,solid\nsalt, pepper,IsA,pair\nice,HasProperty,cold\n')
    )
    assert rows[2] == BadRow("no tail", {"head": "ice", "relation": "IsA", "tail": ""})
    assert "quote is unclosed" in rows[3].cause
    assert "4 cells in a table of 3" in rows[4].cause
    assert rows[5] == ICE


def test_bad_json_rows():
    rows = parse('{"noun": null}\n{"noun": \n[1]\n{"noun": ["a"]}\n{"noun": "ice"}', ["noun"])
    assert [isinstance(row, BadRow) for _, row in rows] == [True, True, True, True, False]


def test_line_numbers_count_the_breaks_inside_cells():
    assert [line for line, _ in parse('noun,note\nice,"very\ncold"\nfire,hot', ["noun"])] == [2, 4]


def test_a_quote_in_unquoted_tsv_is_text():
    rows = parse('IsA\t"big" dog\tpet\nIsA\t"cat\tpet\nIsA\trat\tpet\n')
    assert [row["head"] for _, row in rows] == ['"big" dog', '"cat', "rat"]


@pytest.mark.parametrize(
    ("text", "name", "nouns"),
    [
        ("ice\nnoun\nsalt, pepper\n", "list.txt", ["ice", "noun", "salt, pepper"]),
        ("Noun\nice\n\nfire", "list.txt", ["ice", "fire"]),
        ("Shopping\nprice;noun\n1,5;ice", "list.txt", ["ice"]),
        ("sep=,\n# Exported today\nnoun\nice", "list.csv", ["ice"]),
        ("ice,1\nfire,2", "list.csv", ["ice", "fire"]),
        ("", "list.txt", []),
    ],
)
def test_lists_of_nouns(text, name, nouns):
    assert [row["noun"] for _, row in parse(text, ["noun"], name=name)] == nouns


def test_a_title_above_a_lone_header_is_not_taken_for_an_item():
    with pytest.raises(DataError, match="line 2: 'Noun' may be the header or an item"):
        parse("Shopping\nNoun\nice", ["noun"], name="list.csv")


def test_an_optional_column_may_be_missing():
    rows = parse("ice\ndog\tCapableOf\nfire\n", ["head"], ["relation"])
    assert [row["relation"] for _, row in rows] == ["", "CapableOf", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("paris,capital of,france", "line 1: expected a header"),
        ("source,relation,target\nice,IsA,solid", "line 1: expected a header"),
        ('[\n {"head": "ice"}]', "is not a table"),
    ],
)
def test_what_cannot_be_laid_out_is_refused(text, message):
    with pytest.raises(DataError, match=message):
        parse(text)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("noun\r\nice\r\n".encode("utf-8-sig"))))
    assert list(read_table(STDIN, ["noun"])) == [(2, {"noun": "ice"})]


def test_memory_does_not_grow_with_the_table():
    lines = (f'"{n}"' + "\n" if n < 3 else f"{n:01000}\n" for n in range(5000))
    tracemalloc.start()
    count = sum(1 for _ in parse_table(lines, Path("table"), ["noun"], []))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 5000
    assert peak < 1_000_000


cells = st.text('ab é,;\t"\n', min_size=1, max_size=6).map(str.strip).filter(bool)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(cells, cells, cells), max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_reads_back(rows, delimiter):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([TRIPLE, *rows])
    assert [tuple(row.values()) for _, row in parse(out.getvalue())] == rows
