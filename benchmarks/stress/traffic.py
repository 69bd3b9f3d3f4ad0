"""Seeded text to index, and seeded requests about it."""

from random import Random

from truism.text.lexicon import Word, entries, look_up
from truism.text.relations import RELATIONS

from .client import Request, get, post


def _commonest(word_class: str, count: int) -> list[str]:
    words: dict[str, Word] = {text: look_up(text) for text in entries() if text.isalpha() and len(text) > 2}
    fitting = (
        text
        for text, word in words.items()
        if getattr(word, word_class) > 0.8 and word.capitalized < 0.3 and word.singular == text
    )
    return sorted(fitting, key=lambda text: -words[text].per_billion)[:count]


NOUNS, ADJECTIVES = _commonest("noun", 5000), _commonest("adjective", 1000)
INDEXED_NOUNS, INDEXED_ADJECTIVES = NOUNS[:200], ADJECTIVES[:40]
_RELATIONS = list(RELATIONS)
_SENTENCES = ["The {n} is {a}.", "The {n} is very {a}.", "She saw the {a} {n}.", "It was as {a} as {n}."]
_PATTERNS = ["{n} is */JJ", "{n} is very *", "as * as {n}", "the {a} */NN", "{n} _ _ *"]
_FAVOURITES = 300


def corpus(chance: Random) -> str:
    return "\n".join(
        chance.choice(_SENTENCES).format(n=chance.choice(INDEXED_NOUNS), a=chance.choice(INDEXED_ADJECTIVES))
        for _ in range(10_000)
    )


def mixed(chance: Random) -> Request:
    """Half repeat one of a few favourites, which all clients share. One in ten is bad."""
    if chance.random() < 0.5:
        chance = Random(chance.randrange(_FAVOURITES))
    return chance.choices(list(_SHARES), list(_SHARES.values()))[0](chance)


def properties(chance: Random) -> Request:
    return get(
        "/properties",
        noun=chance.choice(["{}", "A {}", "{}s"]).format(_noun(chance)),
        relation=chance.choice(["HasProperty", "HasProperty", "CapableOf"]),
        method=chance.choice(["fused", "fused", "markov", "pmi"]),
        limit=chance.randint(1, 60),
    )


def score(chance: Random) -> Request:
    return post("/score", **triple(chance))


def batch(chance: Random, size: int = 0) -> Request:
    return post("/score/batch", triples=[triple(chance) for _ in range(size or chance.randint(1, 120))])


def generate(chance: Random) -> Request:
    given = {chance.choice(["head", "tail"]): _phrase(chance)}
    relation = chance.choice(_RELATIONS) if chance.random() < 0.8 else None
    return post("/generate", **given, relation=relation, k=chance.randint(1, 20))


def slow(chance: Random) -> Request:
    return post("/generate", head=" ".join(chance.sample(NOUNS, 2)), relation="UsedFor", k=50)


def search(chance: Random) -> Request:
    kind = {"is_a": _noun(chance)} if chance.random() < 0.2 else {}
    return get("/search", property=chance.sample(ADJECTIVES, chance.randint(1, 2)), **kind)


def lookup(chance: Random) -> Request:
    pattern = chance.choice(_PATTERNS).format(n=_noun(chance), a=chance.choice(INDEXED_ADJECTIVES))
    return get("/lookup", pattern=pattern, limit=chance.randint(1, 60))


def explain(chance: Random) -> Request:
    return get("/explain", noun=_noun(chance), property=chance.choice(INDEXED_ADJECTIVES))


def suggest(chance: Random) -> Request:
    return get("/suggest", prefix=_noun(chance)[: chance.randint(1, 4)])


def health(chance: Random) -> Request:
    return get("/health")


def fixed(chance: Random) -> Request:
    return get(chance.choice(["/", "/relations", "/metrics", "/openapi.json"]))


def bad(chance: Random) -> Request:
    noun = _noun(chance)
    return chance.choice(
        [
            get(f"/{noun}/{noun}", 404),
            get("/score", 405),
            get("/properties", 422),
            get("/properties", 422, noun=noun * 100),
            get("/properties", 422, noun=noun, method=noun),
            get("/lookup", 422, pattern=noun),
            post("/score", 422, head=noun, relation=f"{noun}?x", tail=noun),
            post("/score/batch", 422, triples=[triple(chance), {"head": noun}]),
            post("/generate", 422, head=noun, tail=noun),
            Request("/score", chance.randbytes(50), 422),
            Request("/score", b" " * 20_000, 413),
        ]
    )


def triple(chance: Random) -> dict[str, str]:
    return {"head": _phrase(chance), "relation": chance.choice(_RELATIONS), "tail": _phrase(chance)}


def _phrase(chance: Random) -> str:
    return " ".join([*chance.sample(ADJECTIVES, chance.randint(0, 2)), _noun(chance)])


def _noun(chance: Random) -> str:
    """Some are made up, so that the supply of new words never ends."""
    if chance.random() < 0.05:
        return "".join(chance.choices("bdgkqxzaeiou", k=9))
    return chance.choice(chance.choice([INDEXED_NOUNS, NOUNS]))


_SHARES = {
    properties: 25,
    score: 20,
    batch: 5,
    generate: 10,
    search: 6,
    lookup: 6,
    explain: 6,
    suggest: 6,
    health: 3,
    fixed: 3,
    bad: 10,
}
