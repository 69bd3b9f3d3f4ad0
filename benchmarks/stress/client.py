"""A client on loopback. It uses http.client, which is light enough to leave the cores to the service."""

import time
from collections.abc import Iterable
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple
from urllib.parse import urlencode

import orjson


class Request(NamedTuple):
    target: str
    body: bytes | Iterable[bytes] | None = None  # pieces go in chunks, with no declared length
    status: int = 200  # the one that it deserves

    def __str__(self) -> str:
        return f"{self.target} {self.body or ''}"[:500]


class Reply(NamedTuple):
    request: Request
    status: int  # 0 if the connection failed
    body: bytes
    seconds: float
    retry_after: str = ""
    cache: str = ""

    @property
    def busy(self) -> bool:
        """Whether this is the documented refusal of a full queue."""
        return self.status == 503 and self.retry_after.isdigit() and b"queue is full" in self.body

    @property
    def deserved(self) -> bool:
        return self.status == self.request.status


def get(path: str, status: int = 200, **query: object) -> Request:
    return Request(f"{path}?{urlencode(query, doseq=True)}" if query else path, None, status)


def post(path: str, status: int = 200, **body: object) -> Request:
    return Request(path, orjson.dumps(body), status)


class Client(HTTPConnection):
    def __init__(self, port: int) -> None:
        super().__init__("127.0.0.1", port, timeout=120)

    def ask(self, request: Request) -> Reply:
        """Nothing is tried twice, so a dropped connection shows."""
        start = time.perf_counter()
        try:
            self.request("GET" if request.body is None else "POST", request.target, request.body)
            reply = self.getresponse()
            body, headers = reply.read(), (reply.getheader(name, "") for name in ("Retry-After", "X-Cache"))
        except (OSError, HTTPException) as error:
            self.close()
            return Reply(request, 0, repr(error).encode(), time.perf_counter() - start)
        return Reply(request, reply.status, body, time.perf_counter() - start, *headers)
