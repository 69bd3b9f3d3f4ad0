"""The HTTP contract, against `truism serve`."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from truism import limits

ICE = {"head": "ice", "relation": "HasProperty", "tail": "cold"}


def answer(response):
    assert response.status_code == 200, response.text
    return response.json()


def assert_refused(response, field, cause, status=422):
    assert response.status_code == status
    error = response.json()["error"]
    assert error["field"] == field
    assert cause in error["cause"]


@pytest.mark.parametrize("method", ["fused", "markov", "pmi"])
def test_properties_come_best_first_with_the_scores_that_score_gives(client, method):
    found = answer(client.get("/properties", params={"noun": "flower", "method": method}))["properties"]
    weights = [each["weight"] for each in found]
    assert weights == sorted(weights, reverse=True)
    assert 0 < weights[-1] <= weights[0] <= 1
    assert any(each["evidence"] for each in found)
    triples = [{"head": "flower", "relation": "HasProperty", "tail": each["text"]} for each in found]
    scores = answer(client.post("/score/batch", json={"triples": triples}))["results"]
    assert [each["score"] for each in scores] == pytest.approx([each["score"] for each in found], abs=2e-4)


def test_more_support_keeps_only_what_has_it(client):
    found = answer(client.get("/properties", params={"noun": "water", "min_support": 3}))["properties"]
    assert min(each["support"] for each in found) >= 3


@pytest.mark.parametrize("typed", ["Flowers", " FLOWER ", "a flower", '"flower",', "flower*", "<flower>"])
def test_the_reply_says_how_the_noun_was_read(client, typed):
    plain = answer(client.get("/properties", params={"noun": "flower"}))
    assert answer(client.get("/properties", params={"noun": typed})) == plain | {"query": typed}


def test_gibberish_gets_no_confident_answer(client):
    cloud = answer(client.get("/properties", params={"noun": "xqzzv"}))
    assert (cloud["known"], cloud["properties"]) == (False, [])
    score = answer(client.post("/score", json=ICE | {"head": "xqzzv"}))
    assert not score["known"]
    assert 0.25 <= score["score"] <= 0.49
    assert answer(client.post("/generate", json={"head": "xqzzv"}))["results"] == []


@pytest.mark.parametrize("side", ["head", "tail"])
def test_generate_keeps_the_given_side(client, side):
    prompt = {side: "kitchen", "relation": "AtLocation", "k": 4, "min_score": 0}
    found = answer(client.post("/generate", json=prompt))["results"]
    assert [(each[side], each["relation"]) for each in found] == [("kitchen", "AtLocation")] * 4


def test_generate_shares_k_among_relations(client):
    found = answer(client.post("/generate", json={"head": "dog", "k": 8, "min_score": 0}))["results"]
    relations = [each["relation"] for each in found]
    assert 3 < len(relations) <= 8
    assert max(map(relations.count, relations)) <= 3


def test_the_largest_batch_keeps_its_order(client):
    heads = ["ice", "snow", "fire", "tea", "steel"] * (limits.MAX_BATCH // 5)
    found = answer(client.post("/score/batch", json={"triples": [ICE | {"head": head} for head in heads]}))
    assert [each["head"] for each in found["results"]] == heads
    assert answer(client.post("/score/batch", json={"triples": []})) == {"results": []}


def test_many_clients_get_what_one_gets(client, engine):
    nouns = ["lemon", "tiger", "hammer", "river", "candle", "pillow", "violin", "carrot"] * 4
    with ThreadPoolExecutor(16) as threads:
        replies = threads.map(lambda noun: answer(client.get("/properties", params={"noun": noun})), nouns)
    alone = {noun: {each.text for each in engine.properties(noun).properties} for noun in set(nouns)}
    assert [{each["text"] for each in reply["properties"]} for reply in replies] == [*map(alone.get, nouns)]


@pytest.mark.parametrize(
    ("url", "field", "cause"),
    [
        ("/properties", "noun", "required"),
        ("/properties?noun=", "noun", "no word"),
        ("/properties?noun=" + "x" * 201, "noun", "200"),
        ("/properties?noun=" + "the " * 24 + "flower", "noun", "24"),
        ("/properties?noun=ice&limit=many", "limit", "integer"),
        ("/properties?noun=ice&limit=1001", "limit", "1000"),
        ("/properties?noun=ice&min_support=0", "min_support", "1"),
        ("/properties?noun=ice&method=magic", "method", "markov"),
        ("/properties?noun=ice&facet=mood", "facet", "color"),
        ("/properties?noun=ice&relation=HasProprety", "relation", "nearest is HasProperty"),
        ("/properties?noun=ice&relation=Causes", "relation", "Causes"),
        ("/search", "property", "between 1 and 10"),
        ("/search?" + "property=red&" * 11, "property", "10"),
        ("/lookup?pattern=flowers", "pattern", "slot"),
        ("/lookup?pattern=flowers are */XY", "pattern", "JJ"),
        ("/lookup?pattern=my aunt seldom * flowers", "pattern", "truism index build"),
        ("/explain?noun=ice", "property", "required"),
        ("/suggest?prefix=" + "x" * 201, "prefix", "200"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_query_is_named(client, url, field, cause):
    assert_refused(client.get(url), field, cause)


@pytest.mark.parametrize(
    ("path", "body", "field", "cause"),
    [
        ("/score", {"head": "ice", "relation": "IsA"}, "tail", "required"),
        ("/score", ICE | {"head": 5}, "head", "string"),
        ("/score", ICE | {"relation": "used4"}, "relation", "nearest is UsedFor"),
        ("/score", [ICE], "body", "object"),
        ("/score/batch", {"triples": [ICE, ICE | {"relation": "Has"}]}, "triples.1.relation", "nearest"),
        ("/score/batch", {"triples": [ICE, ICE | {"tail": None}]}, "triples.1.tail", "string"),
        ("/score/batch", {"triples": [ICE] * (limits.MAX_BATCH + 1)}, "triples", "10000"),
        ("/generate", {}, "head", "either"),
        ("/generate", ICE, "head", "either"),
        ("/generate", {"head": "ice", "k": 51}, "k", "50"),
        ("/generate", {"head": "ice", "min_score": 2}, "min_score", "1"),
        ("/generate", {"head": "ice", "realtion": "IsA"}, "realtion", "not permitted"),
    ],
)
def test_a_bad_field_is_named(client, path, body, field, cause):
    assert_refused(client.post(path, json=body), field, cause)


@pytest.mark.parametrize("body", [b"", b"{", b"head=ice", b'"\xff"', b'{"head": "\\ud800"}', b"[" * 16_000])
def test_a_body_that_is_not_json_is_named(client, body):
    assert_refused(client.post("/score", content=body), "body", "Invalid JSON")


def test_nesting_has_a_limit(client):
    def nested(depth):
        return b'{"triples": [], "notes": ' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"

    assert answer(client.post("/score/batch", content=nested(200)))
    assert_refused(client.post("/score/batch", content=nested(202)), "body", "recursion limit")


@pytest.mark.parametrize(
    ("path", "ending"),
    [
        ("/score/batch", f"Content-Length: {limits.MAX_BATCH_BYTES + 1}\r\n\r\n"),
        ("/score", "Transfer-Encoding: chunked\r\n\r\n5000\r\n" + " " * 0x5000 + "\r\n"),
    ],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_its_end(client, path, ending):
    with socket.create_connection((client.base_url.host, client.base_url.port), timeout=60) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{ending}".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_other_refusals_have_the_same_shape(client):
    assert_refused(client.post("/score", json=ICE | {"note": "x" * 20_000}), "body", "16,384 bytes", 413)
    assert_refused(client.get("/nowhere"), "path", "Not Found", 404)
    assert_refused(client.get("/score"), "method", "Not Allowed", 405)


def test_health_names_what_is_loaded(client, engine):
    health = answer(client.get("/health"))
    assert (health["status"], health["version"]) == ("ready", engine.version)
    assert (health["model"], health["index"]["nouns"]) == (engine.info().model, engine.info().index.nouns)
    assert health["cache"] == {"backend": "memory", "up": True}


def test_metrics_are_by_route_and_not_by_path(client):
    client.post("/score", json=ICE)
    client.get("/invented")
    text = client.get("/metrics").text
    assert 'truism_request_seconds_count{route="/score",status="200"}' in text
    assert "truism_cache_lookups_total" in text
    assert "invented" not in text


def test_the_reference_needs_no_other_host(client):
    links = re.findall(r'(?:src|href)="([^"]+)"', client.get("/docs").text)
    assert len(links) >= 2
    assert all(re.match("/[^/]", link) and client.get(link).is_success for link in links)


def test_no_origin_is_allowed_by_default(client):
    response = client.get("/relations", headers={"Origin": "https://example.org"})
    assert "access-control-allow-origin" not in response.headers


@pytest.fixture(scope="module")
def openapi(server_url):
    return schemathesis.openapi.from_url(f"{server_url}/openapi.json")


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@settings(derandomize=True, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_generated_requests_get_documented_replies(openapi, mode, data):
    case = data.draw(openapi.as_strategy(generation_mode=mode))
    case.call_and_validate(
        checks=[
            not_a_server_error,
            checks.status_code_conformance,
            checks.content_type_conformance,
            checks.response_schema_conformance,
        ]
    )
