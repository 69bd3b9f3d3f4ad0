"""Pretrained word vectors, and the tokenizer that goes with them."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from truism.neural import storage
from truism.text.lexicon import entries, infinitive, singular

PAD, UNKNOWN = 0, 1  # as padding is zero, `nonzero` and `any` find the words
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_STEP = 0.335  # in standard deviations: the best even spacing of 16 levels for a normal distribution


class WordVectors:
    """Frozen vectors of words and compounds, at four bits a number."""

    def __init__(self, words: list[str], packed: Tensor, scale: Tensor, english: bool) -> None:
        self.words = words
        self.packed = packed
        self.scale = scale
        self.english = english  # if not, a word is found only as it is written
        # People leave hyphens out, as in "tshirt".
        self._rows = {word.replace("-", ""): row for row, word in enumerate(words) if english and "-" in word}
        self._rows |= {word: row for row, word in enumerate(words) if row != PAD}
        self.knows = lru_cache(1 << 13)(self._knows)

    @classmethod
    def quantize(cls, words: list[str], vectors: Tensor, *, english: bool = True) -> Self:
        vectors = torch.cat([torch.zeros(2, vectors.shape[1]), vectors / vectors.std()])
        scale = _STEP * vectors.std(0)
        return cls(["<pad>", "<unknown>", *words], _pack(vectors, scale), scale, english)

    @classmethod
    def empty(cls, width: int) -> Self:
        return cls(
            ["<pad>", "<unknown>"],
            _pack(torch.zeros(2, width), scale := torch.full((width,), _STEP)),
            scale,
            False,
        )

    def extend(self, words: list[str], vectors: Tensor) -> Self:
        packed = torch.cat([self.packed, _pack(vectors, self.scale)])
        return type(self)(self.words + words, packed, self.scale, self.english)

    def cover(self, phrases: Iterable[str]) -> Self:
        """Give each word that has no vector a random one, which tells it from the others."""
        words = {word for phrase in phrases for word in phrase.split()}
        new = sorted(word for word in words if not self.knows(word))
        noise = torch.randn(len(new), len(self.scale), generator=torch.Generator().manual_seed(0))
        return self.extend(new, noise * self.scale / _STEP)

    def to(self, device: str) -> Self:
        return type(self)(self.words, self.packed.to(device), self.scale.to(device), self.english)

    @classmethod
    def load(cls, path: Path) -> Self:
        tensors, facts = storage.load(path)
        return cls(facts["words"], tensors["packed"], tensors["scale"], facts["english"])

    def save(self, path: Path) -> None:
        tensors = {"packed": self.packed, "scale": self.scale}
        storage.save(path, tensors, {"words": self.words, "english": self.english})

    @property
    def version(self) -> str:
        return f"{zlib.crc32(self.packed.numpy().data, zlib.crc32(repr(self.words).encode())):08x}"

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def __getitem__(self, rows: Tensor) -> Tensor:
        packed = self.packed.index_select(0, rows)
        return (torch.cat([packed & 15, packed >> 4], dim=1) - 7.5) * self.scale

    def tokenize(self, phrase: str) -> list[int]:
        """Give the rows of a normalised phrase. A compound is one token; the last pair is tried first."""
        words = phrase.split()
        rows: list[int] = []
        while words:
            compound = self._rows.get(" ".join(words[-2:]))
            rows[:0] = [compound] if compound else self._word_rows(words[-1])
            del words[-2 if compound else -1 :]
        return rows or [UNKNOWN]

    def pad(self, phrases: Sequence[str]) -> Tensor:
        """Tokenize phrases into one matrix, a row each."""
        tokens = [self.tokenize(phrase) for phrase in phrases]
        width = max(map(len, tokens))
        return torch.as_tensor(np.array([rows + [PAD] * (width - len(rows)) for rows in tokens]))

    def _knows(self, phrase: str) -> bool:
        return UNKNOWN not in self.tokenize(phrase)

    def _word_rows(self, word: str) -> list[int]:
        if not self.english or word in self._rows:
            return [self._rows.get(word, UNKNOWN)]
        if word.isdecimal() and len(word) < 3 and int(word) < len(_NUMBERS):
            word = _NUMBERS[int(word)]
        if row := self._rows.get(word) or self._rows.get(singular(word)) or self._rows.get(infinitive(word)):
            return [row]
        spaced = re.sub("'[a-z]{1,2}$", "", word).replace("-", " ")
        if spaced != word:
            return self.tokenize(spaced)
        # A rare word is often two common ones: "pipefish". Gibberish splits too easily into short ones.
        shortest = 3 if word in entries() else 5
        halves = ((word[:cut], singular(word)[cut:]) for cut in range(shortest, len(word) - shortest + 1))
        known = ([self._rows[half] for half in pair] for pair in halves if self._rows.keys() >= set(pair))
        return min(known, key=max, default=[UNKNOWN])


def _pack(vectors: Tensor, scale: Tensor) -> Tensor:
    low, high = (vectors / scale + 8).floor().clamp(0, 15).to(torch.uint8).chunk(2, dim=1)
    return low | high << 4
