"""The cache and the queues, on real servers whose engine the tests can hold up."""

import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest
from redis import Redis

from truism import DataError

ICE = {"head": "ice", "relation": "HasProperty", "tail": "cold"}


class Watched:
    """An engine that counts its calls, and in which the methods named in `held` wait for `release`."""

    def __init__(self, engine, *held):
        self.calls, self.release = Counter(), Event()
        self._engine, self._held = engine, held

    def __getattr__(self, name):
        def call(*arguments, **options):
            self.calls[name] += 1
            assert name not in self._held or self.release.wait(60)
            return member(*arguments, **options)

        return call if callable(member := getattr(self._engine, name)) else member


def score(client, head="ice"):
    return client.post("/score", json=ICE | {"head": head})


def outcome(response):
    return response.raise_for_status().headers["X-Cache"]


def redis_is_up(client):
    return client.get("/health").raise_for_status().json()["cache"]["up"]


@pytest.fixture
def redis(redis_url, monkeypatch):
    """An empty Redis, which a busy machine cannot make seem hung."""
    monkeypatch.setattr("truism.web.stores._REDIS_PATIENCE_SECONDS", 60)
    with Redis.from_url(redis_url) as connection:
        connection.flushall()
        yield connection


@pytest.fixture(params=["memory", "redis"])
def backend(request):
    """The settings that choose each cache."""
    if request.param == "memory":
        return {}
    request.getfixturevalue("redis")
    return {"redis_url": request.getfixturevalue("redis_url"), "cache_megabytes": 0}


def test_keys_hold_the_normalised_request_and_the_version(serve_here, engine, backend):
    watched = Watched(engine)
    with serve_here(watched, **backend) as client:
        first = client.get("/properties?noun=Flowers")
        second = client.get("/properties?limit=30&relation=has_property&noun=a flower")
        assert [outcome(first), outcome(second), watched.calls["properties"]] == ["miss", "hit", 1]
        assert second.json() == first.json() | {"query": "a flower"}
        for other in ("limit=2", "method=pmi", "min_support=3", "relation=IsA", "facet=color"):
            assert outcome(client.get(f"/properties?noun=flower&{other}")) == "miss"
        assert [outcome(score(client, head)) for head in ("ice", " ICE ", "snow")] == ["miss", "hit", "miss"]
        watched.version = "retrained"
        assert outcome(score(client)) == "miss"


def test_entries_expire(serve_here, backend, eventually):
    with serve_here(**backend, cache_seconds=1) as client:
        eventually(lambda: outcome(score(client)) == "hit")
        eventually(lambda: outcome(score(client)) == "miss")


def test_identical_misses_are_computed_once(serve_here, engine, backend, eventually):
    watched = Watched(engine, "score")
    with serve_here(watched, **backend) as client, ThreadPoolExecutor(8) as threads:
        replies = threads.map(score, [client] * 8)
        eventually(lambda: watched.calls["score"] and client.get("/relations").is_success)
        watched.release.set()
        outcomes = Counter(map(outcome, replies))
    assert watched.calls["score"] == outcomes["miss"] == 1
    assert outcomes["shared"]


def test_the_memory_cache_is_bounded(serve_here, engine):
    watched = Watched(engine)
    watched.score = lambda head, **_: head * 100_000
    with serve_here(watched, cache_megabytes=1) as client:
        heads = ["ice", "ice", "tea", "fog", "mud", "ice", "far too large", "far too large"]
        assert [outcome(score(client, head)) for head in heads] == ["miss", "hit", *["miss"] * 6]


def test_a_reply_that_lacks_a_source_is_not_kept(serve_here, engine):
    watched = Watched(engine)
    watched.properties = lambda **question: replace(
        engine.properties(**question), unavailable=["infini-gram"]
    )
    with serve_here(watched) as client:
        assert [outcome(client.get("/properties?noun=ice")) for _ in range(2)] == ["miss", "miss"]


def test_two_replicas_share_one_redis(serve_here, redis, redis_url):
    with serve_here(redis_url=redis_url) as one, serve_here(redis_url=redis_url) as other:
        first, second = score(one), score(other)
    assert [outcome(first), outcome(second), second.content] == ["miss", "hit", first.content]
    [key] = redis.keys()
    assert key.startswith(b"truism:")
    assert 0 < redis.ttl(key) <= 86_400


def test_garbage_in_redis_is_a_miss_and_is_replaced(serve_here, redis, redis_url):
    with serve_here(redis_url=redis_url) as client:
        right = score(client).content
        [key] = redis.keys()
        score(client, "fire")
        [other] = set(redis.keys()) - {key}
        for damage in (
            lambda: redis.set(key, b""),
            lambda: redis.set(key, b'{"score": 0}'),
            lambda: redis.set(key, redis.get(key)[:-1]),
            lambda: redis.set(key, redis.get(other)),
            lambda: redis.delete(key) and redis.lpush(key, "a list"),
        ):
            damage()
            replies = [score(client), score(client)]
            assert [(outcome(each), each.content) for each in replies] == [("miss", right), ("hit", right)]


