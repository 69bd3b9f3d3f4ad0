"""What shows only in a fresh process: imports, starting and stopping."""

import json
import os
import signal
import socket
import subprocess
import sys

import httpx
import pytest

import truism as package


def imported_by(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print('\\n', *sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split())


def test_the_package_exports_four_names():
    assert [getattr(package, name).__name__ for name in package.__all__] == [
        *("DataError", "InputError", "Truism", "TruismError")
    ]
    assert not hasattr(package, "Engine")


@pytest.mark.parametrize("code", ["import truism", "from truism.cli import app; app(['score', '--help'])"])
def test_importing_and_help_load_nothing_heavy(code):
    assert not imported_by(code) & {"fastapi", "httpx", "jpype", "numpy", "redis", "rich", "torch"}


def test_scoring_starts_no_java_and_needs_nothing_from_building():
    calls = "t.score('ice', 'IsA', 'food'); t.generate(head='ice'); t.search('red')"
    modules = imported_by(f"import truism; t = truism.Truism(); {calls}")
    assert "torch" in modules
    assert not modules & {"duckdb", "fastapi", "jpype", "pyarrow", "scipy", "transformers"}


def test_serve_limits_the_thread_pools_before_they_are_made(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    check = "lambda *_: sys.exit(os.environ['OMP_NUM_THREADS'] != '1')"
    code = (
        f"import os, uvicorn, truism.cli; uvicorn.Server.run = {check}; truism.cli.app(['serve', '--port=0'])"
    )
    assert not imported_by(code) & {"numpy", "torch"}


def test_ctrl_c_lets_an_open_request_finish(serve, eventually):
    body = json.dumps({"head": "ice", "relation": "HasProperty", "tail": "cold"}).encode()
    with (
        serve() as (url, process),
        socket.create_connection(("127.0.0.1", httpx.URL(url).port), 60) as client,
    ):
        client.sendall(
            b"POST /score HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body)
        )
        assert client.recv(100).startswith(b"HTTP/1.1 100")
        process.send_signal(signal.SIGINT)
        eventually(lambda: not listens(url))
        client.sendall(body)
        assert client.recv(12) == b"HTTP/1.1 200"
        assert process.wait(60) == 0


def listens(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", httpx.URL(url).port)) == 0


def test_workers_share_a_first_start_and_stop_on_sigterm(serve, eventually, tmp_path, capfd):
    log = []
    with serve("--workers", "2", data_dir=tmp_path) as (url, process):
        eventually(lambda: log.append(capfd.readouterr().err) or "".join(log).count("Ready.") == 2)
        replies = [
            httpx.get(f"{url}/properties?noun=flower", timeout=60).raise_for_status() for _ in range(6)
        ]
        assert len({tuple(each["text"] for each in reply.json()["properties"]) for reply in replies}) == 1
        eventually(lambda: '_count{route="/properties",status="200"} 6.0' in httpx.get(f"{url}/metrics").text)
        process.terminate()
        assert process.wait(60) == 0
    assert not listens(url)
    assert len([path for path in tmp_path.iterdir() if path.is_dir()]) == 1
    assert "Traceback" not in "".join(log) + capfd.readouterr().err


def test_workers_that_cannot_load_stop_the_service(truism, tmp_path):
    done = truism("serve", "--port", 0, "--workers", 2, "--blocklist", tmp_path / "missing.txt")
    assert done.returncode == 3
    assert "missing.txt cannot be read" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_taken_port_is_reported(truism):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = truism("serve", "--port", taken.getsockname()[1])
    assert done.returncode == 3
    assert "already in use" in done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [("TRUISM_PORT", "http"), ("TRUISM_WORKERS", "0"), ("TRUISM_REDIS_URL", "127.0.0.1:secret")],
)
def test_a_bad_setting_is_named(truism, name, value):
    done = truism("serve", env=os.environ | {name: value})
    assert done.returncode == 2
    assert done.stderr.startswith(f"Error: {name}: ")
    assert "secret" not in done.stderr


def test_a_program_that_has_started_java_ends_plainly_on_sigterm(data_dir, tmp_path):
    program = (
        "import os, sys, time; from truism import Truism;"
        "Truism(data_dir=sys.argv[1]).explain('ice', 'cold'); os.kill(os.getpid(), 15); time.sleep(60)"
    )
    done = subprocess.run([sys.executable, "-c", program, data_dir], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (-signal.SIGTERM, b"", b"")
