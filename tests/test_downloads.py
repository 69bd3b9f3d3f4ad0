"""`truism data fetch`, against a server on loopback that stands in for each publisher."""

import base64
import bz2
import hashlib
import os
import random
import shutil
import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from filelock import FileLock
from typer.testing import CliRunner

from truism import __version__
from truism.cli import app, data
from truism.corpus.documents import read_wikipedia
from truism.corpus.downloads.client import MAX_ATTEMPTS
from truism.corpus.files import files
from truism.errors import DataError, InputError

BODY = random.Random(0).randbytes(5000)
CONTACT = ("--contact", "me@example.org")
CONCEPTNET = "/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz"
SIMILES = "/books/ngrams/books/googlebooks-eng-all-5gram-20120701-as.gz"
THIS_MONTH = datetime.now(UTC).date().replace(day=1)
LAST_MONTH = (THIS_MONTH - timedelta(days=1)).replace(day=1)


class Publisher(BaseHTTPRequestHandler):
    """Serves `server.files`. Each GET first takes one of `server.faults`, if any are left."""

    def do_HEAD(self):
        self.answer()

    def do_GET(self):
        self.server.gets.append(self.headers)
        self.wfile.write(self.answer(**self.server.faults.pop(0) if self.server.faults else {}))

    def answer(self, status=None, headers=None, cut=None, ranges=True, body=None):
        body = body or self.server.files.get(self.path)
        status = status or (404 if body is None else 200)
        headers = self.server.headers | (headers or {})
        if status != 200:
            body = b""
        else:
            etag = headers.setdefault("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
            if ranges and "Range" in self.headers and self.headers.get("If-Range", etag) == etag:
                start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
                headers.setdefault("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
                status, body = 206, body[start:]
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        return body[:cut]

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.files, server.headers, server.faults, server.gets = {CONCEPTNET: BODY}, {}, [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(time, "sleep", (waits := []).append)
    return waits


@pytest.fixture
def fetch(server, waits, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(dataset="conceptnet", *options):
        command = ["data", "fetch", dataset, "--mirror", f"http://127.0.0.1:{server.server_port}/", *options]
        return CliRunner().invoke(app, command, catch_exceptions=False)

    return run


def held(folder="conceptnet"):
    return [path.read_bytes() for path in sorted(Path(folder).glob("[!.]*"))]


def publish(server, month, *bodies, wiki="simplewiki"):
    folder = f"/other/mediawiki_content_current/{wiki}/{month}/xml/bzip2/"
    parts = {f"{wiki}-{month}-p{number}.xml.bz2": body for number, body in enumerate(bodies)}
    sums = "".join(f"{hashlib.sha256(body).hexdigest()}  {name}\n" for name, body in parts.items())
    server.files |= {folder + name: body for name, body in {**parts, "SHA256SUMS": sums.encode()}.items()}
    return folder


def interrupt(server, fetch):
    server.faults = [{"cut": 1000}, {"status": 403}]
    with pytest.raises(DataError, match="403 Forbidden"):
        fetch()


@pytest.mark.parametrize("wiki", ["simplewiki", "enwiki"])
def test_the_newest_whole_export_arrives_ready_to_index(server, fetch, wiki):
    page = "<mediawiki><page><title>A</title><revision><text>{}</text></revision></page></mediawiki>"
    publish(server, LAST_MONTH, *(bz2.compress(page.format(text).encode()) for text in "ab"), wiki=wiki)
    del server.files[publish(server, THIS_MONTH, BODY, wiki=wiki) + "SHA256SUMS"]
    folder = Path(fetch(wiki, *CONTACT).stdout.strip())
    assert [article.text for path in files([folder]) for article in read_wikipedia(path)] == ["a", "b"]
    agent = f"truism/{__version__} (me@example.org) httpx/{httpx.__version__}"
    assert {headers["User-Agent"] for headers in server.gets} == {agent}


def test_other_publishers_are_not_told_the_contact(server, fetch):
    fetch("conceptnet", *CONTACT)
    assert "example.org" not in str(server.gets[0])


@pytest.mark.parametrize(
    ("arguments", "paths"),
    [
        ("ngrams", [SIMILES]),
        ("ngrams --part qj-ql", [SIMILES.replace("as.", f"{part}.") for part in ("qj", "ql")]),
        ("ngrams --edition v3 --part 7", ["/books/ngrams/books/20200217/eng/5-00007-of-19423.gz"]),
        (
            "conceptnet --edition cn100k",
            [f"/~kgimpel/comsense_resources/{name}.txt.gz" for name in ("dev1", "dev2", "test", "train100k")],
        ),
    ],
)
def test_editions_and_parts(server, fetch, arguments, paths):
    server.files = {path: path.encode() for path in paths}
    fetch(*arguments.split(), "--out", "a/b")
    assert held("a/b") == list(server.files.values())


def test_the_size_comes_first_and_a_large_download_needs_consent(server, fetch, monkeypatch):
    assert "5.0 kB in 1 file, 5.0 kB still to fetch" in fetch("conceptnet", "--dry-run").stderr
    monkeypatch.setattr(data, "MAX_UNCONFIRMED_BYTES", 4999)
    with pytest.raises(InputError, match="--yes"):
        fetch()
    assert not server.gets
    assert not Path("conceptnet").exists()
    fetch("conceptnet", "--yes")
    assert held() == [BODY]


def test_a_second_run_resumes_and_a_third_fetches_nothing(server, fetch):
    interrupt(server, fetch)
    assert held() == []
    assert "4.0 kB still to fetch" in fetch().stderr
    assert server.gets[-1]["Range"] == "bytes=1000-"
    server.gets.clear()
    fetch()
    assert (held(), server.gets) == ([BODY], [])


def test_a_file_that_changed_meanwhile_starts_anew(server, fetch):
    interrupt(server, fetch)
    server.files[CONCEPTNET] = BODY[::-1]
    fetch()
    assert held() == [BODY[::-1]]
    assert not list(Path("conceptnet").glob("*.part"))


@pytest.mark.parametrize(
    "faults",
    [
        pytest.param([{"cut": 100}] * (2 * MAX_ATTEMPTS), id="drops that gain bytes"),
        pytest.param([{"cut": 100}, {"cut": 0}, {"ranges": False}], id="no ranges"),
        pytest.param([{"headers": {"Content-Encoding": "gzip"}}], id="gz as an encoding"),
        pytest.param([{"status": 302, "headers": {"Location": CONCEPTNET}}], id="redirect"),
    ],
)
def test_the_file_arrives_whole(server, fetch, faults):
    server.faults = list(faults)
    fetch()
    assert held() == [BODY]


def test_retries_back_off_and_obey_retry_after(server, fetch, waits):
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=500), usegmt=True)
    limits = [{"status": 429, "headers": {"Retry-After": after}} for after in ("90", soon)]
    server.faults = [{"status": 503}, {"cut": 0}, *limits]
    assert "503 Service Unavailable; trying again in 2 s" in fetch().stderr
    assert waits == [2, 4, 90, pytest.approx(400, abs=100)]
    assert held() == [BODY]


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([{"status": 503}] * MAX_ATTEMPTS, "503"),
        ([{"cut": 100, "ranges": False}] * (MAX_ATTEMPTS + 1), "peer closed"),
        ([{"status": 404}], "404"),
        ([{"status": 429, "headers": {"Retry-After": "3600"}}], "a pause of 3600 s"),
        ([{"body": b"<html>Sign in</html>"}], "not the file that the server announced"),
        ([{"cut": 100}, {"headers": {"Content-Range": "bytes 0-4899/5000"}}], "not the file"),
    ],
)
def test_a_failure_names_the_address_and_leaves_no_half_file(server, fetch, faults, message):
    server.faults = list(faults)
    with pytest.raises(DataError, match=f"{CONCEPTNET} .*{message}"):
        fetch()
    assert (len(server.gets), held()) == (len(faults), [])


