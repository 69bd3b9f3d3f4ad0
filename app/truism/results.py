"""What Truism answers. The same types serve Python, HTTP and the command line."""

from dataclasses import dataclass
from typing import Literal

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
