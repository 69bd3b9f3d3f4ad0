"""An index, open for reading."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from truism.errors import DataError, InputError
from truism.index.counts import FIRST_PATTERN, ROW, Rows, Tables, read_arrays, scales
from truism.index.lookup import count_in_rows, count_in_text
from truism.index.lucene import Reader
from truism.index.manifest import manifest_stamp, read_manifest, shard_folder
from truism.index.matching import Matcher
from truism.index.passages import Passage, tuple_key
from truism.index.patterns import PATTERNS_FILE, read_patterns
from truism.index.queries import Query
from truism.index.sources import PROSE
from truism.index.starter import unpack_starter
from truism.index.tagging import Vocabulary, tag_lines
from truism.results import Example, Filler, IndexInfo, Lookup, SourceInfo
from truism.text.sentences import split_sentences, tokenize

MAX_PASSAGES = 100_000  # that one lookup reads


class Index:
    """One published build. It does not change, and threads may share it. The JVM starts on the first read."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._stamp = manifest_stamp(directory)
        self.manifest = read_manifest(directory)
        self.version = self.manifest.version
        self._folder = self.manifest.counts_folder(directory)
        self._fix = f"Delete {directory}; an index that you built must then be built again"
        self.patterns = read_patterns(self._folder / PATTERNS_FILE.name, self._fix)
        self.tables = Tables.from_arrays(read_arrays(self._folder / "tables.npz", self._fix))
        if len(self.patterns) != len(self.tables.pattern_hits):
            raise DataError(f"The index is damaged (its pattern table is cut short). {self._fix}")
        self.scales = scales(self.tables.totals[:, :, FIRST_PATTERN].sum(axis=0, dtype=float))

    @classmethod
    def open(cls, directory: Path | None, data_dir: Path) -> "Index":
        """Open a built index or, for None, the starter, which is unpacked into `data_dir` the first time."""
        return cls(directory or unpack_starter(data_dir))

    def is_current(self) -> bool:
        """Whether no other build has been published in this one's folder."""
        return manifest_stamp(self.directory) == self._stamp

    def info(self) -> IndexInfo:
        sources = []
        for name in self.tables.sources:
            shards = [shard for shard in self.manifest.shards if shard.source == name]
            files = sorted({file for shard in shards for file in shard.pieces.values()})
            sources.append(SourceInfo(name, files, len(shards), sum(shard.tokens for shard in shards)))
        nouns, patterns = len(self.tables.nouns), len(self.patterns)
        return IndexInfo(
            self.version, self.manifest.format, self.manifest.sentences, nouns, patterns, sources
        )

    def nouns(self) -> dict[str, int]:
        """Each noun with its pattern hits, on the sources' common scale."""
        return dict(zip(self.tables.nouns, self.tables.frequencies.tolist(), strict=True))

    def rows(self, noun: str) -> Rows:
        """All that was counted for a normalised noun, in one read."""
        return np.frombuffer(self._blobs.blob(noun), ROW)

    def lookup(self, pattern: str, limit: int = 50, allowed: Callable[[str], bool] = bool) -> Lookup:
        """List the fillers of an anchored pattern, the most frequent on the sources' common scale first."""
        query = Query(pattern)
        tallies = self._tallies(query)
        truncated = sum(tally.pop("", 0) for tally in tallies.values()) > 0
        weights: Counter[str] = Counter()
        for source, scale in zip(self.tables.sources, self.scales.tolist(), strict=True):
            weights.update({filler: count * scale for filler, count in tallies[source].items()})
        results = []
        ranked = sorted(weights, key=lambda filler: (-weights[filler], filler))
        for filler in islice((each for each in ranked if allowed(query.sentence(each))), limit):
            counts = {source: tally[filler] for source, tally in tallies.items() if filler in tally}
            results.append(Filler(filler, sum(counts.values()), counts))
        return Lookup(pattern, len(weights), truncated, results)

    def _tallies(self, query: Query) -> dict[str, Counter[str]]:
        """Read every hit. With no text, or too many hits, only learned patterns have an answer."""
        passages = {source: text.count("words", query.words) for source, text in self._texts.items()}
        if self.manifest.sentences and sum(passages.values()) <= MAX_PASSAGES:
            return {
                source: count_in_text(
                    query, source, text.passages("words", query.words, passages[source] or 1)
                )
                for source, text in self._texts.items()
            }
        if tallies := count_in_rows(query, [each.shape for each in self.patterns], self.tables, self.rows):
            return tallies
        if self.manifest.sentences:
            raise InputError("pattern", f"matches more than {MAX_PASSAGES:,} paragraphs; add a word to it")
        raise InputError(
            "pattern",
            "is not one of the learned patterns, and any other needs an index of text. "
            "Make one with 'truism index build wikipedia PATH --index DIR', and pass --index DIR",
        )

    def examples(
        self, noun: str, filler: str, limit: int = 3, *, relation: str | None = None
    ) -> list[Example]:
        """Find sentences in which a pattern joins the two words: one of `relation`, or any but a denial."""
        return list(islice(self._examples(noun, filler, relation), limit))

    def _examples(self, noun: str, filler: str, relation: str | None) -> Iterator[Example]:
        for source in sorted(PROSE & self._texts.keys()):
            for stored in self._texts[source].passages("keys", [(0, tuple_key(noun, filler))], 200):
                passage, vocabulary = Passage.loads(stored), Vocabulary()
                sentences = split_sentences(passage.text)
                text = tag_lines(map(tokenize, sentences), vocabulary)
                hits = self._matcher.find(text)
                for hit in np.flatnonzero(
                    (hits.noun == vocabulary[noun]) & (hits.filler == vocabulary[filler])
                ):
                    pattern = self.patterns[hits.pattern[hit]]
                    if relation in pattern.reliability if relation else not pattern.shape.negated:
                        sentence = sentences[text.line[hits.at[hit]]].strip()
                        yield Example(
                            sentence, pattern.shape.text, source, passage.title, passage.link(source)
                        )
                        break

    @cached_property
    def _blobs(self) -> Reader:
        return self._reader([self._folder / "blobs"])

    @cached_property
    def _texts(self) -> dict[str, Reader]:
        shards = self.manifest.shards
        return {
            source: self._reader(
                [shard_folder(self.directory, s.name) / "text" for s in shards if s.source == source]
            )
            for source in (self.tables.sources if self.manifest.sentences else [])
        }

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher([pattern.shape for pattern in self.patterns])

    def _reader(self, paths: list[Path]) -> Reader:
        return Reader(paths, f"The index is damaged ({{error}}). {self._fix}")
