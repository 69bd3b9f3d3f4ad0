"""The HTTP endpoints. Their docstrings appear at /docs."""

from typing import Annotated

import orjson
from fastapi import APIRouter, Query, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.responses import PlainTextResponse

from truism import results
from truism.web import metrics, schemas
from truism.web.failures import FAILURES, RETRY_SOON, TOO_LARGE
from truism.web.reading import QuestionRoute
from truism.web.schemas import Results
from truism.web.service import Ask, Service

_BIG_BATCH = 100  # triples


def question_routes(service: Service) -> APIRouter:
    router = APIRouter(route_class=QuestionRoute, responses=FAILURES)

    async def cached(question: schemas.Question, ask: Ask) -> Response:
        body, outcome = await service.cached(question, ask)
        return _json(body, {"X-Cache": outcome})

    @router.get("/properties", response_model=results.Properties)
    async def properties(question: Annotated[schemas.PropertiesQuery, Query()]) -> Response:
        """What a thing is like, best first, with the evidence."""
        body, outcome = await service.cached(question, lambda engine: engine.properties(**dict(question)))
        # "Flowers" and "a flower" share an entry, but each reply begins with its own query.
        body = b'{"query":' + orjson.dumps(question.noun) + body[body.index(b',"noun":') :]
        return _json(body, {"X-Cache": outcome})

    @router.post("/score", response_model=results.Score, responses=TOO_LARGE)
    async def score(question: schemas.Statement) -> Response:
        """The probability that a statement is true."""
        return await cached(question, lambda engine: engine.score(**dict(question)))

    @router.post("/score/batch", response_model=Results[results.Score], responses=TOO_LARGE)
    async def score_batch(question: schemas.Batch) -> Response:
        """Score many statements, in order."""
        triples = [(each.head, each.relation, each.tail) for each in question.triples]
        big = len(triples) > _BIG_BATCH
        return _json(await service.computed(lambda engine: Results(engine.score_batch(triples)), big=big))

    @router.post("/generate", response_model=results.Generations, responses=TOO_LARGE)
    async def generate(question: schemas.Prompt) -> Response:
        """Complete a statement from its head or from its tail."""
        return await cached(question, lambda engine: engine.generate(**dict(question)))

    @router.get("/search", response_model=results.Matches)
    async def search(question: Annotated[schemas.SearchQuery, Query()]) -> Response:
        """The things that have all the given properties."""
        return await cached(
            question,
            lambda engine: engine.search(question.property, is_a=question.is_a, limit=question.limit),
        )

    @router.get("/lookup", response_model=results.Lookup)
    async def lookup(question: Annotated[schemas.LookupQuery, Query()]) -> Response:
        """The words that fill a pattern's slot in the corpora, with counts per source."""
        return await cached(question, lambda engine: engine.lookup(**dict(question)))

    @router.get("/explain", response_model=results.Explanation)
    async def explain(question: Annotated[schemas.ExplainQuery, Query()]) -> Response:
        """One fact's Markov graph, and example sentences where the index holds them."""
        return await cached(question, lambda engine: engine.explain(**dict(question)))

    @router.get("/suggest", response_model=Results[str])
    async def suggest(question: Annotated[schemas.SuggestQuery, Query()]) -> Response:
        """Nouns that begin with a prefix, commonest first."""
        return _json(await service.computed(lambda engine: Results(engine.suggest(**dict(question)))))

    return router


def status_routes(service: Service) -> APIRouter:
    router = APIRouter()

    @router.get("/relations", response_model=Results[results.RelationInfo], responses={503: FAILURES[503]})
    async def relations() -> Response:
        """The model's relations. `/properties` accepts those that are mined."""
        return _json(await service.computed(lambda engine: Results(engine.relations())))

    @router.get("/health", responses={503: {"model": schemas.Health, "description": "Still starting."}})
    async def health(response: Response) -> schemas.Health:
        """Whether the service is ready, and what it has loaded."""
        state = service.health()
        if state.status != "ready":
            response.status_code = 503
            response.headers.update(RETRY_SOON)
        return state

    @router.get("/metrics", response_class=PlainTextResponse)
    def prometheus_metrics() -> Response:
        """Requests, latencies and cache hits, for Prometheus."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    return router


def _json(body: bytes, headers: dict[str, str] | None = None) -> Response:
    return Response(body, headers=headers, media_type="application/json")
