"""The web source: what follows an anchored pattern, according to an infini-gram service."""

import re
import threading
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import httpx
from cachetools import LRUCache, cachedmethod

from truism import __version__
from truism.errors import InputError, TruismError
from truism.index.patterns import Shape
from truism.index.prompts import filler, prompt
from truism.index.words import Tag, word_tags

SOURCE = "infini-gram"
# Its corpora hold trillions of tokens. This puts their counts on the local sources' common scale.
SCALE = 1e-4

CONNECTIONS = 4
PAUSE_SECONDS = 60  # after the service has said that we ask too much
_DEFAULT_INDEX = "v4_dolma-v1_7_llama"
_CACHED_REPLIES, _KEPT_PIECES = 4096, 100
_PATTERNS, _WORDS, _PIECES_IN_WORD = 8, 12, 3
_WORD_START = "\u2581"
_FIRST_PIECE, _LATER_PIECE = re.compile(f"{_WORD_START}[a-z]+"), re.compile(r"[\w-]+")


class UnavailableError(TruismError):
    """The service is slow, limiting or down."""


class InfiniGram:
    """Threads may share it. `url` may name the corpus: https://api.infini-gram.io/?index=v4_rpj_llama_s4"""

    def __init__(self, url: str, *, seconds: float = 3) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:
            address = httpx.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError("infini_gram", "must be a URL, such as https://api.infini-gram.io/")
        self._url = address.copy_remove_param("index")
        self._index = address.params.get("index", _DEFAULT_INDEX)
        self._seconds, self._paused_until = seconds, 0.0
        self._client = httpx.Client(timeout=seconds, headers={"User-Agent": f"truism/{__version__}"})
        self._pool = ThreadPoolExecutor(CONNECTIONS)
        self._cache, self._lock = LRUCache[str, Counter[str]](_CACHED_REPLIES), threading.Lock()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._client.close()

    def counts(self, noun: str, shapes: Sequence[Shape]) -> dict[Shape, Counter[str]]:
        """Count the fillers of the first few shapes that can be asked, and of the first such denial."""
        deadline = time.monotonic() + self._seconds
        askable = {shape: text for shape in shapes if (text := prompt(shape, noun))}
        chosen = [shape for shape in askable if not shape.negated][:_PATTERNS]
        chosen += [shape for shape in askable if shape.negated][:1]
        replies = dict(zip(chosen, self._ask((askable[shape] for shape in chosen), deadline), strict=True))

        # A piece may only start a word. See how each goes on where it is most frequent, and use that for all.
        frequent = sum(replies.values(), Counter[str]()).most_common()
        pieces = [piece for piece, _ in frequent if _may_start_filler(piece)][:_WORDS]
        contexts = {piece: askable[max(chosen, key=lambda shape: replies[shape][piece])] for piece in pieces}
        found = {shape: Counter[str]() for shape in chosen}
        for piece, word, share in self._whole_words(contexts, deadline):
            for shape, reply in replies.items():
                if (count := round(reply[piece] * share)) and (text := filler(shape, word)) and text != noun:
                    found[shape][text] += count
        return found

    def _whole_words(self, contexts: dict[str, str], deadline: float) -> list[tuple[str, str, float]]:
        """Give each first piece's words, with their shares of it: "▁hard" is some "hard" and some "hardy"."""
        words: list[tuple[str, str, float]] = []
        stems = [(piece, piece[1:], 1.0) for piece in contexts]
        for _ in range(_PIECES_IN_WORD):
            replies = self._ask((f"{contexts[piece]} {stem}" for piece, stem, _ in stems), deadline)
            longer = []
            for (piece, stem, share), reply in zip(stems, replies, strict=True):
                shares = {later: share * count / reply.total() for later, count in reply.items()}
                words.append(
                    (piece, stem, sum(shares[each] for each in shares if not _LATER_PIECE.match(each)))
                )
                longer += [
                    (piece, stem + each, shares[each])
                    for each in shares
                    if each.isalpha() and shares[each] >= 0.25
                ]
            stems = longer[:_WORDS]
        return words

    def _ask(self, prompts: Iterable[str], deadline: float) -> list[Counter[str]]:
        try:
            return list(self._pool.map(self._next_pieces, prompts, timeout=deadline - time.monotonic()))
        except (TimeoutError, httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise UnavailableError(f"{SOURCE} did not answer ({error!r})") from error

    @cachedmethod(lambda self: self._cache, lock=lambda self: self._lock)
    def _next_pieces(self, text: str) -> Counter[str]:
        if time.monotonic() < self._paused_until:
            raise UnavailableError(f"{SOURCE} is limiting our requests")
        response = self._client.post(
            self._url, json={"index": self._index, "query_type": "ntd", "query": text}
        )
        if response.status_code in (httpx.codes.FORBIDDEN, httpx.codes.TOO_MANY_REQUESTS):
            self._paused_until = time.monotonic() + PAUSE_SECONDS
        # An error may come with status 200, and then has no such field.
        results = response.raise_for_status().json()["result_by_token_id"].values()
        counts = +Counter({str(result["token"]): int(result["cont_cnt"]) for result in results})
        kept = Counter(dict(counts.most_common(_KEPT_PIECES)))
        # The rare pieces stay in the total, as the start of no word in particular.
        return kept + Counter({_WORD_START: counts.total() - kept.total()})


def _may_start_filler(piece: str) -> bool:
    return bool(_FIRST_PIECE.fullmatch(piece)) and not word_tags(piece[1:]) & Tag.FUNCTION
