"""The caps on a request. Anything past one is refused, never cut short."""

import re
from collections.abc import Sequence

from truism.errors import InputError
from truism.text.phrases import split_words

MAX_PHRASE_CHARACTERS = 200
MAX_PHRASE_WORDS = 24
MAX_BATCH = 10_000
MAX_BODY_BYTES = 16 << 10
MAX_BATCH_BYTES = 4 << 20
MAX_K = 50
MAX_LIMIT = 1000
MAX_SEARCH_PROPERTIES = 10

_SURROGATE = re.compile("[\ud800-\udfff]")


def check_range(field: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise InputError(field, f"must be between {lowest} and {highest}, not {value}")


def check_phrase(field: str, text: str) -> None:
    if not isinstance(text, str):
        raise InputError(field, f"must be text, not {type(text).__name__}")
    if len(text) > MAX_PHRASE_CHARACTERS:
        raise InputError(field, f"has {len(text)} characters; the limit is {MAX_PHRASE_CHARACTERS}")
    if _SURROGATE.search(text):
        raise InputError(field, "is not valid Unicode text")
    words = len(split_words(text))
    if words > MAX_PHRASE_WORDS:
        raise InputError(field, f"has {words} words; the limit is {MAX_PHRASE_WORDS}")
    if not words:
        raise InputError(field, "holds no word")


def check_choice(field: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(field, f"must be one of {', '.join(choices)}")
