import bz2
import json
import tracemalloc
from xml.sax.saxutils import escape

import pyarrow
import pyarrow.parquet
import pytest

from truism.corpus import documents, files
from truism.corpus.documents import Document, read_text, read_wikipedia
from truism.errors import DataError

URL = "https://wiki.example.org/wiki/Rose"
ROSE = Document("Rose", "Roses are red & soft.\nCrème is not.", URL)
SITE = """<siteinfo><base>https://wiki.example.org/wiki/Main_Page</base><namespaces>
<namespace key="0" /><namespace key="1">Talk</namespace><namespace key="14">Kategorie</namespace>
</namespaces></siteinfo>"""
MARKUP = "'''Roses''' are [[red]] &amp; soft.\n\nCrème is not.\n[[Kategorie:Plants]]"
DOC = f'<doc id="1" url="{URL}" title="Rose">\nRose\n\nRoses are red &amp; soft.\n\nCrème is not.\n</doc>\n'


def revision(markup, year=2020, more=""):
    return f"<revision><timestamp>{year}-01-01</timestamp>{more}<text>{escape(markup)}</text></revision>"


def page(title, revisions, more="<ns>0</ns>"):
    return f"<page><title>{title}</title>{more}{revisions}</page>\n"


def export(*pages, schema="0.11"):
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{schema}/">{SITE}{"".join(pages)}</mediawiki>'
    )


EXPORT = export(page("Rose", revision(MARKUP)))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="corpus"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(EXPORT, id="export"),
        pytest.param(EXPORT.encode("utf-16"), id="UTF-16"),
        pytest.param(
            bz2.compress(EXPORT[:200].encode()) + bz2.compress(EXPORT[200:].encode()), id="multistream"
        ),
        pytest.param(DOC, id="doc"),
        pytest.param(DOC.replace("\n", "\r\n").rstrip().encode("utf-8-sig"), id="doc from Windows"),
        pytest.param(json.dumps({"url": URL, "title": "Rose", "text": f"Rose\n\n{ROSE.text}"}), id="JSON"),
    ],
)
def test_formats_agree(saved, content):
    assert list(read_wikipedia(saved(content))) == [ROSE]


def test_json_lines_and_parquet_agree(saved, tmp_path):
    records = [{"id": 1, "title": "Rose", "text": ROSE.text}, {"id": 2, "title": "Empty", "text": None}]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), parquet := tmp_path / "a.parquet")
    lines = saved("\n\n".join(map(json.dumps, records)), "a.jsonl")
    expected = [ROSE._replace(url=None)]
    assert list(read_wikipedia(parquet)) == list(read_wikipedia(lines)) == list(read_text(lines)) == expected
    with pytest.raises(DataError, match=r"cut\.parquet is cut short"):
        list(read_wikipedia(saved(parquet.read_bytes()[:-9], "cut.parquet")))


def test_only_the_latest_revision_of_an_article_is_read(saved):
    dump = export(
        page("Rose", revision("Old.", 2001) + revision(MARKUP, 2020) + revision("Imported.", 2005)),
        page("Talk:Rose", revision("Chat."), "<ns>1</ns>"),
        page("Roses", revision("#WEITERLEITUNG [[Rose]]"), '<ns>0</ns><redirect title="Rose" />'),
        page("Style", revision("a {}", more="<model>css</model>")),
    )
    assert list(read_wikipedia(saved(dump))) == [ROSE]


def test_the_oldest_schema_tells_articles_by_title_and_text(saved):
    texts = {"Talk:Rose": "Chat.", "Roses": "#redirect [[Rose]]", "Rose: A Film": "A film."}
    dump = export(*(page(title, revision(text), "") for title, text in texts.items()), schema="0.5")
    assert list(read_wikipedia(saved(dump))) == [("Rose: A Film", "A film.", f"{URL}:_A_Film")]


def test_memory_does_not_grow_with_the_export(saved):
    old = revision("x" * 10_000, 2001)
    path = saved(export(page("Rose", old * 300 + revision(MARKUP)), page("Talk:A", old, "<ns>1</ns>") * 300))
    tracemalloc.start()
    read = list(read_wikipedia(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert read == [ROSE]
    assert peak < 1_500_000


def test_a_link_that_could_run_code_is_dropped(saved):
    [document] = read_wikipedia(saved(DOC.replace(URL, "javascript:alert(1)")))
    assert document == ROSE._replace(url=None)


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (EXPORT[:-30], " is cut short"),
        (
            f'<!DOCTYPE a [<!ENTITY e0 "{"x" * 999}">{ENTITIES}]><mediawiki>&e10;</mediawiki>',
            " .*amplification",
        ),
        ("<html></html>", " is XML, but not a MediaWiki export"),
        (DOC + DOC[:-8], ", line 8: this <doc> is cut short"),
        (DOC[:-8] + "\n" + DOC, ", line 1: this <doc> is cut short"),
        (DOC + "stray", ", line 8: expected <doc"),
        ('{"text": "a"}\n{"text": "b', ", line 2: not JSON"),
        ('{"body": "a"}', ', line 1: expected a "text" field'),
        ("Roses are red.", " is none of .* index plain documents as text"),
        ("", " is empty"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_file_and_cause(saved, content, message):
    with pytest.raises(DataError, match=f"corpus{message}"):
        list(read_wikipedia(saved(content)))


def test_an_overlong_record_is_refused(saved, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 50)
    with pytest.raises(DataError, match="corpus, line 2: over 50 characters"):
        list(read_wikipedia(saved('{"text": "a"}\n' + json.dumps({"text": "a" * 50}))))


def test_plain_text_joins_wrapped_lines_but_no_heading_or_list(saved):
    wrapped = "The garden behind the old house is full of red"
    path = saved(f"Red\r\nFlowers\r\n\r\n{wrapped}\r\n  roses.\r\n\r\nred\r\nflowers", "notes.txt")
    assert list(read_text(path)) == [Document("notes.txt", f"Red\nFlowers\n{wrapped} roses.\nred\nflowers")]


def test_a_long_text_comes_in_parts_that_lose_nothing(saved, monkeypatch):
    monkeypatch.setattr(documents, "MAX_PART_CHARACTERS", 100)
    text = "\n".join(f"Rose {number} is red." for number in range(50))
    parts = [part.text for part in read_text(saved(text))]
    assert "\n".join(parts) == text
    assert max(map(len, parts)) < 200


def test_a_binary_file_is_no_text(saved):
    with pytest.raises(DataError, match=r"a\.docx is not plain text"):
        list(read_text(saved(b"PK\3\4\0\0", "a.docx")))
