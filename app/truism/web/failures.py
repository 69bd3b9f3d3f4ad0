"""Every failure becomes JSON of one shape."""

from collections.abc import Mapping
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from truism.errors import InputError, TruismError
from truism.web.lanes import BusyError
from truism.web.schemas import Failure, Problem

Responses = dict[int | str, dict[str, Any]]

FAILURES: Responses = {
    422: {"model": Failure, "description": "A value cannot be answered."},
    503: {"model": Failure, "description": "The queue is full. Try again after `Retry-After` seconds."},
}
TOO_LARGE: Responses = {413: {"model": Failure, "description": "The body is too large."}}
RETRY_SOON = {"Retry-After": "1"}
_FIELD_OF_STATUS = {404: "path", 405: "method", 413: "body"}


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def bad_input(_: Request, error: InputError) -> Response:
        return _failure(422, error.field, error.cause)

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        field = _FIELD_OF_STATUS.get(error.status_code, "request")
        return _failure(error.status_code, field, error.detail, error.headers)

    @app.exception_handler(ClientDisconnect)
    async def abandoned(_: Request, error: ClientDisconnect) -> Response:
        return _failure(400, "body", "The connection closed before the body's end")

    @app.exception_handler(BusyError)
    async def busy(_: Request, error: BusyError) -> Response:
        return _failure(503, "server", "The queue is full; try again in a second", RETRY_SOON)

    @app.exception_handler(Exception)
    async def broken(_: Request, error: Exception) -> Response:
        cause = str(error) if isinstance(error, TruismError) else "An internal error; the server's log has it"
        # Starlette raises the error again for uvicorn to log, and uvicorn then closes the connection.
        return _failure(500, "server", cause, {"Connection": "close"})


def _failure(status: int, field: str, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(orjson.dumps(Failure(Problem(field, cause))), status, headers, "application/json")
