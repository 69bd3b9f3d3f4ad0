import gzip

import pytest

from truism.corpus.triples import Label, read_raw_triples, read_triples
from truism.errors import DataError
from truism.text.relations import Triple

FRAGRANT, HOT = Triple("flower", "HasProperty", "fragrant"), Triple("ice", "HasProperty", "hot")
DUMP = "".join(
    f'/a/[{relation}/,{start}/,{end}/]\t{relation}\t{start}\t{end}\t{{"dataset": "/d/x", "weight": 2.0}}\n'
    for relation, start, end in [
        ("/r/Antonym", "/c/en/hot", "/c/en/cold"),
        ("/r/ExternalURL", "/c/en/ice", "http://example.org/ice"),
        ("/r/IsA", "/c/en/ice_cream/n/wn/food", "/c/en/dessert"),
        ("/r/IsA", "/c/enm/ice", "/c/en/solid"),
        ("/r/IsA", "/c/fr/glace/n", "/c/fr/les_desserts"),
    ]
)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "facts.gz").write_bytes(gzip.compress(text.encode()))
        return tmp_path / "facts.gz"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "HasProperty\tflowers\tfragrant\t2.5\nHasProperty\tice\thot\t-1\n",
        "Head;Relation;Tail;Weight\nThe Flowers;has property;fragrant;2,5\nice;/r/HasProperty;hot;-1",
        "tail,head,relation,weight,label\nfragrant,flower,HasProperty,2.5,TRUE\nhot,ice,HasProperty,1,no",
        '{"head": "flower", "relation": "HasProperty", "tail": "fragrant", "weight": 2.5}\n'
        '{"head": "ice", "relation": "HasProperty", "tail": "hot", "label": false}\n',
    ],
)
def test_formats_agree(saved, text):
    assert list(read_triples(saved(text))) == [Label(FRAGRANT, True, 2.5), Label(HOT, False, 1)]


def test_a_dump_gives_one_language_and_our_relations(saved):
    assert list(read_triples(saved(DUMP))) == [Label(Triple("ice cream", "IsA", "dessert"), True, 2)]
    [french] = read_raw_triples(saved(DUMP), language="fr")
    assert french.triple == ("glace", "IsA", "les desserts")


def test_raw_triples_keep_all_of_a_dumps_relations(saved):
    assert [label.triple.relation for label in read_raw_triples(saved(DUMP))] == ["Antonym", "IsA"]


def test_raw_triples_keep_their_own_relations_and_spelling(saved):
    [label] = read_raw_triples(saved("CapitalOf\tThe\xa0Hague\t南ホラント\t1"))
    assert label.triple == ("The Hague", "CapitalOf", "南ホラント")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("IsA\tcat\tpet\t1\n\nIsAn\tdog\tpet\t1", "line 3: relation: 'IsAn'.*nearest is IsA"),
        ("IsA\tcat\tpet\t1\nIsA\tdog\tpet", "line 2: the weight '' is not a number"),
        ("IsA\tcat\tpet\tnan", "line 1: the weight 'nan' is not a number"),
        ("IsA\tcat\tpet\t1,234", "line 1: the weight '1,234' is ambiguous"),
        ("head,relation,tail,label\ncat,IsA,pet,maybe", "line 2: the label 'maybe'"),
        ("head,relation,tail\ncat,IsA,", "line 2: no tail"),
        (DUMP + DUMP[:40], "line 6: expected an edge"),
        (DUMP.replace("/c/en/", "/c/de/"), "holds no triples in the language 'en'"),
        ("", "holds no triples"),
    ],
)
def test_errors_name_the_file_and_line(saved, text, message):
    with pytest.raises(DataError, match=rf"facts\.gz,? {message}"):
        list(read_triples(saved(text)))
