import pytest

from truism.corpus.labels import read_labels
from truism.corpus.triples import Label
from truism.errors import DataError
from truism.text.relations import Triple


def test_both_kinds_of_line(tmp_path):
    (tmp_path / "a.txt").write_text("Hammers | is: heavy, !soft\n\ncan: fly | yes: owls | no: dog\n")
    assert list(read_labels(tmp_path)) == [
        Label(Triple("hammer", "HasProperty", "heavy"), True, rank=0),
        Label(Triple("hammer", "HasProperty", "soft"), False, rank=1),
        Label(Triple("owl", "CapableOf", "fly"), True),
        Label(Triple("dog", "CapableOf", "fly"), False),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"ice | feels: cold", "line 2: 'feels' is not a key"),
        (b"can: fly, swim | yes: duck", "line 2: expected one value after 'can', not 2"),
        (b"can: | yes: duck", "line 2: expected one value after 'can', not 0"),
        (b"caf\xe9 | is: small", "is not UTF-8"),
    ],
)
def test_errors_name_the_file_and_cause(tmp_path, line, message):
    (tmp_path / "a.txt").write_bytes(b"ice | is: cold\n" + line)
    with pytest.raises(DataError, match=rf"a\.txt,? {message}"):
        list(read_labels(tmp_path))
