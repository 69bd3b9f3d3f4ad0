"""The first table: each job on a peer and on Truism. A job's name for --only is that of its function."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from truism.index.patterns import Pattern
from truism.mining.miner import Miner
from truism.mining.relations import MINED

from .inputs import FREQUENT, LONG, RARE, SHORT, Inputs
from .language_models import Chat, Comet, CrossEncoder
from .processes import empty_server, run, truism_server
from .report import TIMES, Row, duration, figure
from .search_engines import Fts5, Lucene, SearchEngine, Tantivy
from .text_mining import PowerIteration, TextMiner
from .timing import seconds, typical, uncached
from .workspace import TRUISM, Workspace

COLUMNS = ("Job", "Input", "Peer", "Peer's time", "Truism's time", "Ratio")
NOTE = """Times are medians over seeded inputs, each asked once after a warm-up on others. Truism's caches of
words and phrases are emptied before each. The search engines count
tuples from the text on each request; Truism counted them when its index was built."""


def markov(space: Workspace) -> Iterator[Row]:
    inputs, miner = Inputs(space), Miner(space.wikipedia)
    peer, chain = _text_miner(space, Lucene), PowerIteration(_adjective_patterns(space))

    def by_peer(noun: str) -> object:
        return chain.scores(peer.counts(noun)[1])

    for noun in inputs.nouns(RARE, space.size(300)) + inputs.nouns(FREQUENT, 1):  # for Java's compiler
        by_peer(noun), miner.tuples(noun)
    for kind, number in {RARE: 50, FREQUENT: 3}.items():
        nouns = inputs.nouns(kind, space.size(number))
        yield _speed_up(
            ("Tuple statistics and Markov scores", f"{kind} nouns, Wikipedia", "Lucene, power iteration"),
            typical(by_peer, nouns),
            uncached(miner.tuples, nouns),
        )


def tuples(space: Workspace) -> Iterator[Row]:
    """Truism's side includes the Markov scores, which it cannot leave out."""
    inputs, miner = Inputs(space), Miner(space.wikipedia)
    warm_up, *nouns = inputs.nouns(FREQUENT, 1 + space.size(3))
    for noun in inputs.nouns(RARE, space.size(300)):
        miner.tuples(noun)
    ours = uncached(miner.tuples, nouns)
    for engine in (Tantivy, Fts5):
        peer = _text_miner(space, engine)
        peer.counts(warm_up)
        labels = "Tuple statistics", f"{FREQUENT} nouns, Wikipedia"
        yield _speed_up((*labels, engine.name), typical(peer.counts, nouns), ours)
        # A bound that no better matcher could pass.
        yield _speed_up(
            (*labels, f"{engine.name}, only reading the hits"), typical(peer.sentences, nouns), ours
        )


def properties(space: Workspace) -> Iterator[Row]:
    inputs, peer = Inputs(space), Chat()
    warm_up = inputs.nouns(RARE, space.size(100))
    name = f"SmolLM2-135M, 40 tokens, {peer.tune(partial(peer.properties, warm_up[0], space.size(20)))}"
    for kind in (RARE, FREQUENT):
        nouns = inputs.nouns(kind, space.size(30))
        theirs = typical(peer.properties, nouns[: space.size(3, 1)])  # 40 tokens take as long for any noun
        for index, folder in space.indexes.items():
            ask = space.engine(folder).properties
            typical(ask, warm_up)
            yield _speed_up(
                ("Whole `/properties`", f"{kind} nouns, {index}", name), theirs, uncached(ask, nouns)
            )


