"""Each question as Python, HTTP and the command line ask it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

import orjson

from truism import Truism
from truism.text.relations import Triple


class Question(NamedTuple):
    python: Callable[[Truism], object]
    http: tuple[str, bytes | None] | None  # the path and the body
    arguments: Sequence[str]
    table: str = ""  # the command's standard input


def properties(noun: str) -> Question:
    return Question(
        lambda engine: engine.properties(noun), _get("/properties", noun=noun), ["properties", noun]
    )


def score(triple: Triple) -> Question:
    return Question(
        lambda engine: engine.score(*triple), _post("/score", **triple._asdict()), ["score", *triple]
    )


def generate(head: str, relation: str | None, k: int) -> Question:
    return Question(
        lambda engine: engine.generate(head=head, relation=relation, k=k),
        _post("/generate", head=head, relation=relation, k=k),
        ["generate", head, "-k", str(k), *(["--relation", relation] if relation else [])],
    )


def search(qualities: list[str], limit: int) -> Question:
    return Question(
        lambda engine: engine.search(qualities, limit=limit),
        _get("/search", property=qualities, limit=limit),
        ["search", *qualities, "--limit", str(limit)],
    )


def lookup(pattern: str) -> Question:
    return Question(
        lambda engine: engine.lookup(pattern), _get("/lookup", pattern=pattern), ["lookup", pattern]
    )


def explain(noun: str, quality: str) -> Question:
    return Question(
        lambda engine: engine.explain(noun, quality),
        _get("/explain", noun=noun, property=quality),
        ["explain", noun, quality],
    )


def score_batch(triples: list[Triple]) -> Question:
    return Question(
        lambda engine: engine.score_batch(triples),
        _post("/score/batch", triples=[each._asdict() for each in triples]),
        ["score", "--file", "-"],
        _table(Triple._fields, triples),
    )


def properties_batch(nouns: list[str]) -> Question:
    return Question(
        lambda engine: [engine.properties(noun) for noun in nouns],
        None,
        ["properties", "--file", "-"],
        _table(["noun"], zip(nouns)),
    )


def generate_batch(facts: list[Triple]) -> Question:
    return Question(
        lambda engine: [engine.generate(head=head, relation=relation) for head, relation, _ in facts],
        None,
        ["generate", "--file", "-"],
        _table(["head", "relation"], (fact[:2] for fact in facts)),
    )


def expand(facts: list[Triple]) -> Question:
    return Question(lambda engine: engine.expand(facts), None, ["expand", "-"], _table(Triple._fields, facts))


def _get(path: str, **fields: object) -> tuple[str, None]:
    return f"{path}?{urlencode(fields, doseq=True)}", None


def _post(path: str, **fields: object) -> tuple[str, bytes]:
    return path, orjson.dumps(fields)


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join("\t".join(row) + "\n" for row in (columns, *rows))
