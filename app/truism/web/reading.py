"""Read a request into its schema."""

from collections.abc import Callable, Coroutine
from typing import Any, get_origin, get_type_hints

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import ValidationError

from truism.errors import InputError
from truism.web.schemas import Body, Question


class QuestionRoute(APIRoute):
    """A route whose endpoint takes one `question`. FastAPI documents it, and pydantic alone reads it.

    That spares a cached reply FastAPI's dependency resolution, and pydantic's JSON parser limits nesting.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        schema: type[Question] = get_type_hints(self.endpoint)["question"]
        lists = [name for name, field in schema.model_fields.items() if get_origin(field.annotation) is list]

        async def read(request: Request) -> Question:
            if issubclass(schema, Body):
                return schema.model_validate_json(await _body(request, schema.max_bytes))
            query = request.query_params
            return schema.model_validate(dict(query) | {name: query.getlist(name) for name in lists})

        async def handle(request: Request) -> Response:
            try:
                question = await read(request)
            except ValidationError as error:
                first = error.errors(include_input=False)[0]
                raise InputError(".".join(map(str, first["loc"])) or "body", first["msg"]) from None
            response: Response = await self.endpoint(question)
            return response

        return handle


async def _body(request: Request, max_bytes: int) -> bytearray:
    # Starlette's own limit answers in plain text, and every refusal here is JSON.
    too_large = HTTPException(413, f"The limit is {max_bytes:,} bytes")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            raise too_large
    return body
