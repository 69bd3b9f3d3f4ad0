"""The second table: Truism alone, through each interface."""

from collections.abc import Callable, Iterator
from pathlib import Path

from truism.mining.miner import Miner

from . import questions
from .inputs import FREQUENT, LONG, RARE, SHORT, Inputs
from .processes import index_flag, run, truism_server
from .questions import Question
from .report import Row, duration
from .timing import forgetter, seconds, typical
from .workspace import TRUISM, Workspace

COLUMNS = ("Job", "Input", "Python", "HTTP", "Command line")
NOTE = """Python and HTTP times are medians, or one run for the largest inputs. No reply is cached and no
question comes twice, but a process keeps the words that it has met, as in service. The command line is one
run, and includes its start."""

Case = tuple[str, str, list[Question]]  # the job, the input, and questions of that kind


def rows(space: Workspace) -> Iterator[Row]:
    for name, index in space.indexes.items():
        cases = list(_index_cases(space, name, index))
        if index is None:
            cases += _model_cases(space)
        engine = space.engine(index)
        forgetter()()  # choosing the inputs has filled this process's caches
        engine.load()
        with truism_server(index, TRUISM_CACHE_MEGABYTES="0") as server:
            server.ask("/relations")
            at_start = server.megabytes()
            for job, given, asked in cases:
                python = _time(lambda each, engine=engine: each.python(engine), asked)
                server.connect()
                http = _time(lambda each: server.ask(*each.http), asked) if asked[0].http else "none"
                command = seconds(run, [*TRUISM, *asked[-1].arguments, *index_flag(index)], asked[-1].table)
                yield job, given, python, http, duration(command)
            memory = f"{at_start:,.0f} MB, then {server.megabytes():,.0f} MB"
            yield "The server's resident memory", f"when ready, then after these; {name}", "", memory, ""


def _time(ask: Callable[[Question], object], asked: list[Question]) -> str:
    """The first of several questions warms up."""
    if len(asked) > 1:
        ask(asked[0])
    return duration(typical(ask, asked[1:] or asked))


def _index_cases(space: Workspace, name: str, index: Path | None) -> Iterator[Case]:
    inputs, number, miner = Inputs(space), space.size(16), Miner(space.wikipedia)
    for kind in (RARE, FREQUENT):
        nouns, given = inputs.nouns(kind, number), f"{kind} nouns, {name}"
        yield "`/properties`", given, [questions.properties(noun) for noun in nouns]
        yield "`/lookup`", f"`X is */JJ`, {given}", [questions.lookup(f"{noun} is */JJ") for noun in nouns]
        found = [each for each in map(miner.tuples, nouns) if each.texts]
        yield (
            "`/explain`",
            given,
            [questions.explain(each.noun, each.texts[each.count.argmax()]) for each in found],
        )
    if index:
        # With no other word to narrow it, this finds every paragraph that holds the noun.
        pattern = f"*/JJ {inputs.nouns(FREQUENT, 1)[0]}"
        yield "`/lookup`", f"`{pattern}`, a very frequent anchor, {name}", [questions.lookup(pattern)]


def _model_cases(space: Workspace) -> Iterator[Case]:
    inputs, number = Inputs(space), space.size(16)
    for length in (SHORT, LONG):
        yield "`/score`", f"{length} phrases", [*map(questions.score, inputs.triples(length, number))]
    asked = [questions.generate(head, relation, 10) for head, relation, _ in inputs.facts(SHORT, number)]
    yield "`/generate`", "short heads, top 10", asked
    asked = [questions.generate(head, None, 50) for head, *_ in inputs.facts(LONG, number)]
    yield "`/generate`", "long heads, any relation, top 50", asked
    for count, limit in ((1, 30), (3, 1000)):
        asked = [questions.search(inputs.adjectives(count), limit) for _ in range(number)]
        yield "`/search`", f"properties: {count}, limit {limit:,}", asked
    for size, repeats in ((space.size(100, 10), number), (space.size(10_000, 200), 1)):
        asked = [questions.score_batch(inputs.triples(SHORT, size)) for _ in range(repeats)]
        yield "`/score/batch`, `score --file`", f"{size:,} triples", asked
    size = space.size(100, 5)
    yield "`properties --file`", f"{size} nouns", [questions.properties_batch(inputs.nouns(RARE, size))]
    yield "`generate --file`", f"{size} heads", [questions.generate_batch(inputs.facts(SHORT, size))]
    for size in (space.size(10), space.size(200, 5)):
        yield "`expand`", f"{size} triples", [questions.expand(inputs.facts(SHORT, size))]