def score(space: Workspace) -> Iterator[Row]:
    inputs, engine, peer = Inputs(space), space.engine(), CrossEncoder()
    number, trial = space.size(10_000, 128), inputs.triples(SHORT, space.size(64, 8))
    engine.score_batch(trial)

    precision = peer.tune(lambda: peer.score(peer.batches(trial)))
    for length in (SHORT, LONG):
        sets = [inputs.triples(length, number) for _ in range(space.size(3, 1))]
        batches, step = peer.batches(sets[0]), space.size(16)
        sample = batches[step // 2 :: step]  # evenly over the lengths
        share = _tokens(sample) / _tokens(batches)
        name = f"BERT-base, {precision}, scaled from {share:.0%} of the tokens"
        yield _speed_up(
            (f"Scoring {number:,} triples", f"{length} unseen phrases", name),
            seconds(peer.batches, sets[0]) + seconds(peer.score, sample) / share,
            uncached(engine.score_batch, sets),
        )

    precision = peer.tune(lambda: peer.score(peer.batches(trial[:1])))
    for length in (SHORT, LONG):
        triples = inputs.triples(length, space.size(50))
        yield _speed_up(
            ("Scoring one triple", f"{length} unseen phrases", f"BERT-base, {precision}"),
            typical(lambda triple: peer.score(peer.batches([triple])), triples),
            uncached(lambda triple: engine.score(*triple), triples),
        )


def generate(space: Workspace) -> Iterator[Row]:
    """Against GPT-2 as transformers loads it, and in its fastest precision."""
    inputs, engine, peer = Inputs(space), space.engine(), Comet()
    [trial] = inputs.facts(SHORT, 1)
    fastest = peer.tune(partial(peer.generate, trial, space.size(4, 1)))

    def tails(fact: tuple[str, str, str]) -> list[str]:
        found = engine.generate(head=fact[0], relation=fact[1], k=10, min_score=0)
        return [each.tail for each in found.results]

    for length in (SHORT, LONG):
        answers = {fact: tails(fact) for fact in inputs.facts(length, space.size(15))}
        tokens = {fact: peer.length(found) for fact, found in answers.items() if found}
        ours = uncached(tails, tokens)
        for precision in dict.fromkeys(["fp32", fastest]):
            peer.use(precision)
            name = f"GPT-2, beam 10, {precision}, {median(tokens.values()):g} tokens"
            theirs = typical(lambda prompt: peer.generate(*prompt), tokens.items())
            yield _speed_up(("Generating the top 10", f"{length} heads", name), theirs, ours)


def cached(space: Workspace) -> Iterator[Row]:
    inputs, length = Inputs(space), space.size(2, 1)
    with empty_server() as empty, truism_server() as server:
        for kind in (RARE, FREQUENT):
            path = f"/properties?noun={inputs.nouns(kind, 1)[0]}"
            server.connect()
            if [server.ask(path), server.ask(path)] != ["miss", "hit"]:
                sys.exit(f"{path} was not cached")
            rounds = [
                (empty.requests_a_second("/", length), server.requests_a_second(path, length))
                for _ in range(space.size(3, 1))
            ]
            theirs, ours = map(median, zip(*rounds, strict=True))
            labels = "Cached `/properties`, under wrk", f"a {kind} noun, starter", "an empty FastAPI route"
            yield *labels, f"{figure(theirs)}/s", f"{figure(ours)}/s", f"{ours / theirs:.2f}{TIMES} its rate"


def start(space: Workspace) -> Iterator[Row]:
    """Each is a second run: the files are in the system's cache, and the starter is unpacked."""
    inputs, repeats = Inputs(space), space.size(3, 1)
    [noun], [triple] = inputs.nouns(FREQUENT, 1), inputs.triples(SHORT, 1)
    starts = {
        f"`truism serve`, {index}": partial(_until_served, folder, noun)
        for index, folder in space.indexes.items()
    }
    starts["`truism score`"] = partial(seconds, run, [*TRUISM, "score", *triple])
    theirs = typical(run, [[sys.executable, "-c", "import torch"]] * repeats)
    for name, measure in starts.items():
        ours = median(measure() for _ in range(repeats))
        labels = "Start to first answer", name, "`import torch`"
        yield *labels, duration(theirs), duration(ours), f"{ours / theirs:.2f}{TIMES} its time"


def _until_served(index: Path | None, noun: str) -> float:
    began = perf_counter()
    with truism_server(index) as server:
        server.ask(f"/properties?noun={noun}")
        return perf_counter() - began


def _adjective_patterns(space: Workspace) -> list[Pattern]:
    return [each for each in space.wikipedia.patterns if each.shape.kind == MINED["HasProperty"]]


def _text_miner(space: Workspace, engine: type[SearchEngine]) -> TextMiner:
    folder = space.peer_index(engine.__name__.lower(), engine.build)
    return TextMiner(engine(folder), _adjective_patterns(space))


def _tokens(batches: list) -> int:
    return sum(batch.input_ids.numel() for batch in batches)


def _speed_up(labels: Row, theirs: float, ours: float) -> Row:
    return *labels, duration(theirs), duration(ours), f"{figure(theirs / ours)}{TIMES} as fast"
