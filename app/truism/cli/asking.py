"""The commands that ask the engine something."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from truism.cli import options, views
from truism.cli.batch import answer_file
from truism.cli.options import open_engine
from truism.cli.output import show
from truism.errors import InputError
from truism.results import Generations, Method

commands = typer.Typer()
_Words = partial(typer.Argument, parser=options.text)


@commands.command()
def properties(
    noun: Annotated[str | None, _Words(help="A noun, such as 'ice cream'.")] = None,
    relation: options.Relation = "HasProperty",
    limit: options.Limit = 30,
    method: Annotated[Method, typer.Option(help="How to rank.")] = "fused",
    min_support: Annotated[int, typer.Option(help="The fewest distinct patterns that are evidence.")] = 2,
    facet: Annotated[str | None, typer.Option(help="Keep one facet, such as color or taste.")] = None,
    file: options.File = None,
    as_json: options.Json = False,
    index: options.Index = None,
    model: options.Model = None,
    blocklist: options.Blocklist = None,
) -> None:
    """Say what a thing is like."""
    _check_input(file, noun=noun)
    engine = open_engine(index=index, model=model, blocklist=blocklist)
    ask = partial(
        engine.properties, relation=relation, limit=limit, method=method, min_support=min_support, facet=facet
    )
    if file is None:
        show(ask(str(noun)), views.PROPERTIES, as_json=as_json)
    else:
        answer_file(
            file,
            ["noun"],
            [],
            lambda rows: [ask(row["noun"]) for row in rows],
            views.PROPERTIES,
            as_json=as_json,
        )


@commands.command()
def score(
    head: Annotated[str | None, _Words(help="Such as ice.")] = None,
    relation: Annotated[str | None, _Words(help="Such as HasProperty.")] = None,
    tail: Annotated[str | None, _Words(help="Such as cold.")] = None,
    file: options.File = None,
    as_json: options.Json = False,
    model: options.Model = None,
    blocklist: options.Blocklist = None,
) -> None:
    """Say how plausible a statement is."""
    _check_input(file, head=head, relation=relation, tail=tail)
    engine = open_engine(model=model, blocklist=blocklist)
    if file is None:
        show(engine.score(str(head), str(relation), str(tail)), views.SCORE, as_json=as_json)
    else:
        answer_file(
            file,
            ["head", "relation", "tail"],
            [],
            lambda rows: engine.score_batch((row["head"], row["relation"], row["tail"]) for row in rows),
            views.SCORE,
            as_json=as_json,
            rows_at_once=2000,
        )


@commands.command()
def generate(
    phrase: Annotated[str | None, _Words(help="The head, such as 'play game'.")] = None,
    relation: Annotated[str | None, typer.Option(help="By default, each that suits the phrase.")] = None,
    backward: Annotated[bool, typer.Option("--backward", help="The phrase is the tail: give heads.")] = False,
    k: Annotated[int, typer.Option("-k", help="The most results to give.")] = 10,
    min_score: Annotated[float, typer.Option(help="The lowest score to keep.")] = 0.5,
    novel_only: Annotated[bool, typer.Option("--novel-only", help="Leave out training triples.")] = False,
    file: options.File = None,
    as_json: options.Json = False,
    model: options.Model = None,
    blocklist: options.Blocklist = None,
) -> None:
    """Complete a statement from one of its ends."""
    _check_input(file, phrase=phrase)
    engine, given = open_engine(model=model, blocklist=blocklist), "tail" if backward else "head"

    def ask(phrase: str | None, relation: str | None) -> Generations:
        head, tail = (None, phrase) if backward else (phrase, None)
        return engine.generate(
            head=head, relation=relation, tail=tail, k=k, min_score=min_score, novel_only=novel_only
        )

    if file is None:
        show(ask(phrase, relation), views.GENERATIONS, as_json=as_json)
    else:
        answer_file(
            file,
            [given],
            ["relation"],
            lambda rows: [ask(row[given], row.get("relation") or relation) for row in rows],
            views.GENERATIONS,
            as_json=as_json,
        )


@commands.command()
def search(
    properties: Annotated[list[str], _Words(help="Such as: edible poisonous.")],
    is_a: Annotated[str | None, typer.Option(help="Keep one kind of thing, such as drink.")] = None,
    limit: options.Limit = 30,
    as_json: options.Json = False,
    index: options.Index = None,
    model: options.Model = None,
    blocklist: options.Blocklist = None,
) -> None:
    """Find the things that have all the given properties."""
    engine = open_engine(index=index, model=model, blocklist=blocklist)
    show(engine.search(properties, is_a=is_a, limit=limit), views.MATCHES, as_json=as_json)


@commands.command()
def lookup(
    pattern: Annotated[str, _Words(help="Words around one slot: 'flowers are */JJ'.")],
    limit: options.Limit = 30,
    as_json: options.Json = False,
    index: options.Index = None,
    blocklist: options.Blocklist = None,
) -> None:
    """Count the words that fill a pattern's slot in the corpora."""
    engine = open_engine(index=index, blocklist=blocklist)
    show(engine.lookup(pattern, limit=limit), views.LOOKUP, as_json=as_json)


@commands.command()
def explain(
    noun: Annotated[str, _Words(help="Such as flower.")],
    property: Annotated[str, _Words(help="Such as fragrant.")],
    relation: options.Relation = "HasProperty",
    as_json: options.Json = False,
    index: options.Index = None,
    blocklist: options.Blocklist = None,
) -> None:
    """Show the corpus evidence for one fact."""
    engine = open_engine(index=index, blocklist=blocklist)
    show(engine.explain(noun, property, relation=relation), views.EXPLANATION, as_json=as_json)


@commands.command()
def relations(as_json: options.Json = False, model: options.Model = None) -> None:
    """List the model's relations."""
    show({"results": open_engine(model=model).relations()}, views.RELATIONS, as_json=as_json)


def _check_input(file: Path | None, **arguments: str | None) -> None:
    for name, value in arguments.items():
        if (value is None) == (file is None):
            raise InputError(name, f"give either {' '.join(arguments).upper()} or --file")