def test_wikimedias_sums_refuse_a_bad_download_and_mend_a_damaged_copy(server, fetch):
    publish(server, THIS_MONTH, BODY)
    server.faults = [{}, {"body": BODY[::-1]}]
    with pytest.raises(DataError, match="does not match its published checksum"):
        fetch("simplewiki", *CONTACT)
    assert held("simplewiki") == []
    fetch("simplewiki", *CONTACT)
    files([Path("simplewiki")])[0].write_bytes(BODY[::-1])
    fetch("simplewiki", *CONTACT)
    assert held("simplewiki") == [BODY]


def test_googles_sums_are_checked(server, fetch):
    md5 = base64.b64encode(hashlib.md5(BODY).digest()).decode()
    server.files[SIMILES], server.headers = BODY, {"x-goog-hash": f"crc32c=AAAAAA==, md5={md5}"}
    server.faults = [{"body": BODY[::-1]}]
    with pytest.raises(DataError, match="checksum"):
        fetch("ngrams")
    fetch("ngrams")
    assert held("ngrams") == [BODY]


@pytest.mark.parametrize("listing", ["", "<html>", f"{'0' * 64}  ../outside"])
def test_a_listing_holds_only_sums_and_plain_names(server, fetch, listing):
    server.files[publish(server, THIS_MONTH) + "SHA256SUMS"] = listing.encode()
    with pytest.raises(DataError, match="SHA256SUMS is not a list"):
        fetch("simplewiki", *CONTACT)


