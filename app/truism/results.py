"""What Truism answers. The same types serve Python, HTTP and the command line."""

from dataclasses import dataclass
from typing import Literal

from truism.text.relations import Triple

Method = Literal["fused", "markov", "pmi"]


@dataclass(frozen=True, slots=True)
class Evidence:
    """How often one pattern joined the noun and the property in one source."""

    pattern: str
    source: str
    count: int


@dataclass(frozen=True, slots=True)
class Property:
    text: str
    weight: float  # the method's ranking value, in (0, 1]
    score: float  # the joint model's probability
    markov: float | None  # the chain's confidence; None without corpus evidence
    facet: str
    support: int  # distinct patterns
    count: int
    sources: list[str]
    evidence: list[Evidence]


@dataclass(frozen=True, slots=True)
class Properties:
    query: str
    noun: str
    relation: str
    method: Method
    known: bool
    withheld: bool  # something was kept back as unsafe, or by the operator's blocklist
    unavailable: list[str]  # sources that failed to answer
    properties: list[Property]


@dataclass(frozen=True, slots=True)
class Score:
    head: str
    relation: str
    tail: str
    score: float
    plausible: bool
    known: bool
    withheld: bool


@dataclass(frozen=True, slots=True)
class Generated:
    head: str
    relation: str
    tail: str
    log_prob: float
    score: float
    novel_triple: bool
    novel_phrase: bool

    @property
    def triple(self) -> Triple:
        return Triple(self.head, self.relation, self.tail)


@dataclass(frozen=True, slots=True)
class Generations:
    phrase: str  # the given head or tail, as it was read
    known: bool
    withheld: bool
    results: list[Generated]


@dataclass(frozen=True, slots=True)
class Match:
    noun: str
    score: float


@dataclass(frozen=True, slots=True)
class Matches:
    properties: list[str]
    is_a: str | None
    known: bool
    withheld: bool
    results: list[Match]


@dataclass(frozen=True, slots=True)
class Filler:
    text: str
    count: int
    sources: dict[str, int]  # the count in each


@dataclass(frozen=True, slots=True)
class Lookup:
    pattern: str
    total: int  # distinct fillers found, of which `results` holds the first
    truncated: bool  # the anchor is so frequent that some of its hits were not read
    results: list[Filler]
    withheld: bool = False


@dataclass(frozen=True, slots=True)
class Example:
    sentence: str
    pattern: str
    source: str
    title: str
    url: str | None


@dataclass(frozen=True, slots=True)
class SourceInfo:
    name: str
    files: list[str]
    shards: int
    tokens: int


@dataclass(frozen=True, slots=True)
class IndexInfo:
    version: str
    format: int
    sentences: bool  # whether it answers any pattern, and gives examples
    nouns: int
    patterns: int
    sources: list[SourceInfo]


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    kind: Literal["tuple", "pattern", "seed", "relation"]
    label: str
    mass: float  # its stationary probability


@dataclass(frozen=True, slots=True)
class Edge:
    source: str
    target: str
    weight: float  # the probability of this step, when the walk does not restart


@dataclass(frozen=True, slots=True)
class Explanation:
    noun: str
    relation: str
    text: str
    markov: float | None  # None without corpus evidence
    verdict: str  # the relation with the most mass, or NO_RELATION
    accepted: bool
    support: int
    evidence: list[Evidence]
    nodes: list[Node]
    edges: list[Edge]
    examples: list[Example]
    unavailable: list[str]
    withheld: bool = False


@dataclass(frozen=True, slots=True)
class RelationInfo:
    name: str
    reading: str  # how it reads between a head and a tail
    mined: bool  # whether patterns find it, so that `properties` accepts it


@dataclass(frozen=True, slots=True)
class Info:
    model: str  # its version
    index: IndexInfo


@dataclass(frozen=True, slots=True)
class Evaluation:
    triples: int
    threshold: float
    accuracy: float
    interval: tuple[float, float]  # of the accuracy, at 95%
    auc: float | None
    false_accepted: float | None
    true_rejected: float | None
