"""Examples as tensors, and each epoch's draw of them."""

from collections import Counter
from typing import NamedTuple

import torch
from torch import Tensor

from truism.neural.decoder import END, LONGEST_OUTPUT
from truism.neural.model import JointModel
from truism.neural.training.examples import Dataset
from truism.neural.vectors import PAD, UNKNOWN, WordVectors

IGNORED = -1
_FEWEST_WORDS = 5000  # the decoder goes without words that it saw once only if it has this many others


class Batch(NamedTuple):
    heads: Tensor  # phrase numbers
    sides: Tensor  # the head's side of the relation
    tails: Tensor
    true: Tensor
    weights: Tensor
    voices: Tensor
    emphasis: Tensor


class Table:
    """All examples, with each distinct phrase tokenized once. A base model's words and voices come first."""

    def __init__(self, dataset: Dataset, vectors: WordVectors, base: JointModel | None) -> None:
        examples, self.language = dataset.examples, dataset.language
        self.phrases = sorted(
            {phrase for each in examples for phrase in (each.triple.head, each.triple.tail)}
        )
        voices = sorted({each.voice for each in examples if each.voice})
        self.voices = list(dict.fromkeys(base.voices + voices if base else voices))
        self.rows = vectors.pad(self.phrases)
        number = {phrase: place for place, phrase in enumerate(self.phrases)}
        columns = [
            (number[head], self.language.side(relation), number[tail], true, float(weight))
            + ((self.voices.index(voice), float(emphasis)) if voice else (0, 0.0))
            for (head, relation, tail), true, _, weight, voice, emphasis in examples
        ]
        self.all = Batch(*map(torch.tensor, zip(*columns, strict=True)))
        self.shares = torch.tensor([each.share for each in examples])
        self._true_keys: Tensor = torch.unique(self._keys(*self.all[:3])[self.all.true])

        spoken = self.all.emphasis > 0
        self.output_rows, self.output_counts = _vocabulary(
            self.rows[torch.cat([self.all.heads[spoken], self.all.tails[spoken]])],
            base.network.output_rows.tolist() if base else [PAD],
        )
        self.targets = _targets(self.rows, self.output_rows, len(vectors.words))

    def draw(self, size: int) -> list[Batch]:
        repeats = (self.shares + torch.rand(len(self.shares))).long()
        drawn = torch.arange(len(repeats)).repeat_interleave(repeats)
        chunks = drawn[torch.randperm(len(drawn))].tensor_split(max(1, int(self.shares.sum()) // size))
        return [Batch(*(column[chunk] for column in self.all)) for chunk in chunks]

    def holds(self, heads: Tensor, sides: Tensor, tails: Tensor) -> Tensor:
        """Which of these triples are known to be true."""
        keys = self._keys(heads, sides, tails)
        places = torch.searchsorted(self._true_keys, keys).clamp(max=len(self._true_keys) - 1)
        return self._true_keys[places] == keys

    def voices_by_relation(self) -> dict[str, list[str]]:
        """The voices that have said enough under each relation to be imitated."""
        spoken = self.all.emphasis > 0
        said = Counter(zip(self.all.sides[spoken].tolist(), self.all.voices[spoken].tolist(), strict=True))
        counts = {
            name: [said[self.language.side(name), voice] for voice in range(len(self.voices))]
            for name in self.language.relations
        }
        return {
            name: [voice for voice, count in zip(self.voices, row, strict=True) if count > max(row) / 20]
            for name, row in counts.items()
        }

    def _keys(self, heads: Tensor, sides: Tensor, tails: Tensor) -> Tensor:
        return (sides * len(self.phrases) + heads) * len(self.phrases) + tails


def _vocabulary(spoken_rows: Tensor, first: list[int]) -> tuple[Tensor, Tensor]:
    """The decoder's words, commonest first after those that it has already, and their counts."""
    counts = Counter(spoken_rows[spoken_rows > UNKNOWN].tolist())
    common = counts.most_common(max(_FEWEST_WORDS, sum(count >= 2 for count in counts.values())))
    rows = list(dict.fromkeys([*first, *(row for row, _ in common)]))
    counts[PAD] = common[0][1]  # its row stands for the end mark
    return torch.tensor(rows), torch.tensor([max(counts[row], 1) for row in rows])


def _targets(rows: Tensor, output_rows: Tensor, size: int) -> Tensor:
    """Each phrase in the decoder's words, then END. One that it cannot write is all IGNORED."""
    words = torch.full((size,), IGNORED)
    words[output_rows] = torch.arange(len(output_rows))
    lengths = (rows != PAD).sum(1, keepdim=True)
    targets = torch.nn.functional.pad(words[rows], (0, LONGEST_OUTPUT), value=END)[:, : LONGEST_OUTPUT + 1]
    writable = (targets != IGNORED).all(1, keepdim=True) & (lengths <= LONGEST_OUTPUT)
    return targets.masked_fill(~writable | (torch.arange(LONGEST_OUTPUT + 1) > lengths), IGNORED)
