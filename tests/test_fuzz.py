"""Whatever the parsers are given, and however a file is damaged: a sensible value, or a named refusal."""

import csv
import io
import json
import math
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism import DataError, InputError, Truism, limits
from truism.corpus import files
from truism.corpus.ngrams import read_ngrams, read_similes
from truism.corpus.tables import BadRow, parse_table
from truism.corpus.triples import Label, read_raw_triples, read_triples
from truism.index import Index
from truism.index.build import build_index
from truism.index.patterns import read_patterns
from truism.index.queries import MAX_WORDS, Query
from truism.mining.miner import Miner
from truism.shipped import JOINT_MODEL
from truism.text.language import Language, verbatim
from truism.text.phrases import affirm, normalize, split_words
from truism.text.relations import POSITIVE_TWIN, RELATIONS, Role, Triple

seeded = settings(derandomize=True, deadline=None, max_examples=50)


def jumble(*pieces, joints=("",), most=10):
    """Text made mostly of what a parser looks for, since random characters alone seldom get far in one."""
    piece = st.sampled_from(pieces)
    parts = st.tuples(st.one_of(piece, piece.map(str.upper), st.text(max_size=2)), st.sampled_from(joints))
    return st.lists(parts.map("".join), max_size=most).map("".join)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / "rows.txt"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


# Phrases

phrases = jumble(
    *("the", "a", "to", "not", "isn't", "no longer", "mice", "swimming", "pools", "elephent", "coffeetable"),
    *("é", "e\u0301", "ß", "İ", "ﬁ", "½", "™", "氷", "\u2019", "'", "-", "_", "\0", "\u200b"),
    joints=(" ", " ", "", "\t"),
)


@seeded
@given(phrases)
def test_words_split_into_themselves(text):
    words = split_words(text)
    assert split_words(" ".join(words)) == words
    assert all(word[0].isalnum() and word[-1].isalnum() for word in words)


@seeded
@given(phrases, st.sampled_from(Role))
def test_a_phrase_is_read_from_its_words_alone(text, role):
    read, words = normalize(text, role), " ".join(split_words(text))
    assert read == " ".join(read.split())
    assert bool(read) == bool(words)
    assert read == normalize(words, role)
    assert not words or read == normalize(f"The {words}!", role)


@seeded
@given(phrases)
def test_verbatim_text_is_settled(text):
    assert verbatim(verbatim(text)) == verbatim(text) == verbatim(f"\t{text}\u3000")


@seeded
@given(phrases, st.sampled_from(Role))
def test_phrases_with_one_cache_key_are_read_alike(text, role):
    assert normalize(verbatim(text), role) == normalize(text, role)


@seeded
@given(phrases, jumble("IsA", "not_is_a", "/r/", "has property", " ", most=2), phrases, st.booleans())
def test_a_triple_is_read_whole_or_refused_by_field(head, relation, tail, english):
    try:
        limits.check_phrase("head", head)
        limits.check_phrase("tail", tail)
        triple = Language(english=english).triple(head, relation, tail)
    except InputError as error:
        assert error.field in Triple._fields
    else:
        assert triple.head and triple.tail and triple.relation in RELATIONS


@seeded
@given(st.sampled_from(list(RELATIONS)), phrases.map(normalize).filter(bool))
def test_a_claim_holds_no_denial(relation, tail):
    claim, denied = affirm(Triple("ice", relation, tail))
    assert claim.tail and tail.endswith(claim.tail) and claim.relation not in POSITIVE_TWIN
    assert affirm(claim) == (claim, False)
    assert affirm(Triple("ice", relation, f"never {tail}")) == (claim, not denied)


# Lookup patterns

FITTING = {"": "thing", "JJ": "fragrant", "NN": "kettle", "VB": "eat", "VBG": "eating", "RB": "quickly"}
SHAPES = [pattern.shape for pattern in read_patterns()]
pattern_text = jumble(
    *(
        "ice",
        "is",
        "isn't",
        "cat's",
        "car/NN",
        "*",
        "_",
        "*/jj",
        "_/nn",
        "*/vbg",
        "*/",
        "*/xx",
        "/",
        '"',
        "İ",
    ),
    "\ud800",
    joints=(" ", " ", " ", ""),
    most=5,
)


@seeded
@given(pattern_text, st.sampled_from(["", "*", "*/JJ", "*/RB"]), pattern_text)
def test_a_pattern_matches_the_line_that_it_describes(before, slot, after):
    try:
        query = Query(f"{before} {slot} {after}")
    except InputError as error:
        assert error.field == "pattern"
        return
    line = [part if isinstance(part, str) else FITTING[part.word_class] for part in query.parts]
    assert len(line) <= MAX_WORDS
    [(start, filler)] = query.fillers(line)
    shown = [word for word, part in zip(line, query.parts, strict=True) if word == part or part.reported]
    assert (start, query.sentence(filler)) == (0, " ".join(shown))
    assert not list(query.fillers(line[1:]))


