"""Mend a word that the lexicon lacks, where one reading is near."""

from string import ascii_lowercase

from truism.text.lexicon import entries, look_up

# Nearly any shorter string is one slip away from some word, gibberish included.
_SHORTEST, _LONGEST = 7, 24
_MIN_PER_BILLION = 200


def respell(text: str) -> list[str]:
    """Give the words that were meant: the word itself, a near spelling, or two words run together.

    >>> respell("giraffe"), respell("elephent"), respell("coffeetable"), respell("xqzzvbnm")
    (['giraffe'], ['elephant'], ['coffee', 'table'], ['xqzzvbnm'])
    """
    if text in entries() or not (text.isalpha() and _SHORTEST <= len(text) <= _LONGEST):
        return [text]
    cuts = [(text[:place], text[place:]) for place in range(len(text) + 1)]
    near = [[slip] for slip in _slips(cuts)]
    joined = [[left, right] for left, right in cuts[4:-4]]
    for readings, needed in ((near, _MIN_PER_BILLION), (joined, 10 * _MIN_PER_BILLION)):
        if _commonness(best := max(readings, key=_commonness, default=[text])) >= needed:
            return best
    return [text]


def _slips(cuts: list[tuple[str, str]]) -> list[str]:
    """Every spelling one deleted, swapped, changed or added letter away. The first letter is trusted."""
    return [
        left + ending
        for left, right in cuts[1:]
        for ending in (
            right[1:],
            right[1:2] + right[:1] + right[2:],
            *(letter + rest for letter in ascii_lowercase for rest in (right[1:], right)),
        )
        if left + ending in entries()
    ]


def _commonness(words: list[str]) -> int:
    """How common the rarest of the words is. Names count as unknown."""
    found = [look_up(word) for word in words]
    return min(word.per_billion if word and word.capitalized < 0.9 else 0 for word in found)
