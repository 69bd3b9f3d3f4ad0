"""Keep a list of answers free of repeats, contradictions and echoes of the question."""

from truism.text.adjectives import facet, opposites, synonyms
from truism.text.lexicon import infinitive, singular

# Words that add nothing to an answer: "have fun" is "fun", and "very cold" is "cold".
_FILLERS = frozenset(
    """be very really quite often usually always sometimes normally generally have get your you my his her
    their its it them some something someone thing stuff one of to in on at for with""".split()  # noqa: SIM905
)
_DANGLING = frozenset(
    {"and", "or", "of", "to", "for", "with", "from", "at", "by", "than", "that", "your", "very"}
)
_ENDINGS = ("y", "ful", "al", "ic", "ish", "like", "ous", "ing", "ical", "ive", "ious", "ial", "ed")
_NOUN_ENDINGS = ("ness", "ity", "ion", "dom", "ism", "ment")


def gist(phrase: str) -> frozenset[str]:
    """
    >>> gist("having fun") == gist("fun"), gist("cut thing") == gist("cut"), gist("cut wood") == gist("cut")
    (True, True, False)
    """
    stems = (singular(infinitive(word)) if facet(word) == "other" else word for word in phrase.split())
    return frozenset(stems) - _FILLERS


def dangles(phrase: str) -> bool:
    return phrase.rpartition(" ")[2] in _DANGLING


def restates(answer: str, noun: str) -> bool:
    """Whether an answer only says the noun again.

    >>> [restates(*pair) for pair in (("hopeful", "hope"), ("make kettle", "kettle"), ("sad", "sadness"))]
    [True, True, True]
    >>> [restates(*pair) for pair in (("mysterious", "mystery"), ("planned", "plan"), ("free", "freedom"))]
    [True, True, True]
    >>> restates("sandy", "beach"), restates("blue", "blueberry")
    (False, False)
    """
    return (
        f" {noun} " in f" {answer} "
        or _derives(answer, noun, _ENDINGS)
        or _derives(noun, answer, _NOUN_ENDINGS)
    )


def _derives(word: str, base: str, endings: tuple[str, ...]) -> bool:
    return word.endswith(endings) and any(
        word == stem + ending for stem in (base, base[:-1], base + base[-1]) for ending in endings
    )


class Answers:
    """Admits a phrase unless it says what the question or an earlier answer did, or the opposite of one."""

    def __init__(self, *asked: str) -> None:
        self._said = {frozenset[str](), *map(gist, asked)}
        self._denied: set[frozenset[str]] = set()

    def admit(self, phrase: str, *, may_contradict: bool = False) -> bool:
        meaning = gist(phrase)
        if meaning in self._said or (meaning in self._denied and not may_contradict):
            return False
        for word in meaning:
            self._said.update(meaning - {word} | {other} for other in synonyms(word))
            self._denied.update(meaning - {word} | {other} for other in opposites(word))
        return True
