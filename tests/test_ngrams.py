import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism.corpus.ngrams import read_ngrams, read_similes
from truism.errors import DataError


def read(folder, text, reader=read_ngrams):
    (path := folder / "rows.txt").write_text(text, encoding="utf-8")
    return list(reader(path))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        st.lists(st.sampled_from(['"', ",", "'s", "cold", "Ice", "7", "é"]), min_size=1, max_size=5).map(
            " ".join
        ),
        st.lists(st.integers(1, 10**12), min_size=1, max_size=4),
    )
)
def test_the_three_editions_read_alike(tmp_path_factory, years):
    editions = (
        [f"{text}\t{sum(counts)}" for text, counts in years.items()],
        [f"{text}\t{year}\t{count}\t1" for text in years for year, count in enumerate(years[text], 1990)],
        [
            text + "".join(f"\t{year},{count},1" for year, count in enumerate(years[text], 1990))
            for text in years
        ],
    )
    for rows in editions:  # with no newline after the last
        got = read(tmp_path_factory.getbasetemp(), "\n".join(rows))
        assert got == [(text, sum(counts)) for text, counts in years.items()]


def test_tagged_copies_are_left_out(tmp_path):
    copies = ["thin_ADJ ice_NOUN", "thin ice_NOUN", "thin_ADJ ice", "thin _NOUN_", '"_. ice', "thin ice"]
    assert read(tmp_path, "".join(f"{text}\t2001,40,3\r\n\r\n" for text in copies)) == [("thin ice", 40)]


def test_a_sentences_edge_is_a_full_stop(tmp_path):
    assert read(tmp_path, "<S> Ice melts </S>\t41\n_START_ Ice\t2000\t5\t1\n") == [
        (". Ice melts .", 41),
        (". Ice", 5),
    ]


@pytest.mark.parametrize(
    "row",
    ["thin ice 40", "thin ice\t", "\t40", "thin ice\t-4", "thin ice\t1,234,567", "ice\t2001,4,3\t2002,"],
)
def test_a_bad_row_is_named(tmp_path, row):
    with pytest.raises(DataError, match=r"rows\.txt, line 2: expected an n-gram"):
        read(tmp_path, f"cold ice\t3\n{row}\n")


def test_similes_as_a_spreadsheet_saves_them(tmp_path):
    table = "My similes\n\nCount;Ground;Vehicle\n57;Cold; ice \n;;\n"
    assert read(tmp_path, table, read_similes) == [("as cold as ice", 57)]
    with pytest.raises(DataError, match=r"line 2: write the count '1\.234'"):
        read(tmp_path, "ground,vehicle,count\ncold,ice,1.234\n", read_similes)
