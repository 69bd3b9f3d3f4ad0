"""What a word can be, judged by the lexicon alone."""

import re
from enum import IntFlag, auto
from functools import lru_cache

from truism.text.lexicon import look_up


class Tag(IntFlag):
    JJ = auto()
    NN = auto()
    VB = auto()  # the base or -s form; past forms are mostly passives, which say nothing of ability or use
    VBG = auto()
    RB = auto()
    # Readings that need a neighbour's backing.
    MAYBE_JJ = auto()
    MAYBE_NN = auto()
    MAYBE_VB = auto()
    PLURAL = auto()
    NAME = auto()
    # Closed classes, which patterns always spell out.
    FUNCTION = auto()
    DETERMINER = auto()
    PREPOSITION = auto()
    AUXILIARY = auto()
    MODAL = auto()
    NEGATOR = auto()
    # Roles in a sentence, which tagging.py works out.
    HEAD = auto()  # a noun that modifies no other
    SUBJECT = auto()  # a head that a following verb can be about
    PREDICATE = auto()  # an adjective that modifies no noun
    DENIED = auto()  # just after a negator


_CLOSED_CLASSES = {
    Tag.DETERMINER: """a an the this these those its their his her our your my 's some any each every another
        other many several few most all both no same own certain various""",
    Tag.PREPOSITION: """of in on at by for from with without into onto within inside outside near over under
        between among through throughout across along around about against during behind above below upon
        via per towards toward""",
    Tag.AUXILIARY: "is are was were has have had do does did",
    Tag.MODAL: "can could may might will would must should shall",
    Tag.NEGATOR: "not no never nor neither without rarely seldom hardly non",
    Tag.FUNCTION: """to be been being having and or but as than like such that which who whose whom what where
        when while if because so though although since until after before whether how why it they he she we
        you i them him us me itself themselves there here one ones two three four five six seven eight nine
        ten first second third last next former latter more less least much very too quite rather somewhat
        also often always sometimes still just only even then now well thus however either up down out off
        including due etc others something anything nothing""",
}
_CLOSED: dict[str, Tag] = {}
for _tag, _words in _CLOSED_CLASSES.items():
    for _word in _words.split():
        _CLOSED[_word] = _CLOSED.get(_word, Tag.FUNCTION) | _tag

_SPELLING = re.compile(r"[a-z]{2,30}(?:-[a-z]{1,30})*")


@lru_cache(maxsize=1 << 18)
def word_tags(text: str) -> int:
    """Give the `Tag` bits of a lower-case token.

    >>> [Tag(word_tags(text)).name for text in ("fragrant", "petals", "quickly")]
    ['JJ|MAYBE_JJ', 'NN|MAYBE_NN|PLURAL', 'RB']
    """
    if text in _CLOSED or not text[:1].isalnum():
        return int(_CLOSED.get(text, Tag.FUNCTION))
    if not _SPELLING.fullmatch(text):
        return 0
    if (word := look_up(text)) is None:
        return 0 if "-" in text else int(Tag.NN)
    inflected = word.infinitive != text
    present = not inflected or text.endswith("s")
    readings = {
        Tag.JJ: word.adjective >= 0.4,
        Tag.MAYBE_JJ: word.adjective >= 0.2,
        Tag.NN: word.noun >= 0.5,
        Tag.MAYBE_NN: word.noun >= 0.15,
        Tag.VB: present and word.verb >= 0.4,
        Tag.MAYBE_VB: not inflected and word.verb >= 0.05,
        Tag.VBG: inflected and text.endswith("ing") and word.verb >= 0.3,
        Tag.RB: text.endswith("ly") and word.noun + word.verb + word.adjective < 0.4,
        Tag.PLURAL: word.singular != text,
    }
    return sum(int(tag) for tag, holds in readings.items() if holds)