@seeded
@given(st.sampled_from(SHAPES), st.sampled_from(["kettle", "Lemons", "ice cream"]))
def test_a_learned_pattern_as_typed_is_anchored_on_its_noun(shape, noun):
    typed = [{"X": noun, "Y": "*"}.get(word, word.replace("*/", "_/")) for word in shape.text.split()]
    assert normalize(noun) in Query(" ".join(typed)).anchors(shape)


# Rows of n-grams

counts = st.sampled_from(["7", "0", "1999\t7\t2", "1999,7,2", "1999,7,2\t2000,1,1"]) | jumble(
    *("7", "1999", "9" * 16, ",", "\t", "-", "٣", "²"), most=6
)
ngram_rows = st.tuples(jumble("ice", "<S>", "_END_", "ice_NOUN", "\x1c", joints=(" ", ""), most=3), counts)


@seeded
@given(st.lists(ngram_rows.map("\t".join), max_size=4).map("\n".join) | st.binary())
def test_ngrams_survive_being_written_again(saved, content):
    try:
        ngrams = list(read_ngrams(saved(content)))
    except DataError as error:
        assert "rows.txt" in str(error)
        return
    assert all(text.strip() and "\t" not in text and count >= 0 for text, count in ngrams)
    again = read_ngrams(saved("".join(f"{text}\t{count}\n" for text, count in ngrams)))
    assert sum(count for _, count in again) == sum(count for _, count in ngrams)


@seeded
@given(st.lists(st.tuples(phrases, phrases, counts).map(",".join), max_size=2))
def test_similes_are_whole_or_refused(saved, rows):
    try:
        similes = list(read_similes(saved("\n".join(["ground,vehicle,count", *rows]))))
    except DataError as error:
        assert "rows.txt" in str(error)
    else:
        assert all(re.fullmatch(r"as( \S+)+ as( \S+)+", text) and count >= 0 for text, count in similes)


@pytest.mark.parametrize(("read", "row"), [(read_ngrams, "{}\t1\n"), (read_triples, "IsA\t{}\tfood\t1\n")])
def test_a_line_at_the_limit_is_read_and_a_longer_one_is_refused(saved, monkeypatch, read, row):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", len(row.format("ice")))
    assert len(list(read(saved(row.format("ice"))))) == 1
    with pytest.raises(DataError, match=r"line 2: over \d+ characters"):
        list(read(saved(row.format("ice") + row.format("rice"))))


# Tables of triples

SOUND_TABLES = [
    "IsA\tice\tfood\t1\nHasProperty\tice\thot\t-2,5\n",
    'head,relation,tail,weight,label\n"ice, dry",IsA,solid,2.5,yes\nice,IsA,gas,1,no\n',
    "Facts\n\nSubject;Rel;Object\nice;is a;food\n",
    '{"head": "ice", "relation": "IsA", "tail": "food", "weight": 2}\n' * 2,
    '/a/[x]\t/r/IsA\t/c/en/ice/n\t/c/en/food\t{"weight": 2.0}\n' * 2,
]


@st.composite
def spoilt_tables(draw):
    """A table of each layout, with a few stretches replaced."""
    text = draw(st.sampled_from(SOUND_TABLES))
    for _ in range(draw(st.integers(1, 3))):
        start, length = draw(st.integers(0, len(text))), draw(st.integers(0, 5))
        patch = draw(jumble(*',;\t|"\n\r{}[]#/\0\ufeff', "null", "nan", "1e999", "head", most=2))
        text = text[:start] + patch + text[start + length :]
    return text


@settings(seeded, max_examples=100)
@given(spoilt_tables())
def test_spoilt_triples_are_sensible_or_refused(saved, text):
    try:
        labels = list(read_triples(saved(text)))
    except DataError as error:
        assert "rows.txt" in str(error)
        return
    assert 0 < len(labels) <= len(text.splitlines())
    for triple, _, weight, _ in labels:
        assert triple.relation in RELATIONS and 0 <= weight < math.inf


@seeded
@given(spoilt_tables())
def test_rows_come_in_order_and_hold_what_is_required(text):
    lines, rows = list(io.StringIO(text, newline=None)), []
    with suppress(DataError):
        rows.extend(parse_table(lines, Path("table"), Triple._fields, ["weight"]))
    numbers = [number for number, _ in rows]
    assert numbers == sorted(set(numbers) & set(range(1, len(lines) + 1)))
    for _, row in rows:
        assert row.cause if isinstance(row, BadRow) else all(row[name].strip() for name in Triple._fields)


