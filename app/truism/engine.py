"""The one implementation behind Python, HTTP and the command line."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import get_args

from platformdirs import user_data_path

from truism import __version__, limits, results
from truism.errors import InputError
from truism.mining.corpora import Corpora
from truism.mining.harvest import Progress, mined_facts
from truism.mining.ranking.cloud import DEFAULT_SUPPORT, Cloud
from truism.mining.ranking.ranker import RANKER_FILE, Ranker
from truism.mining.relations import MINED
from truism.neural import storage
from truism.neural.expansion import CONFIDENT, expand, merit, queries_of
from truism.neural.generation import generate, read_query, suited_queries
from truism.neural.model import PLAUSIBLE, JointModel
from truism.neural.reverse import ReverseIndex
from truism.safety import Guard
from truism.screen import Screen
from truism.shipped import JOINT_MODEL
from truism.text.adjectives import FACETS
from truism.text.language import ENGLISH, Language
from truism.text.phrases import split_words
from truism.text.relations import RELATIONS, Role, Triple, describe, parse_relation

AnyPath = str | PathLike[str]


class Truism:
    """Commonsense answers. Each part loads when it is first needed, and threads may share one instance."""

    def __init__(
        self,
        *,
        index: AnyPath | None = None,
        model: AnyPath | None = None,
        blocklist: AnyPath | None = None,
        data_dir: AnyPath | None = None,
        infini_gram: str | None = None,
    ) -> None:
        self._model_folder = Path(model or JOINT_MODEL)
        self._guard = Guard(Path(blocklist) if blocklist else None)
        self._corpora = Corpora(
            Path(index) if index else None, Path(data_dir or user_data_path("truism")), infini_gram
        )
        self._last_cloud: Cloud | None = None
        self._lock = Lock()

    def properties(
        self,
        noun: str,
        *,
        relation: str = "HasProperty",
        limit: int = 30,
        method: results.Method = "fused",
        min_support: int = DEFAULT_SUPPORT,
        facet: str | None = None,
    ) -> results.Properties:
        """What a thing is like, best first, with the evidence."""
        thing, relation = _read("noun", noun), parse_relation(relation, MINED)
        limits.check_range("limit", limit, 1, limits.MAX_LIMIT)
        limits.check_range("min_support", min_support, 1, limits.MAX_LIMIT)
        limits.check_choice("method", method, get_args(results.Method))
        if facet is not None:
            facet = facet.strip().lower().replace("our", "or")
            limits.check_choice("facet", facet, FACETS)
        cloud, screen = self._cloud(), Screen(self._guard, thing)
        tuples = cloud.miner.tuples(thing, relation)
        found = cloud.properties(tuples, method, min_support, screen.offers)
        kept = list(islice((each for each in found if facet in (None, each.facet)), limit))
        known = self._model.vectors.knows(thing) or (method != "fused" and bool(kept))
        return results.Properties(
            noun, thing, relation, method, known, screen.withheld, tuples.unavailable, kept
        )

    def score(self, head: str, relation: str, tail: str) -> results.Score:
        """The probability that a statement is true."""
        return self._score([self._read_triple(head, relation, tail)])[0]

    def score_batch(self, triples: Iterable[Sequence[str]]) -> list[results.Score]:
        """Score each (head, relation, tail), in order. This is many times faster than one by one."""
        return self._score(self._read_triples(triples))

    def generate(
        self,
        *,
        head: str | None = None,
        relation: str | None = None,
        tail: str | None = None,
        k: int = 10,
        min_score: float = PLAUSIBLE,
        novel_only: bool = False,
    ) -> results.Generations:
        """Complete a statement from its head or its tail. With no relation, try each that suits."""
        if (head is None) == (tail is None):
            raise InputError("head", "give either a head, to get tails, or a tail, to get heads")
        limits.check_range("k", k, 1, limits.MAX_K)
        limits.check_range("min_score", min_score, 0, 1)
        text, wants_tail = (head or "", True) if tail is None else (tail, False)
        limits.check_phrase("head" if wants_tail else "tail", text)
        if relation is None:
            phrase, queries = self._model.language.phrase(text), suited_queries(self._model, text, wants_tail)
        else:
            queries = [read_query(self._model, text, self._model.language.relation(relation), wants_tail)]
            phrase = queries[0].phrase
        screen, known = Screen(self._guard, phrase), self._model.vectors.knows(phrase)

        def wanted(each: results.Generated) -> bool:
            return each.score >= min_score and screen.offers(each.triple)

        found = generate(self._model, queries, k, wanted, novel_only=novel_only) if known else []
        return results.Generations(phrase, known, screen.withheld, found)

    def search(
        self, properties: str | Sequence[str], *, is_a: str | None = None, limit: int = 30
    ) -> results.Matches:
        """The things that have all the given properties, optionally of one kind."""
        given = [properties] if isinstance(properties, str) else properties
        if not 1 <= len(given) <= limits.MAX_SEARCH_PROPERTIES:
            raise InputError(
                "property", f"give between 1 and {limits.MAX_SEARCH_PROPERTIES}, not {len(given)}"
            )
        limits.check_range("limit", limit, 1, limits.MAX_LIMIT)
        language = self._model.language
        qualities = list(dict.fromkeys(_read("property", each, Role.QUALITY, language) for each in given))
        kind = None if is_a is None else _read("is_a", is_a, Role.THING, language)
        wanted = [("HasProperty", each) for each in qualities] + ([("IsA", kind)] if kind else [])
        screen = Screen(self._guard, *(tail for _, tail in wanted))
        known = all(
            self._model.knows_relation(name) and self._model.vectors.knows(tail) for name, tail in wanted
        )
        found = (
            match
            for match in (self._reverse.matches(wanted) if known else [])
            if all(screen.offers(Triple(match.noun, *claim)) for claim in wanted)
        )
        kept = list(islice(found, limit))
        return results.Matches(qualities, kind, known, screen.withheld, kept)

    def expand(
        self,
        triples: Iterable[Sequence[str]] = (),
        *,
        from_corpus: bool = False,
        k: int = 3,
        min_score: float = CONFIDENT,
        progress: Progress = iter,
    ) -> list[results.Generated]:
        """New triples, best first: at most `k` for each known phrase and relation, in both directions.

        With `from_corpus`, those come from mined tuples instead, and `triples` only says what is not new.
        """
        limits.check_range("k", k, 1, limits.MAX_K)
        limits.check_range("min_score", min_score, 0, 1)
        known = queries_of(filter(self._model.knows, self._read_triples(triples)))
        asked = queries_of(mined_facts(self._cloud(), self._model, progress)) if from_corpus else known
        queries = [(query, known.get(query, [])) for query in asked]
        screen = Screen(self._guard)
        found = expand(self._model, progress(queries), k, min_score)
        return sorted((each for each in found if screen.offers(each.triple)), key=merit)

    def lookup(self, pattern: str, *, limit: int = 30) -> results.Lookup:
        """The words that fill the slot (`*`, `*/JJ` or `*/NN`) of a pattern in the corpora."""
        limits.check_phrase("pattern", pattern)
        limits.check_range("limit", limit, 1, limits.MAX_LIMIT)
        screen = Screen(self._guard)
        found = self._corpora.miner().index.lookup(pattern, limit, screen.quotes)
        return replace(found, withheld=screen.withheld)

    def explain(self, noun: str, property: str, *, relation: str = "HasProperty") -> results.Explanation:
        """One fact's Markov graph, and example sentences where the index holds them."""
        thing, relation = _read("noun", noun), parse_relation(relation, MINED)
        tail = _read("property", property, RELATIONS[relation].tail)
        return Screen(self._guard).explanation(self._corpora.miner().explain(thing, relation, tail))

    def suggest(self, prefix: str, *, limit: int = 8) -> list[str]:
        """Nouns that begin with a prefix, commonest first."""
        limits.check_range("limit", limit, 1, limits.MAX_LIMIT)
        limits.check_range("prefix", len(prefix), 0, limits.MAX_PHRASE_CHARACTERS)
        start, screen = " ".join(split_words(prefix)), Screen(self._guard)
        nouns = (noun for noun in self._cloud().nouns if noun.startswith(start) and screen.mentions(noun))
        return list(islice(nouns, limit))

    def relations(self) -> list[results.RelationInfo]:
        return [
            results.RelationInfo(name, describe(name).reading, name in MINED)
            for name in self._model.language.relations
            if self._model.knows_relation(name)
        ]

    def info(self) -> results.Info:
        return results.Info(self._model_version, self._corpora.miner().index.info())

    @property
    def version(self) -> str:
        """Changes whenever an answer could: with the code, the models, the index or the blocklist."""
        return "-".join((__version__, self._model_version, self._corpora.version, self._guard.version))

    def load(self) -> None:
        """Load now the models and the index, which the first request would wait for."""
        self.properties("flower", limit=1)

    def _read_triples(self, triples: Iterable[Sequence[str]]) -> list[Triple]:
        read = []
        for place, triple in enumerate(triples):
            if isinstance(triple, str) or len(triple) != 3:
                raise InputError(f"triples.{place}", "must be a head, a relation and a tail")
            try:
                read.append(self._read_triple(*triple))
            except InputError as error:
                raise InputError(f"triples.{place}.{error.field}", error.cause) from None
        return read

    def _read_triple(self, head: str, relation: str, tail: str) -> Triple:
        limits.check_phrase("head", head)
        limits.check_phrase("tail", tail)
        return self._model.language.triple(head, relation, tail)

    def _score(self, triples: list[Triple]) -> list[results.Score]:
        scores = []
        for triple, score in zip(triples, self._model.score(triples), strict=True):
            withheld = self._guard.blocks(triple)
            shown = 0.0 if withheld else score
            scores.append(
                results.Score(*triple, shown, shown >= PLAUSIBLE, self._model.knows(triple), withheld)
            )
        return scores

    def _cloud(self) -> Cloud:
        with self._lock:
            miner = self._corpora.miner()
            if self._last_cloud is None or self._last_cloud.miner is not miner:
                self._last_cloud = Cloud(self._model, miner, Ranker.load(RANKER_FILE))
            return self._last_cloud

    @cached_property
    def _model(self) -> JointModel:
        return JointModel.load(self._model_folder)

    @cached_property
    def _model_version(self) -> str:
        return JointModel.version(self._model_folder) + storage.version(RANKER_FILE)

    @cached_property
    def _reverse(self) -> ReverseIndex:
        return ReverseIndex(self._model)


def _read(field: str, text: str, role: Role = Role.THING, language: Language = ENGLISH) -> str:
    limits.check_phrase(field, text)
    return language.phrase(text, role)