def test_requests_outlive_redis_and_caching_comes_back(serve_here, start_redis, eventually):
    with start_redis() as (url, _):
        pass
    with serve_here(redis_url=url) as client, Redis.from_url(url) as redis:
        for head in ("ice", "snow"):  # down from the start, and then stopped in mid-run
            assert [outcome(score(client, head)) for _ in range(2)] == ["miss", "hit"]
            assert not redis_is_up(client)
            with start_redis(url):
                eventually(lambda: redis_is_up(client) and score(client, "fire") and redis.dbsize())


def test_a_hung_redis_is_left_alone_until_it_answers(serve_here, start_redis, eventually):
    with start_redis() as (url, process), serve_here(redis_url=url) as client, Redis.from_url(url) as redis:
        process.send_signal(signal.SIGSTOP)
        try:
            assert [outcome(score(client)) for _ in range(20)] == ["miss", *["hit"] * 19]
            assert not redis_is_up(client)
        finally:
            process.send_signal(signal.SIGCONT)
        eventually(lambda: redis_is_up(client) and score(client, "fire") and redis.dbsize())
        assert redis.info("commandstats")["cmdstat_mget"]["calls"] < 10
        assert score(client, "snow").json()["head"] == "snow"


def test_a_full_redis_fails_no_request(serve_here, start_redis):
    with start_redis() as (url, _), serve_here(redis_url=url) as client, Redis.from_url(url) as redis:
        redis.config_set("maxmemory", 1)
        assert [score(client, head).json()["head"] for head in ("ice", "snow")] == ["ice", "snow"]


def assert_busy(response):
    assert (response.status_code, response.headers["Retry-After"]) == (503, "1")


def test_a_full_queue_refuses_at_once(serve_here, engine, eventually):
    watched = Watched(engine, "score")
    with serve_here(watched, threads=1, queue_length=2) as client, ThreadPoolExecutor(4) as threads:
        client.get("/properties?noun=ice")
        replies = [threads.submit(score, client, head) for head in ("ice", "snow", "tea", "fog")]
        [refused] = eventually(lambda: [each.result() for each in replies if each.done()])
        assert_busy(refused)
        assert refused.json()["error"]["field"] == "server"
        assert outcome(client.get("/properties?noun=ice")) == "hit"
        assert client.get("/health").is_success
        watched.release.set()
        assert sorted(each.result().status_code for each in replies) == [200, 200, 200, 503]
        assert client.send(refused.request).is_success


def test_large_batches_hold_up_nothing_else(serve_here, engine, eventually):
    watched, batch = Watched(engine, "score_batch"), {"triples": [ICE] * 101}
    with serve_here(watched, threads=1, batch_queue_length=0) as client, ThreadPoolExecutor(1) as threads:
        running = threads.submit(client.post, "/score/batch", json=batch)
        eventually(lambda: watched.calls["score_batch"])
        assert_busy(client.post("/score/batch", json=batch))
        assert score(client).is_success
        assert client.get("/health").is_success
        watched.release.set()
        assert running.result().is_success


def test_early_requests_queue_while_health_says_starting(serve_here, engine, eventually):
    watched = Watched(engine, "load")
    with (
        serve_here(watched, wait=False, threads=1, queue_length=0) as client,
        ThreadPoolExecutor(2) as threads,
    ):
        assert_busy(health := client.get("/health"))
        assert health.json()["status"] == "starting"
        replies = [threads.submit(score, client, head) for head in ("ice", "snow")]
        assert_busy(*eventually(lambda: [each.result() for each in replies if each.done()]))
        watched.release.set()
        assert sorted(each.result().status_code for each in replies) == [200, 503]


@pytest.mark.parametrize(
    ("error", "cause"), [(DataError("The index is damaged"), "damaged"), (KeyError("secret"), "log")]
)
def test_a_fault_is_json_and_is_not_cached(serve_here, engine, error, cause):
    def fail(**_):
        raise error

    watched = Watched(engine)
    watched.score = fail
    with serve_here(watched) as client:
        response = score(client)
        assert response.status_code == 500
        assert cause in response.json()["error"]["cause"]
        assert "secret" not in response.text
        del watched.score
        assert outcome(score(client)) == "miss"


def test_named_origins_are_allowed(serve_here):
    with serve_here(cors_origins="https://a.example, https://b.example") as client:
        asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
        replies = [
            client.options("/score", headers=asked | {"Origin": f"https://{x}.example"}) for x in "abc"
        ]
    assert [each.is_success for each in replies] == [True, True, False]


def test_the_reference_follows_a_proxy_s_prefix(serve_here):
    with serve_here(root_path="/truism") as client:
        assert "/truism/openapi.json" in client.get("/docs").text
        assert client.get("/static/index.html").is_success
        assert score(client).is_success
