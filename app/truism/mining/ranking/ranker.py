"""The small network that says how likely a person is to name a candidate."""

from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from truism.mining.ranking.features import Features
from truism.neural import storage
from truism.neural.layers import Gelu
from truism.shipped import MODELS

RANKER_FILE = MODELS / "ranker.safetensors"
_HIDDEN = 32


class Ranker(nn.Module):
    def __init__(self, groups: list[str], width: int, words: list[str]) -> None:
        super().__init__()
        self.groups, self.words = groups, words
        self._slots = {word: slot for slot, word in enumerate(words, 1)}
        # How readily people reach for each word, whatever the noun. The first is for any other word.
        self.readiness = nn.Parameter(torch.zeros(len(words) + 1))
        self.mean = nn.Buffer(torch.zeros(width))
        self.spread = nn.Buffer(torch.ones(width))
        self.direct = nn.Linear(width, 1)
        self.hidden = nn.Sequential(nn.Linear(width, _HIDDEN), Gelu(), nn.Linear(_HIDDEN, 1))

    @classmethod
    def load(cls, path: Path) -> Self:
        tensors, facts = storage.load(path)
        ranker = cls(facts["groups"], len(tensors["mean"]), facts["words"])
        ranker.load_state_dict(tensors)
        return ranker.eval().requires_grad_(False)

    def save(self, path: Path) -> None:
        storage.save(path, self.state_dict(), {"groups": self.groups, "words": self.words})

    def forward(self, inputs: Tensor, slots: Tensor) -> Tensor:
        # The bound keeps a much larger corpus from driving the network where it was never trained.
        standard = ((inputs - self.mean) / self.spread).clamp(-6, 6)
        logits: Tensor = (self.direct(standard) + self.hidden(standard))[:, 0]
        return logits + self.readiness[slots]

    def slots(self, texts: list[str]) -> Tensor:
        return torch.tensor([self._slots.get(text, 0) for text in texts])

    def weights(self, texts: list[str], features: Features) -> list[float]:
        weights: list[float] = self(join(features, self.groups), self.slots(texts)).sigmoid().tolist()
        return weights


def join(features: Features, groups: list[str]) -> Tensor:
    return torch.from_numpy(np.hstack([features[group] for group in groups], dtype=np.float32))