def test_a_folder_keeps_to_one_edition(server, fetch):
    publish(server, LAST_MONTH, b"old")
    fetch("simplewiki", *CONTACT)
    publish(server, THIS_MONTH, b"new")
    fetch("simplewiki", *CONTACT)
    assert held("simplewiki") == [b"old"]
    with pytest.raises(DataError, match=f"holds simplewiki {LAST_MONTH}; name another folder"):
        fetch("simplewiki", *CONTACT, "--edition", str(THIS_MONTH))
    Path("simplewiki/.truism-fetch.json").write_text('{"format": 2}')
    with pytest.raises(DataError, match="another version"):
        fetch("simplewiki", *CONTACT)


def test_a_busy_or_full_folder_is_named(fetch, monkeypatch):
    with FileLock("conceptnet/.truism-fetch.lock"), pytest.raises(DataError, match="Another fetch"):
        fetch()
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
        with pytest.raises(DataError, match="conceptnet has room for 10 bytes, and 5,000 are needed"):
            fetch()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DataError, match=r"csv\.gz cannot be written: No space"):
        fetch()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["simplewiki"], "--contact: Wikimedia wants"),
        (["simplewiki", "--contact", "me@example.org\r\nCookie: x"], "--contact: .* is neither"),
        (["simplewiki", *CONTACT, "--edition", "August"], "--edition: expected a month"),
        (["simplewiki", *CONTACT, "--part", "1"], "--part: simplewiki is fetched whole"),
        (["ngrams", "--edition", "v9"], "--edition: ngrams has v2, v3"),
        (["ngrams", "--edition", "v3"], "--part: .* from 0 to 19422"),
        (["ngrams", "--part", "zz-aa"], "--part: there is no"),
    ],
)
def test_bad_options_are_named_before_any_request(server, fetch, arguments, message):
    with pytest.raises(InputError, match=message):
        fetch(*arguments)
    assert not server.gets


def test_a_wiki_with_no_export_is_reported(fetch):
    with pytest.raises(DataError, match=f"no whole export of {THIS_MONTH} or {LAST_MONTH}"):
        fetch("simplewiki", *CONTACT)
