"""Compute the lexicon from Google's tagged 1-grams and Wikipedia's text."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from lemminflect import getAllLemmas

from truism.corpus.documents import Document
from truism.text.lexicon import Word

Tags = dict[str, Counter[str]]
Lemmas = dict[str, tuple[str, ...]]

_CLASSES = ("NOUN", "VERB", "ADJ")
_SPELLING = re.compile(r"[a-z]+(?:-[a-z]+)?")
_TOKEN = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)*")
_PAIR_IN_NOUN_PLACE = re.compile(r" (?:an?|the|of|with) ([a-z]+) ([a-z]+)\b(?!-)")
_PLURAL_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man"))
_MIN_USES, _MIN_USES_OF_NAME, _MIN_USES_OF_COMPOUND = 3, 15, 5

# Words whose singular is another thing, or nothing.
_OWN_SINGULAR = frozenset(
    """aerobics athletics bellows billiards binoculars bowels briefs callus checkers chives clothes data
    diabetes dice drapes dumps economics electronics ethics fries glasses goggles goods graffiti grits
    gymnastics jeans knickers leggings mathematics measles media molasses mumps news opera overalls pajamas
    pants people physics pliers police politics pyjamas rabies regalia scissors series shears shorts slacks
    species spectacles stairs sunglasses thanks tights tongs trousers tweezers underpants woods
    zirconia""".split()  # noqa: SIM905
)


def build_lexicon(unigrams: Path, documents: Iterable[Document], nouns: Iterable[str], out: Path) -> None:
    """Write the lexicon. Two-word `nouns` and article titles vouch for compounds such as "hot dog"."""
    tags = _read_tags(unigrams)
    tokens: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    titles = set(nouns)
    for document in documents:
        titles.add(document.title.lower())
        tokens.update(_TOKEN.findall(document.text))
        pairs.update(_PAIR_IN_NOUN_PLACE.findall(document.text))

    rates = _rates(tags, tokens, titles)
    words = {text: _describe(text, tags, tokens, rates) for text in rates}
    words |= _compounds(pairs, titles, words, tokens.total())
    rows = ["\t".join(("text", *Word._fields)), *(_row(text, words[text]) for text in sorted(words))]
    out.write_bytes(gzip.compress("\n".join(rows).encode(), mtime=0))


def _read_tags(path: Path) -> Tags:
    """Count each word's uses by tag. Capitalised uses count under "name"."""
    tags: Tags = defaultdict(Counter)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for line in file:
            token, count = line.split("\t")
            text, _, tag = token.partition("_")
            if tag and _SPELLING.fullmatch(text.lower()):
                tags[text.lower()][tag if text.islower() else "name"] += int(count)
    return tags


def _rates(tags: Tags, tokens: Counter[str], titles: set[str]) -> dict[str, float]:
    """Give each word worth keeping its share of all words, as the mean over both corpora."""
    in_books, in_wikipedia = sum(counts.total() for counts in tags.values()), tokens.total()
    rates: dict[str, float] = defaultdict(float)
    for text, counts in tags.items():
        rates[text] += counts.total() / in_books / 2
    for token, count in tokens.items():
        text = token.lower()
        needed = 1 if text in titles else _MIN_USES if token.islower() else _MIN_USES_OF_NAME
        if _SPELLING.fullmatch(text) and (count >= needed or getAllLemmas(text)):
            rates[text] += count / in_wikipedia / 2
    return dict(rates)


def _describe(text: str, tags: Tags, tokens: Counter[str], rates: dict[str, float]) -> Word:
    lemmas = getAllLemmas(text)
    noun, verb, adjective = _class_shares(text, tags[text], lemmas)
    capitals = tokens[text.capitalize()] + tokens[text.upper()]
    capitalized = (capitals + tags[text]["name"] / (tags[text].total() + 1)) / (capitals + tokens[text] + 1)
    verbs = lemmas.get("VERB", (text,))
    infinitive = text if text in verbs else max(verbs, key=lambda verb: rates.get(verb, 0))
    singular = _singular(text, lemmas, tags, rates) if noun > 0 or verb > 0 else text
    return Word(round(rates[text] * 1e9), noun, verb, adjective, capitalized, singular, infinitive)


def _class_shares(text: str, tags: Counter[str], lemmas: Lemmas) -> list[float]:
    uses = Counter({tag: count for tag, count in tags.items() if tag != "name"})
    # Google's tagger is often wrong on rare words ("furry" is 91% noun), so the dictionary overrules it.
    if lemmas and "VERB" not in lemmas and lemmas.keys() & set(_CLASSES):
        uses = Counter({tag: count for tag, count in uses.items() if tag in lemmas or tag not in _CLASSES})
    if tags["name"] > 9 * uses.total() and "ADJ" not in lemmas:
        return [1, 0, 0]
    if not uses:
        adjectival = re.search(r"(ed|ish|ous|less|like|ful|able|ic|al|ive)$", text)
        uses.update(lemmas.keys() or ["ADJ" if adjectival else "NOUN"])
    return [uses[tag] / uses.total() for tag in _CLASSES]


def _singular(text: str, lemmas: Lemmas, tags: Tags, rates: dict[str, float]) -> str:
    # The dictionary also gives "cola" as a plural of "colon", and lists spellings as forms of each other.
    if text in _OWN_SINGULAR or (text in lemmas.get("NOUN", ()) and not text.endswith(("s", "ia"))):
        return text
    guesses = lemmas.get("NOUN") or [
        text.removesuffix(plural) + ending
        for plural, ending in _PLURAL_ENDINGS
        if text.endswith(plural) and len(text) > 3 and not text.endswith(("ss", "us", "is"))
    ]
    # A much rarer word is no singular of this one: "paris" is not many "pari".
    likely = [guess for guess in guesses if guess != text and rates.get(guess, 0) > rates[text] / 30]
    # The regular plural wins ("bases"), unless that word is seldom a noun ("leaves").
    if (regular := text[:-1]) in likely and tags[regular]["NOUN"] >= tags[regular]["VERB"]:
        return regular
    return max(likely, key=lambda guess: (tags[guess]["NOUN"], rates[guess]), default=text)


def _compounds(
    pairs: Counter[tuple[str, str]], titles: set[str], words: dict[str, Word], total: int
) -> dict[str, Word]:
    """Find two-word nouns: pairs that stand where a noun does, and that are no mere adjective and noun."""
    counts: Counter[tuple[str, str]] = Counter()
    for (first, last), count in pairs.items():
        if first in words and last in words and words[last].noun >= 0.3 and words[last].adjective < 0.3:
            counts[first, words[last].singular] += count
    return {
        f"{first} {last}": Word(round(count / total * 1e9), 1, 0, 0, 0, "", "")
        for (first, last), count in counts.items()
        if f"{first} {last}" in titles or (count >= _MIN_USES_OF_COMPOUND and _modifies(first, words[first]))
    }


def _modifies(text: str, word: Word) -> bool:
    return word.adjective < 0.2 and (word.noun >= 0.5 or text.endswith("ing"))


def _row(text: str, word: Word) -> str:
    shares = (round(100 * share) for share in (word.noun, word.verb, word.adjective, word.capitalized))
    forms = ("" if form == text else form for form in (word.singular, word.infinitive))
    return "\t".join(map(str, (text, word.per_billion, *shares, *forms)))
