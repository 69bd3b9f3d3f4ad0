"""The requests that the service reads, and the replies that are not the engine's own.

A request's fields are the arguments of the engine's method, which checks their values.
"""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from truism import limits
from truism.results import IndexInfo, Method
from truism.text.language import verbatim
from truism.text.phrases import normalize
from truism.text.relations import relation_key

T = TypeVar("T")

Phrase = Annotated[str, Field(max_length=limits.MAX_PHRASE_CHARACTERS)]
Noun = Annotated[Phrase, Field(description="A noun, as people type it.", examples=["flower"])]
Relation = Annotated[
    str, Field(description="One of `/relations`, in any usual spelling.", examples=["HasProperty"])
]
Limit = Annotated[int, Field(ge=1, le=limits.MAX_LIMIT, description="The most results to give.")]


class Question(BaseModel):
    def key(self) -> str:
        """The same for requests that differ only in how they were typed."""
        return repr([type(self).__name__, *(self._plain(name, value) for name, value in self)])

    def _plain(self, name: str, value: object) -> object:
        if isinstance(value, list):
            return [self._plain(name, each) for each in value]
        if isinstance(value, str) and name == "relation":
            return relation_key(value)
        if isinstance(value, str) and name in ("noun", "head", "tail", "property", "is_a"):
            limits.check_phrase(name, value)
            return normalize(value) if name == "noun" else verbatim(value)
        return value


class Body(Question):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)
    max_bytes: ClassVar[int] = limits.MAX_BODY_BYTES


class PropertiesQuery(Question):
    noun: Noun
    relation: Relation = "HasProperty"
    limit: Limit = 30
    method: Method = "fused"
    min_support: int = Field(
        2, ge=1, le=limits.MAX_LIMIT, description="The fewest distinct patterns that count as evidence."
    )
    facet: str | None = Field(None, description="Keep one facet, such as color or taste.")


class SearchQuery(Question):
    property: list[str] = Field(
        max_length=limits.MAX_SEARCH_PROPERTIES,
        description="Repeat it for each property.",
        examples=[["edible", "poisonous"]],
    )
    is_a: str | None = Field(None, description="Keep one kind of thing, such as drink.")
    limit: Limit = 30


class LookupQuery(Question):
    pattern: str = Field(
        description="Words around one slot: `*`, `*/JJ` or `*/NN`.", examples=["flowers are */JJ"]
    )
    limit: Limit = 30


class ExplainQuery(Question):
    noun: Noun
    property: Phrase = Field(examples=["fragrant"])
    relation: Relation = "HasProperty"


class SuggestQuery(Question):
    prefix: str = Field(examples=["flo"])
    limit: Limit = 8


class Statement(Body):
    head: Phrase = Field(examples=["ice"])
    relation: Relation
    tail: Phrase = Field(examples=["cold"])


class Batch(Body):
    max_bytes: ClassVar[int] = limits.MAX_BATCH_BYTES
    triples: list[Statement] = Field(max_length=limits.MAX_BATCH, fail_fast=True)


class Prompt(Body):
    model_config = ConfigDict(
        extra="forbid",  # every field is optional, so a misspelt one would pass unnoticed
        json_schema_extra={"examples": [{"head": "play game", "relation": "HasPrerequisite", "k": 10}]},
    )
    head: Phrase | None = Field(None, description="Give a head to get tails.")
    relation: str | None = Field(None, description="Without one, the best few of each relation that suits.")
    tail: Phrase | None = Field(None, description="Give a tail to get heads.")
    k: int = Field(10, ge=1, le=limits.MAX_K, description="The most results to give.")
    min_score: float = Field(0.5, ge=0, le=1, description="The lowest score to keep.")
    novel_only: bool = Field(False, description="Leave out the triples that the model was trained on.")


@dataclass(frozen=True)
class Results(Generic[T]):
    results: list[T]


@dataclass(frozen=True)
class CacheState:
    backend: Literal["memory", "redis"]
    up: bool


@dataclass(frozen=True)
class Health:
    status: Literal["starting", "ready"]
    version: str | None
    model: str | None
    index: IndexInfo | None
    cache: CacheState


@dataclass(frozen=True)
class Problem:
    field: str
    cause: str


@dataclass(frozen=True)
class Failure:
    error: Problem
