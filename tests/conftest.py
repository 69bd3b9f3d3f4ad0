"""Fixtures that many tests share: the engine, and real servers on loopback."""

import io
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from unittest import mock

import httpx
import pytest
import redis
import uvicorn

TRUISM = [sys.executable, "-m", "truism"]


def variables(settings):
    return {f"TRUISM_{name.upper()}": str(value) for name, value in settings.items()}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError, redis.ConnectionError):
            if value := condition():
                return value
        time.sleep(0.05)
    pytest.fail(f"{condition} did not come true in {seconds} s")


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


@pytest.fixture(scope="session", autouse=True)
def data_dir(tmp_path_factory):
    """Keep the developer's own settings and data folder out of the tests and their subprocesses."""
    path = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("TRUISM_") and name != "TRUISM_LUCENE"]:
            patch.delenv(name)
        patch.setenv("TRUISM_DATA_DIR", str(path))
        patch.setenv("no_proxy", "127.0.0.1")
        yield path


@pytest.fixture(scope="session")
def engine(data_dir):
    from truism import Truism

    return Truism(data_dir=data_dir)


@pytest.fixture(scope="session")
def eventually():
    """`eventually(condition)` waits until the condition is true, and gives its value."""
    return wait_until


@pytest.fixture(scope="session")
def truism():
    """`truism("score", …)` runs the command in a process of its own."""

    def run(*arguments, **options):
        command = [*TRUISM, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)

    return run


@pytest.fixture
def cli(engine, monkeypatch, capfd):
    """`cli("score", …, input="…")` runs the command in this process, on the shared engine where it can."""
    from truism.cli import main
    from truism.settings import Settings

    monkeypatch.setenv("COLUMNS", "120")
    make = Settings.engine
    monkeypatch.setattr(
        Settings, "engine", lambda s: make(s) if s.index or s.model or s.blocklist else engine
    )

    def run(*arguments, input=""):
        monkeypatch.setattr(sys, "argv", ["truism", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(input.encode()))))
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(sys.argv, stop.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def serve_here(engine, monkeypatch):
    """`with serve_here(engine, **settings) as client` serves from a thread; by default, the shared engine."""
    from truism.settings import Settings
    from truism.web.app import create_app

    @contextmanager
    def start(engine=engine, *, wait=True, root_path="", **settings):
        url = f"http://127.0.0.1:{(port := free_port())}"
        server = uvicorn.Server(
            uvicorn.Config(
                create_app, factory=True, port=port, root_path=root_path, log_config=None, ws="none"
            )
        )
        with ThreadPoolExecutor(1) as thread, httpx.Client(base_url=url, timeout=120) as client:
            monkeypatch.setattr(Settings, "engine", lambda _: engine)
            try:
                with mock.patch.dict(os.environ, variables(settings)):
                    thread.submit(server.run)
                    wait_until(lambda: client.get("/health").is_success or not wait)
                yield client
            finally:
                server.should_exit = True

    return start


@pytest.fixture(scope="session")
def serve():
    """`with serve(*flags, **settings) as (url, process)` runs `truism serve`, which takes seconds."""

    @contextmanager
    def start(*flags, wait=True, **settings):
        port = free_port()
        url = f"http://127.0.0.1:{port}"
        with running(
            [*TRUISM, "serve", "--port", str(port), *flags], env=os.environ | variables(settings)
        ) as process:
            if wait:
                wait_until(lambda: process.poll() is not None or httpx.get(f"{url}/health").is_success)
                assert process.poll() is None, "the service did not start"
            yield url, process

    return start


@pytest.fixture(scope="session")
def server_url(serve):
    with serve() as (url, _):
        yield url


@pytest.fixture(scope="session")
def client(server_url):
    with httpx.Client(base_url=server_url, timeout=120) as client:
        yield client


@pytest.fixture(scope="session")
def start_redis(tmp_path_factory):
    """`with start_redis() as (url, process)` runs a Redis; `start_redis(url)` runs one there again."""
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")

    @contextmanager
    def start(url=None):
        url = url or f"redis://127.0.0.1:{free_port()}"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", url.rpartition(":")[2], "--save", ""]
        with running(command, cwd=tmp_path_factory.mktemp("redis"), stdout=subprocess.DEVNULL) as process:
            with redis.Redis.from_url(url) as connection:
                wait_until(connection.ping)
            yield url, process

    return start


@pytest.fixture(scope="session")
def redis_url(start_redis):
    with start_redis() as (url, _):
        yield url
