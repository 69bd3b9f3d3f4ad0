"""Imports point one way, those inside functions included."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "app" / "truism"
PARTS = sorted({path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")})
# Each part may import only those before it.
ORDER = [
    *("errors", "shipped", "text", "limits", "results", "corpus", "safety", "index", "neural", "mining"),
    *("screen", "engine", "settings", "paper", "web", "cli"),
]


def imported_names(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", [part for part in PARTS if not part.startswith("__")])
def test_a_part_imports_only_those_below_it(part):
    assert part in ORDER, "give the new part its place in ORDER"
    allowed = {"__version__", *ORDER[: ORDER.index(part) + 1]}
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
        for name in imported_names(path)
        if name.startswith("truism.") and name.split(".")[1] not in allowed
    ]
    assert upward == []
