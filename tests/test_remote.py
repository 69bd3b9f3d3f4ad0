"""The web source, against a local stand-in that follows infini-gram's documented contract."""

import json
import threading
from collections import Counter
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from truism import InputError
from truism.index import Index
from truism.index.remote import CONNECTIONS, InfiniGram
from truism.mining.miner import Miner

# Sentences in word pieces, with their counts.
CORPUS = {
    "▁kett le ▁is ▁hot ▁.": 900,
    "▁kett les ▁are ▁hot ,": 700,
    "▁kett les ▁are ▁very ▁hot ▁to": 50,
    "▁kett les ▁are ▁hard y ▁.": 300,
    "▁kett les ▁are ▁frag r ant ▁.": 200,
    "▁kett les ▁are ▁pun ▁.": 100,
    "▁kett les ▁are ▁green - ish": 100,
    "▁kett les ▁are ▁the ▁best": 5000,
    "▁kett le ▁is ▁not ▁furry ▁.": 400,
    "▁kett les ▁are ▁not ▁furry ▁.": 400,
    "▁kett les ▁have ▁sp outs ▁.": 80,
}


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            request := json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.server.awake.wait()
        following = Counter()
        for sentence, count in CORPUS.items():
            pieces = sentence.split()
            for place, piece in enumerate(pieces):
                if "".join(pieces[:place]).replace("▁", " ").strip() == request["query"]:
                    following[piece] += count
        results = {
            number: {"token": piece, "cont_cnt": count, "prob": count / following.total()}
            for number, (piece, count) in enumerate(following.items())
        }
        reply = {"prompt_cnt": following.total(), "approx": False, "result_by_token_id": results}
        status, body = self.server.failure or (200, json.dumps(reply))
        with suppress(ConnectionError):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.failure, server.awake = [], None, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/"
        server.awake.set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.awake.set()
        server.shutdown()


@pytest.fixture(scope="module")
def index(data_dir):
    return Index.open(None, data_dir)


@pytest.fixture
def miner(index, service):
    with closing(InfiniGram(f"{service.url}?index=v4_rpj_llama_s4", seconds=60)) as remote:
        yield Miner(index, remote=remote)


def from_the_web(tuples):
    evidence = ((text, each) for row, text in enumerate(tuples.texts) for each in tuples.evidence(row))
    return {(text, each.pattern): each.count for text, each in evidence if each.source == "infini-gram"}


def test_whole_words_merge_into_the_tuples(miner, index, service):
    tuples, local = miner.tuples("kettle"), Miner(index).tuples("kettle")
    assert from_the_web(tuples) == {
        ("hot", "X is Y"): 900,
        ("hot", "X are Y"): 700,
        ("hardy", "X are Y"): 300,
        ("fragrant", "X are Y"): 200,
        ("hot", "X are very Y"): 50,
    }
    row = tuples.texts.index("hot")
    assert tuples.count[row] == local.count[row] + 1650
    assert tuples.support[row] > local.support[row]
    assert tuples.unavailable == []
    assert {(each["index"], each["query_type"]) for each in service.requests} == {("v4_rpj_llama_s4", "ntd")}


def test_other_relations_and_denials(miner):
    assert from_the_web(miner.tuples("kettle", "HasA")) == {("spout", "X have Y"): 80}
    assert {text for text, _ in from_the_web(miner.tuples("kettle", "NotHasProperty"))} == {"furry"}


def test_replies_are_cached(miner, service):
    first, asked = from_the_web(miner.tuples("kettle")), len(service.requests)
    assert (from_the_web(miner.tuples("kettle")), len(service.requests)) == (first, asked)


@pytest.mark.parametrize(
    "failure",
    [(200, '{"error": "no"}'), (400, '{"error": "no"}'), (500, ""), (200, "<html>"), (200, "[]"), (302, "")],
)
def test_a_failure_is_told_and_not_cached(miner, index, service, failure):
    service.failure = failure
    tuples = miner.tuples("kettle")
    assert (tuples.unavailable, tuples.texts) == (["infini-gram"], Miner(index).tuples("kettle").texts)
    service.failure = None
    assert from_the_web(miner.tuples("kettle"))


@pytest.mark.parametrize("status", [403, 429])
def test_a_service_that_limits_is_left_alone(miner, service, status):
    service.failure = status, ""
    assert miner.tuples("kettle").unavailable == miner.tuples("ice").unavailable == ["infini-gram"]
    assert len(service.requests) <= CONNECTIONS


def test_a_slow_service_is_given_up_on(index, service):
    service.awake.clear()
    with closing(InfiniGram(service.url, seconds=0.2)) as remote:
        assert Miner(index, remote=remote).tuples("kettle").unavailable == ["infini-gram"]


def test_a_service_that_is_down(miner, service):
    service.shutdown()
    service.server_close()
    assert miner.tuples("kettle").unavailable == ["infini-gram"]


@pytest.mark.parametrize("setting", ["yes", "ftp://127.0.0.1/", "http://", "http://127.0.0.1:port"])
def test_a_setting_that_is_no_url_is_refused(setting):
    with pytest.raises(InputError, match="must be a URL"):
        InfiniGram(setting)
