"""The processes of a run: Redis, the service, and builds of its index."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypeVar

import orjson
import psutil

from truism.settings import variable

from . import traffic
from .client import Client, Reply, Request, get

T = TypeVar("T")

TRUISM = [sys.executable, "-m", "truism"]


class Server(NamedTuple):
    process: psutil.Popen
    port: int

    def client(self) -> closing[Client]:
        return closing(Client(self.port))

    def ask(self, request: Request) -> Reply:
        with self.client() as client:
            return client.ask(request)

    def health(self) -> dict[str, Any]:
        """Empty unless the service is ready."""
        reply = self.ask(get("/health"))
        return orjson.loads(reply.body) if reply.deserved else {}


class Rig:
    def __init__(self, folder: Path) -> None:
        self.folder, self.index = folder, folder / "index"

    def build(self, seed: int) -> Path:
        """Add generated text to the index, and give a copy that later builds leave alone."""
        (text := self.folder / f"text-{seed}.txt").write_text(traffic.corpus(Random(seed)))
        command = [*TRUISM, "index", "build", "text", text, "--index", self.index, "--workers", "1"]
        with self.running("build", command) as build:
            if build.wait():
                sys.exit(f"The build failed; see {self.folder / 'build.log'}")
        return shutil.copytree(self.index, self.folder / f"build-{seed}")

    @contextmanager
    def redis(self) -> Iterator[Server]:
        if not shutil.which("redis-server"):
            sys.exit("Install redis-server")
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = str(spare.getsockname()[1])
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        with self.running("redis", command) as process:
            yield Server(process, self._await(process, lambda: _port(process)))

    @contextmanager
    def service(self, index: Path, **settings: object) -> Iterator[Server]:
        command = [*TRUISM, "serve", "--host", "127.0.0.1", "--port", "0", "--index", index]
        with self.running(f"serve-{index.name}", command, **settings) as process:
            service = Server(process, self._await(process, lambda: _port(process)))
            self._await(process, service.health)
            yield service

    @contextmanager
    def running(self, name: str, command: list[Any], **settings: object) -> Iterator[psutil.Popen]:
        # The caller's own settings could name another Redis, or a remote corpus.
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("TRUISM_")}
        own = {variable(key): str(value) for key, value in {"data_dir": self.folder, **settings}.items()}
        with (self.folder / f"{name}.log").open("ab") as log:
            process = psutil.Popen(
                command, cwd=self.folder, env=inherited | own, stdout=log, stderr=subprocess.STDOUT
            )
        with process:
            try:
                yield process
            finally:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def note(self, *lines: object) -> None:
        """Keep what a failure needs to be made again."""
        with (self.folder / "failures.log").open("a") as log:
            print(*lines, sep="\n", end="\n\n", file=log)

    def _await(self, process: psutil.Popen, condition: Callable[[], T]) -> T:
        if value := eventually(condition, 180, process):
            return value
        sys.exit(f"{' '.join(map(str, process.args))} did not start; see the logs in {self.folder}")


def eventually(condition: Callable[[], T], seconds: float, process: psutil.Popen) -> T | None:
    """Give the condition's first true value, unless the time runs out or the process ends."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and process.poll() is None:
        with suppress(psutil.Error):
            if value := condition():
                return value
        time.sleep(0.1)
    return None


def _port(process: psutil.Popen) -> int:
    """Asking the process itself makes sure that no other's port is ever stressed."""
    return next((each.laddr.port for each in process.net_connections() if each.status == "LISTEN"), 0)


def megabytes(process: psutil.Popen) -> float:
    """Resident memory; 0 once the process has ended."""
    with suppress(psutil.NoSuchProcess):
        return process.memory_info().rss / 1e6
    return 0


def with_peak(process: psutil.Popen, work: Callable[[], T]) -> tuple[T, float]:
    """Do the work, and give the most megabytes that the process held, sampled each millisecond."""
    with ThreadPoolExecutor(1) as thread:
        working, peak = thread.submit(work), 0.0
        while not working.done():
            peak = max(peak, megabytes(process))
            time.sleep(0.001)
    return working.result(), max(peak, megabytes(process))
