"""From a noun's counts to tuple statistics, the chain's verdicts and the PMI baseline."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from truism.index import Index
from truism.index.counts import FIRST_PATTERN, MAX_COUNT, NEAR, OWN, ROW, Rows
from truism.index.patterns import KINDS, Shape
from truism.index.remote import SCALE, SOURCE, InfiniGram, UnavailableError
from truism.index.tagging import Ints, Vocabulary
from truism.mining.chain import OUTCOMES, Chain, Floats, Parameters, seed_edges
from truism.mining.espresso import association
from truism.mining.graph import draw
from truism.mining.relations import MINED
from truism.mining.tuples import Association, Tuples
from truism.results import Explanation


class _WordClass:
    """What is the same for every noun among the fillers and patterns of one kind."""

    def __init__(self, index: Index, kind: int, parameters: Parameters) -> None:
        self.fillers = index.tables.kind_starts[kind : kind + 2]
        self._texts = index.tables.fillers[slice(*self.fillers)]
        self.totals = index.tables.totals[slice(*self.fillers)].sum(axis=0, dtype=float)
        of_kind = np.array([pattern.shape.kind == kind for pattern in index.patterns])
        self.patterns = [pattern for pattern in index.patterns if pattern.shape.kind == kind]
        self.column = np.concatenate([np.zeros(FIRST_PATTERN, int), of_kind.cumsum() - 1])
        self.pattern_hits = index.tables.pattern_hits[of_kind]
        self.chain = Chain(self.patterns, parameters)
        # NaN for a pattern that is no evidence of the relation.
        self.reliability = {
            relation: np.array([pattern.reliability.get(relation, np.nan) for pattern in self.patterns])
            for relation in MINED
        }

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self._texts, range(*self.fillers), strict=True))

    def shapes_for(self, relation: str) -> list[Shape]:
        """The relation's patterns and the denials, those with the most seeds first."""
        patterns = [each for each in self.patterns if relation in each.reliability or each.shape.negated]
        return [
            each.shape
            for each in sorted(patterns, key=lambda each: (-seed_edges(each)[1], len(each.shape.text)))
        ]


