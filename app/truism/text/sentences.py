"""Cut running text into sentences and tokens."""

import re

_ABBREVIATIONS = ("[A-Za-z]", "Mr|Ms|Dr|St|Mt|Jr|vs|ca|cf|sp", "Mrs|var|spp", "Prof", "approx")
_NO_ABBREVIATION = "".join(rf"(?<!\b(?:{spelling})\.)" for spelling in _ABBREVIATIONS)
# Extractors sometimes lose the space after a full stop, hence the second ending.
_SENTENCE_END = re.compile(rf"""([.!?]{_NO_ABBREVIATION}["'\u201d\u2019)\]]*)(?:\s+|(?=[A-Z][a-z]))""")
_TOKEN = re.compile(r"\w+(?:-\w+)*|'s\b|\S")
_SPELT_OUT = {
    "\u2019": "'",
    "can't": "can not",
    "Can't": "Can not",
    "cannot": "can not",
    "Cannot": "Can not",
    "won't": "will not",
    "Won't": "Will not",
    "n't": " not",
}


def split_sentences(text: str) -> list[str]:
    """
    >>> split_sentences('It was "red." Flowers grow, e.g. on Mt. Fuji.\\nA heading')
    ['It was "red."', 'Flowers grow, e.g. on Mt. Fuji.', 'A heading']
    """
    return [line for line in _SENTENCE_END.sub("\\1\n", text).splitlines() if line and not line.isspace()]


def tokenize(sentence: str) -> list[str]:
    """
    >>> tokenize("A cat's man-made bed isn't cold.")
    ['A', 'cat', "'s", 'man-made', 'bed', 'is', 'not', 'cold', '.']
    """
    for short, long in _SPELT_OUT.items():
        sentence = sentence.replace(short, long)
    return _TOKEN.findall(sentence)
