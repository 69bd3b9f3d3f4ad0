"""The commands that ask, one question at a time and from files."""

import csv
import io
import json
import re
from dataclasses import asdict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from truism import __version__

ICE = {"head": "ice", "relation": "HasProperty", "tail": "cold"}


def table(done):
    return list(csv.DictReader(io.StringIO(done.stdout, newline="")))


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def nearly(value):
    """A batch's size can move a float's last digit."""
    if isinstance(value, dict):
        return {name: nearly(each) for name, each in value.items()}
    if isinstance(value, list):
        return [*map(nearly, value)]
    return pytest.approx(value, abs=2e-4) if isinstance(value, float) else value


@pytest.mark.parametrize(
    ("name", "fields", "arguments"),
    [
        ("properties", {"noun": "Flowers"}, ["Flowers"]),
        (
            "properties",
            {"noun": "mice", "relation": "has_a", "method": "pmi", "limit": 3, "min_support": 1},
            ["mice", "--relation=has_a", "--method=pmi", "--limit=3", "--min-support=1"],
        ),
        ("properties", {"noun": "rose", "facet": "color"}, ["rose", "--facet=color"]),
        ("score", ICE, [*ICE.values()]),
        ("generate", {"head": "a dog"}, ["a dog"]),
        (
            "generate",
            {"tail": "kitchen", "relation": "AtLocation", "k": 3, "min_score": 0.1, "novel_only": True},
            ["kitchen", "--backward", "--relation=AtLocation", "-k3", "--min-score=0.1", "--novel-only"],
        ),
        ("search", {"properties": ["sweet", "red"], "is_a": "fruit"}, ["sweet", "red", "--is-a=fruit"]),
        ("lookup", {"pattern": "flowers are */JJ"}, ["flowers are */JJ"]),
        ("explain", {"noun": "flower", "property": "white"}, ["flower", "white"]),
    ],
)
def test_the_three_interfaces_agree(cli, client, engine, name, fields, arguments):
    expected = nearly(asdict(getattr(engine, name)(**fields)))
    if name in ("score", "generate"):
        response = client.post(f"/{name}", json=fields)
    else:
        response = client.get(f"/{name}", params={k.replace("ties", "ty"): v for k, v in fields.items()})
    assert response.json() == expected
    assert lines(cli(name, *arguments, "--json")) == [expected]


def test_relations_agree(cli, client):
    assert lines(cli("relations", "--json")) == [client.get("/relations").json()]
    assert re.search(r"AtLocation +is found at +True", cli("relations").stdout)


def test_version(cli):
    assert cli("--version").stdout == f"truism {__version__}\n"


def test_an_unknown_noun_is_said_to_be_so(cli):
    done = cli("properties", "xqzzv")
    assert done.returncode == 0
    assert "No results" in done.stdout
    assert "not words that Truism knows" in done.stderr


def test_input_cannot_drive_the_terminal(cli):
    assert "\x1b" not in cli("score", "--file", "\x1b[2J.csv").stderr


def test_an_argument_in_another_encoding_is_refused(cli):
    done = cli("properties", "caf\udce9", "--json")
    assert done.returncode == 2
    assert "UTF-8" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["score", "ice", "HasProprety", "cold"], 2, "the nearest is HasProperty"),
        (["score", "ice", "HasProperty"], 2, "give either HEAD RELATION TAIL or --file"),
        (["properties", "ice", "--file", "-"], 2, "give either NOUN or --file"),
        (["properties", "ice", "--limit", "0"], 2, "limit: must be between 1 and 1000"),
        (["properties", "ice", "--method", "magic"], 2, "markov"),
        (["properties", "--file", "-", "--relation", "Causes"], 2, "relation: 'Causes'"),
        (["score", "--file", "missing.csv"], 1, "missing.csv cannot be read"),
        (["score", "--file", "-"], 1, "expected a header with the columns head, relation, tail"),
        (["score", *ICE.values(), "--model", "missing"], 1, "missing or damaged"),
        (["lookup", "ice is *", "--index", "missing"], 1, "truism index build"),
    ],
)
def test_a_mistake_gets_a_message(cli, arguments, status, message):
    done = cli(*arguments, input="ice\n")
    assert done.returncode == status
    assert message in done.stderr


@pytest.mark.parametrize("text", ["", "head,relation,tail\n"])
def test_an_empty_export_is_reported(cli, text):
    done = cli("score", "--file", "-", input=text)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "Error: standard input holds no rows\n")


def test_a_flag_overrides_its_variable(cli, monkeypatch):
    monkeypatch.setenv("TRUISM_MODEL", "from-variable")
    assert "from-variable" in cli("score", *ICE.values()).stderr
    assert "from-flag" in cli("score", *ICE.values(), "--model", "from-flag").stderr