class Miner:
    """Nouns and fillers come normalised, and relations are those of MINED. Threads may share it."""

    def __init__(
        self, index: Index, parameters: Parameters | None = None, *, remote: InfiniGram | None = None
    ) -> None:
        self.index, self._remote = index, remote
        self._kinds = [_WordClass(index, kind, parameters or Parameters()) for kind in range(len(KINDS))]
        self._scales = np.append(index.scales, SCALE)  # the remote source comes after the index's own

    def tuples(self, noun: str, relation: str = "HasProperty") -> Tuples:
        kind, tables = self._kinds[MINED[relation]], self.index.tables
        rows = self._rows(noun, kind)
        noun_totals = _sum_by(rows["count"], _cells(rows), kind.totals.shape)
        rows = rows[rows["filler"].searchsorted(kind.fillers[0] + 1) :]
        fillers, row = np.unique(rows["filler"], return_inverse=True)
        texts, is_hit = tables.fillers[fillers].tolist(), rows["channel"] >= FIRST_PATTERN
        hits = rows[is_hit]
        hits["filler"], hits["channel"] = row[is_hit], kind.column[hits["channel"]]
        unavailable = []
        if self._remote:
            try:
                texts, hits = self._merge(
                    self._remote.counts(noun, kind.shapes_for(relation)), kind, texts, hits
                )
            except UnavailableError:
                unavailable.append(SOURCE)

        size = len(texts)
        pairs = _sum_by(rows["count"], (row, *_cells(rows)), (size, *kind.totals.shape))
        filler_totals = np.zeros(pairs.shape, np.float32)
        filler_totals[: len(fillers)] = tables.totals[fillers]
        scaled = hits["count"] * self._scales[hits["source"]]
        by_pattern = _sum_by(scaled, (hits["filler"], hits["channel"]), (size, len(kind.patterns)))
        confidences = kind.chain.confidences(by_pattern)
        outcome = OUTCOMES.index(relation)

        reliability = kind.reliability[relation]
        hits = hits[~np.isnan(reliability[hits["channel"]])]
        row, column = np.divmod(
            np.unique(hits["filler"] * len(kind.patterns) + hits["channel"]), len(kind.patterns)
        )
        of_pattern = np.maximum(kind.pattern_hits, by_pattern.sum(axis=0))
        strength = association(
            by_pattern[row, column], by_pattern.sum(axis=1)[row], of_pattern[column], of_pattern.sum()
        )
        matched, own, near = (
            Association(pairs[..., at], filler_totals[..., at], noun_totals[:, at], kind.totals[:, at])
            for at in (FIRST_PATTERN, OWN, NEAR)
        )
        return Tuples(
            noun,
            relation,
            texts=texts,
            count=np.bincount(hits["filler"], hits["count"], size).astype(np.int64),
            support=np.bincount(row, minlength=size),
            markov=confidences[:, outcome],
            wins=confidences.argmax(axis=1) == outcome,
            # Espresso divides by the number of patterns; by their reliability, the value is in [0, 1].
            pmi=np.bincount(row, strength * reliability[column], size) / (np.nansum(reliability) or 1),
            by_pattern=by_pattern,
            patterns=kind.patterns,
            sources=tables.sources,
            matched=matched,
            own=own,
            near=near,
            hits=hits,
            unavailable=unavailable,
        )

    def associations(self, nouns: list[str], relation: str, texts: list[str]) -> Iterator[Association]:
        """Each noun's `matched` for these fillers alone, from the index: far less work than `tuples`."""
        kind = self._kinds[MINED[relation]]
        fillers = np.array([kind.numbers.get(text, -1) for text in texts], int)
        totals = self.index.tables.totals[fillers, :, FIRST_PATTERN] * (fillers >= 0)[:, None]
        for noun in nouns:
            rows = self._rows(noun, kind)
            hits = rows[rows["channel"] >= FIRST_PATTERN]
            running = np.zeros((len(hits) + 1, totals.shape[1]))
            running[np.arange(len(hits)) + 1, hits["source"]] = hits["count"]
            running = running.cumsum(axis=0)
            start, end = hits["filler"].searchsorted([fillers, fillers + 1])
            yield Association(
                running[end] - running[start], totals, running[-1], kind.totals[:, FIRST_PATTERN]
            )

    def _rows(self, noun: str, kind: _WordClass) -> Rows:
        rows = self.index.rows(noun)
        return rows[slice(*rows["filler"].searchsorted(kind.fillers))]

    def _merge(
        self, remote: dict[Shape, Counter[str]], kind: _WordClass, texts: list[str], hits: Rows
    ) -> tuple[list[str], Rows]:
        """Add the remote source's hits. Fillers that only it has come last."""
        places = Vocabulary(zip(texts, range(len(texts)), strict=True))
        rows = [
            (places[text], column, len(self.index.scales), min(count, MAX_COUNT))
            for column, pattern in enumerate(kind.patterns)
            for text, count in remote.get(pattern.shape, Counter()).items()
        ]
        return list(places), np.sort(np.concatenate([hits, np.array(rows, ROW)]))

    def explain(self, noun: str, relation: str, filler: str) -> Explanation:
        tuples, chain = self.tuples(noun, relation), self._kinds[MINED[relation]].chain
        rows = [row for row, text in enumerate(tuples.texts) if text == filler]  # one, or none
        counts = tuples.by_pattern[rows].sum(axis=0)
        hits = [(tuples.patterns[column], counts[column]) for column in np.flatnonzero(counts)]
        nodes, edges = draw(chain, f"{noun}, {filler}", sorted(hits, key=lambda hit: -hit[1]))
        support = int(tuples.support[rows].sum())
        evidence = [each for row in rows for each in tuples.evidence(row)]
        return Explanation(
            noun,
            relation,
            filler,
            markov=float(tuples.markov[rows[0]]) if support else None,
            verdict=max((node for node in nodes if node.kind == "relation"), key=lambda node: node.mass).id,
            accepted=bool(tuples.accepted()[rows].any()),
            support=support,
            evidence=evidence,
            nodes=nodes,
            edges=edges,
            examples=self.index.examples(noun, filler, relation=relation),
            unavailable=tuples.unavailable,
        )


def _cells(rows: Rows) -> tuple[Ints, Ints]:
    """Each row's source and channel, with all patterns as one channel."""
    return rows["source"], np.minimum(rows["channel"], FIRST_PATTERN)


def _sum_by(values: Ints | Floats, places: tuple[Ints, ...], shape: tuple[int, ...]) -> Floats:
    sums = np.bincount(np.ravel_multi_index(places, shape), values, int(np.prod(shape)))
    return sums.astype(float, copy=False).reshape(shape)
