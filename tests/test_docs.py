"""The manual's examples run, and its tables match the code. Only shapes are compared, not values."""

import inspect
import json
import re
import runpy
import shlex
import subprocess
from pathlib import Path

import pytest

from truism import Truism, limits
from truism.index import queries
from truism.settings import Settings, variable

ROOT = Path(__file__).parents[1]
PAGES = {
    name: (ROOT / f"docs/{name}.md").read_text("utf-8") for name in ("api", "cli", "deployment", "python")
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.M | re.S)


def examples(program):
    sessions = "".join(block for page in PAGES for block in blocks(page, "console"))
    found = re.findall(rf"^\$ ({program} .*)\n((?:[^$].*\n)*)", sessions, re.M)
    return [pytest.param(command, shown, id=command) for command, shown in found]


def assert_same_shape(shown, got):
    if isinstance(shown, dict) and set(map(type, shown.values())) == {int}:  # counts by source
        assert set(map(type, got.values())) == {int}
    elif isinstance(shown, dict):
        assert shown.keys() == got.keys()
        for name in shown:
            assert_same_shape(shown[name], got[name])
    elif isinstance(shown, list):
        assert isinstance(got, list)
        for pair in zip(shown, got, strict=False):
            assert_same_shape(*pair)
    else:
        assert got is None or type(got) is type(shown)


@pytest.mark.parametrize(("command", "shown"), examples("curl"))
def test_curl_examples(command, shown, server_url):
    words = shlex.split(command.replace("http://127.0.0.1:8000", server_url))
    got = json.loads(subprocess.check_output(words))
    assert_same_shape(json.loads(shown), got)


@pytest.mark.parametrize(("command", "shown"), examples("truism"))
def test_command_examples(command, shown, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("facts.csv").write_text(*blocks("cli", "csv"))
    done = cli(*shlex.split(command)[1:])
    assert done.returncode == 0, done.stderr
    if "--json" in command:
        assert_same_shape(json.loads(shown), json.loads(done.stdout))
    else:
        heading = [line.split() for line in shown.splitlines()[: 1 if "--file" in command else 2]]
        assert [line.split() for line in done.stdout.splitlines()[: len(heading)]] == heading


def test_python_examples(engine, monkeypatch, capsys):
    monkeypatch.setattr("truism.engine.Truism", lambda: engine)
    exec("\n".join(blocks("python", "python")), {})
    assert "the nearest is HasProperty" in capsys.readouterr().out


def test_each_method_is_listed_with_its_arguments():
    methods = {name: each for name, each in inspect.getmembers(Truism, inspect.isfunction) if name[0] != "_"}
    listed = dict(re.findall(r"^\| `(\w+)\((.*)\)` \|", PAGES["python"], re.M))
    assert {name: re.findall(r"\w+", arguments) for name, arguments in listed.items()} == {
        name: [*inspect.signature(method).parameters][1:] for name, method in methods.items()
    }


def test_each_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `(TRUISM_\w+)` \|[^|]*\| `?([^|`]*)`? ?\|", PAGES["deployment"], re.M))
    sources = [*(ROOT / "app").rglob("*.py"), ROOT / "hatch_build.py"]
    others = {
        name: "" for path in sources for name in re.findall(r'"(TRUISM_[A-Z_]+)"', path.read_text("utf-8"))
    }
    defaults = {variable(name): field.default for name, field in Settings.model_fields.items()}
    assert listed == others | {name: "" if value is None else str(value) for name, value in defaults.items()}


def test_each_limit_is_listed():
    values = [value for name, value in vars(limits).items() if name.startswith("MAX_")]
    for value in [*values, queries.MAX_WORDS]:
        assert f"| {value:,} |" in PAGES["api"].split("## Limits")[1]


def test_each_endpoint_and_parameter_is_described(client):
    for path, operations in client.get("/openapi.json").json()["paths"].items():
        assert f"{path}`" in PAGES["api"]
        for parameter in operations.get("get", {}).get("parameters", []):
            assert re.search(rf"[`?&']{parameter['name']}[`=]", PAGES["api"])


def test_the_command_reference_is_current():
    assert runpy.run_path(ROOT / "tests/cli_reference.py")["page"]() == PAGES["cli"], "run: make docs"