cells = st.text("ab é氷,;|\t\"\n#{'\\", min_size=1, max_size=6).map(str.strip).filter(bool)
labels = st.builds(
    Label, st.builds(Triple, cells, cells, cells), st.booleans(), st.floats(0, 1e30), st.none()
)


@settings(seeded, max_examples=25)
@given(st.lists(labels, min_size=1, max_size=3), st.permutations([*Triple._fields, "weight", "label"]))
def test_triples_read_back_from_every_format(saved, labels, columns):
    rows = [each.triple._asdict() | {"weight": each.weight, "label": each.true} for each in labels]
    texts = ["\n".join(map(json.dumps, rows))]
    for delimiter in ",;\t|":
        writer = csv.DictWriter(out := io.StringIO(), columns, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
        texts.append(out.getvalue())
    for text in texts:
        assert list(read_raw_triples(saved(text))) == labels


# Query syntax, and damaged files


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    (folder / "notes.txt").write_text("Ice is cold. Ice is very cold. Fire is hot. Iced tea is sweet.")
    build_index(folder / "index", {"text": [folder / "notes.txt"]})
    return Index(folder / "index")


@pytest.mark.parametrize(
    "noun",
    ["ic*", "ic?", "ise~", "/ic./", "ice OR fire", "key:ice", "*:*", "[a TO z]", "ice^2", "' OR 1=1 --"],
)
def test_query_syntax_in_a_noun_is_text(index, noun):
    assert index.examples("ice", "cold") and Miner(index).tuples("ice").texts == ["cold"]
    for spelling in (noun, normalize(noun)):
        assert Miner(index).tuples(spelling).texts == index.examples(spelling, "cold") == []
    assert index.lookup(f"{noun} is */JJ").results == []


def read_all_of(folder):
    index = Index(folder)
    return index.rows("ice").tolist(), index.lookup("ice is *"), index.examples("ice", "cold")


@pytest.mark.parametrize("kept", [None, 0, 0.5], ids=["deleted", "emptied", "halved"])
def test_damage_to_any_file_of_an_index_is_harmless_or_names_the_fix(index, tmp_path, kept):
    whole, refused = read_all_of(index.directory), 0
    for number, path in enumerate(sorted(filter(Path.is_file, index.directory.rglob("*")))):
        copy = shutil.copytree(index.directory, tmp_path / str(number))
        damage(copy / path.relative_to(index.directory), kept)
        try:
            assert read_all_of(copy) == whole
        except DataError as error:
            assert re.search("built again|index again|truism index build", str(error)), path
            refused += 1
    assert refused


@pytest.mark.parametrize("kept", [None, 0, 0.5], ids=["deleted", "emptied", "halved"])
@pytest.mark.parametrize("name", ["model", "vectors*"])
def test_damage_to_a_model_names_the_file_and_the_fix(tmp_path, name, kept):
    shutil.copytree(JOINT_MODEL, tmp_path, dirs_exist_ok=True)
    [path] = tmp_path.glob(f"{name}.safetensors")
    damage(path, kept)
    with pytest.raises(
        DataError, match=rf"{path.name} is missing or damaged.*reinstall it or train it again"
    ):
        Truism(model=tmp_path).score("ice", "HasProperty", "cold")


def damage(path, kept):
    content = path.read_bytes()
    path.unlink()
    if kept is not None:
        path.write_bytes(content[: int(len(content) * kept)])


@pytest.mark.parametrize("word", ["Can't", "Cannot", "Won't", "ISN'T", "CAT'S"])
def test_case_never_matters_in_a_pattern(word):
    assert Query(f"{word} *").parts == Query(f"{word.lower()} *").parts


@pytest.mark.parametrize("noun", ["dive", "dives", "chile", "chili", "chilli"])
def test_a_noun_as_read_reads_as_itself(noun):
    assert normalize(normalize(noun)) == normalize(noun)


def test_a_triple_with_no_word_in_a_phrase_is_never_read(saved):
    with suppress(DataError):
        assert all(all(label.triple) for label in read_triples(saved("IsA\t!!!\tfood\t1\n")))


def test_a_pattern_table_that_lost_lines_names_the_fix(index, tmp_path):
    [path] = shutil.copytree(index.directory, tmp_path / "copy").glob("counts/*/patterns.jsonl")
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:100]))
    with pytest.raises(DataError, match="built again"):
        Miner(Index(tmp_path / "copy"))