@pytest.mark.parametrize("variable", ["TRUISM_INDEX", "TRUISM_DATA_DIR"])
def test_the_ranker_is_trained_with_the_same_variables(cli, monkeypatch, tmp_path, variable):
    (unusable := tmp_path / "a-file").touch()
    monkeypatch.setenv(variable, str(unusable))
    done = cli("model", "ranker", "--labels", tmp_path, "--out", tmp_path / "ranker")
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: {unusable} ")


def test_a_file_keeps_its_order_and_columns_across_batches(cli, engine, tmp_path):
    heads = ["Ice", "fire", "the snow"] * 700
    rows = "".join(f"cold;{number};{head};has_property;mine\r\n" for number, head in enumerate(heads))
    (tmp_path / "facts.csv").write_text(
        f"\ufeffMy facts\r\n\r\nTail;ID;Head;Relation;score\r\n{rows}", "utf-8"
    )
    done = cli("score", "--file", tmp_path / "facts.csv")
    found = table(done)
    assert done.returncode == 0
    assert [(int(row["ID"]), row["head"], row["score"]) for row in found] == [
        (number, head, "mine") for number, head in enumerate(heads)
    ]
    scores = {head: engine.score(head, "HasProperty", "cold").score for head in set(heads)}
    assert [float(row["truism_score"]) for row in found] == nearly([*map(scores.get, heads)])


def test_bad_rows_keep_their_place_and_cost_no_other(cli):
    rows = ["ice,IsA,solid", "ice,IsAn,solid", "ice,IsA", '"ice,IsA,solid', "?,IsA,solid", "tea,IsA,drink"]
    done = cli("score", "--file", "-", input="\n".join(["head,relation,tail", *rows]))
    assert done.returncode == 1
    causes = ["", "relation: .*IsA", "no tail", "a quote is unclosed.*", "head: holds no word", ""]
    for row, cause in zip(table(done), causes, strict=True):
        assert re.fullmatch(cause, row["error"])
        assert bool(row["score"]) == (not cause)
    assert re.findall(r"standard input, line (\d)", done.stderr) == ["3", "4", "5", "6"]


def test_json_lines_keep_their_other_keys(cli, engine):
    rows = [json.dumps(ICE | {"id": [1], "known": "mine"}), "{oops", json.dumps({"id": 3})]
    good, broken, empty = lines(cli("score", "--file", "-", "--json", input="\n".join(rows)))
    assert good == asdict(engine.score(**ICE)) | {"id": [1], "known": "mine", "truism_known": True}
    assert "not JSON" in broken["error"]
    assert empty == {"id": 3, "error": "no head or relation or tail"}


def test_a_key_that_comes_too_late_for_the_header_is_reported(cli):
    rows = [ICE] * 1000 + [ICE | {"late": 1}]
    done = cli("score", "--file", "-", input="\n".join(map(json.dumps, rows)))
    assert (done.returncode, len(table(done))) == (1, 1001)
    assert "line 1001: 'late'" in done.stderr


def test_a_list_of_nouns_gets_a_row_for_each_property(cli, engine):
    found = table(cli("properties", "--file", "-", "--limit", 2, input="Flowers\nxqzzv\n"))
    flowers = [("Flowers", each.text, "") for each in engine.properties("flower", limit=2).properties]
    unknown = ("xqzzv", "", "not words that Truism knows")
    assert [(row["noun"], row["property"], row["note"]) for row in found] == [*flowers, unknown]


def test_a_row_s_relation_overrides_the_option(cli):
    options = ["--relation", "IsA", "-k", 1, "--min-score", 0, "--json"]
    found = lines(cli("generate", "--file", "-", *options, input="head,relation\ndog,HasA\ncat,\n"))
    assert [each["results"][0]["relation"] for each in found] == ["HasA", "IsA"]


@settings(derandomize=True, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck))
@given(st.text("=+-@ \t\r\n;,\"'a1", max_size=6))
def test_no_cell_becomes_a_formula(cli, text):
    done = cli("score", "--file", "-", input=json.dumps(ICE | {"head": f"{text}ice", f"{text}x": text}))
    header, row = csv.reader(io.StringIO(done.stdout, newline=""))
    assert row[3].replace("'", "") == re.sub("\r\n?", "\n", text).replace("'", "")
    for piece in re.split("[;\t]", ";".join([*header, *row])):
        assert not re.match(r"\s*[-+=@]", piece) or re.fullmatch(r"[-+][\d,]+", piece)
