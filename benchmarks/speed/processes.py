"""Commands, and servers on a free loopback port."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil

from .workspace import TRUISM

_HOST = "127.0.0.1"
_CONNECTIONS = 32


def run(command: Sequence[str], text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def index_flag(index: Path | None) -> list[str]:
    return ["--index", str(index)] if index else []


class Server:
    """It is asked through http.client, which adds less to a reply's time than any other client."""

    def __init__(self, process: psutil.Popen, connection: HTTPConnection) -> None:
        self._process, self._connection = process, connection

    def connect(self) -> None:
        """Wait until the server listens. It drops idle connections, so call this after a pause too."""
        self._connection.close()
        while self._process.poll() is None:
            with suppress(ConnectionRefusedError):
                return self._connection.connect()
            time.sleep(0.01)
        sys.exit(f"The server stopped:\n{self._process.stderr.read()}")

    def ask(self, path: str, body: bytes | None = None) -> str | None:
        """Read the whole reply, and say what the cache did."""
        method, headers = ("POST", {"Content-Type": "application/json"}) if body else ("GET", {})
        self._connection.request(method, path, body, headers)
        reply = self._connection.getresponse()
        content = reply.read()
        if reply.status != 200:
            sys.exit(f"{path} answered {reply.status}: {content.decode()}")
        return reply.getheader("X-Cache")

    def requests_a_second(self, path: str, seconds: int) -> float:
        url = f"http://{_HOST}:{self._connection.port}{path}"
        report = run(["wrk", "-t1", f"-c{_CONNECTIONS}", f"-d{seconds}s", url])
        if "Non-2xx" in report or "Socket errors" in report:
            sys.exit(f"Some requests failed:\n{report}")
        return float(re.findall(r"Requests/sec:\s*(\S+)", report)[0])

    def megabytes(self) -> float:
        return self._process.memory_info().rss / 1e6


def truism_server(index: Path | None = None, **variables: str) -> AbstractContextManager[Server]:
    return _serving([*TRUISM, "serve", *index_flag(index)], variables)


def empty_server() -> AbstractContextManager[Server]:
    """With the options that `truism serve` gives uvicorn."""
    command = [sys.executable, "-m", "uvicorn", f"{__package__}.empty:app", "--no-access-log", "--ws", "none"]
    return _serving(command, {})


@contextmanager
def _serving(command: list[str], variables: dict[str, str]) -> Iterator[Server]:
    with socket.create_server((_HOST, 0)) as free:
        port = free.getsockname()[1]
    command = [*command, "--host", _HOST, "--port", str(port)]
    with (
        psutil.Popen(command, env=os.environ | variables, stderr=subprocess.PIPE, text=True) as process,
        closing(HTTPConnection(_HOST, port, timeout=120)) as connection,
    ):
        try:
            (server := Server(process, connection)).connect()
            yield server
        finally:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
