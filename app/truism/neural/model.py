"""A trained joint model, as serving uses it. It takes normalised phrases."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Self

import numpy as np
import torch
from cachetools import LRUCache
from numpy.typing import NDArray
from torch import Tensor

from truism.neural import storage
from truism.neural.beam import beam_search
from truism.neural.decoder import END, State
from truism.neural.encoder import Encoded
from truism.neural.layers import Packed
from truism.neural.network import Network
from truism.neural.novelty import Seen
from truism.neural.shape import Shape
from truism.neural.vectors import WordVectors
from truism.text.language import Language
from truism.text.relations import Triple

_WEIGHTS_FILE = "model.safetensors"
PLAUSIBLE = 0.5  # the lowest score that is
_CHUNK = 1024  # triples scored at once, which bounds memory
_UNSURE = (0.25, 0.49)  # the range of scores for a triple with an unknown word
_RECENT_KEYS = 20_000  # the same few thousand tails come back for noun after noun


class Prompt(NamedTuple):
    phrase: str
    side: int
    voice: str


class Calibration(NamedTuple):
    slope: float = 1.0
    fit_slope: float = 0.0  # the fit holds up on new facts better than the rest, and earns more trust
    offset: float = 0.0

    def __call__(self, logits: Tensor, fits: Tensor) -> Tensor:
        return self.terms(logits, fits) @ torch.tensor(self)

    @staticmethod
    def terms(logits: Tensor, fits: Tensor) -> Tensor:
        # The root softens a very poor fit, which a true fact has when another relation is likelier still.
        return torch.stack([logits, -fits.abs().sqrt(), torch.ones_like(logits)], dim=1)


class JointModel:
    def __init__(
        self,
        network: Network,
        language: Language,
        voices: list[str],
        voices_by_relation: dict[str, list[str]],
        seen: Seen,
    ) -> None:
        self.network = network.eval().requires_grad_(False)
        self.vectors = network.embedding.vectors
        self.language = language
        self.voices = voices
        self.voices_by_relation = voices_by_relation
        self.seen = seen
        self.calibration = Calibration()
        self._recent_keys = LRUCache[tuple[str, int], NDArray[np.float32]](_RECENT_KEYS)
        self._lock = Lock()

    @classmethod
    def load(cls, folder: Path) -> Self:
        tensors, facts = storage.load(folder / _WEIGHTS_FILE)
        rows, seen = tensors.pop("output_rows"), Seen(tensors.pop("seen").numpy())
        vectors = WordVectors.load(folder / facts["vectors"])
        language = Language(tuple(facts["relations"]), vectors.english)
        network = Network(
            vectors, rows, len(language.relations), len(facts["voices"]), Shape(**facts["shape"])
        )
        network.load_state_dict(storage.expand(tensors), assign=True)
        model = cls(network, language, facts["voices"], facts["voices_by_relation"], seen)
        model.calibration = Calibration(*facts["calibration"])
        return model

    @staticmethod
    def is_in(folder: Path) -> bool:
        return (folder / _WEIGHTS_FILE).exists()

    @staticmethod
    def version(folder: Path) -> str:
        return storage.version(folder / _WEIGHTS_FILE)

    def save(self, folder: Path) -> None:
        """The weights name their vectors and are replaced last, so the folder always holds a whole model."""
        vectors = folder / f"vectors-{self.vectors.version}.safetensors"
        tensors = {"output_rows": self.network.output_rows, "seen": torch.from_numpy(self.seen.hashes)}
        facts = {
            "shape": asdict(self.network.shape),
            "vectors": vectors.name,
            "relations": self.language.relations,
            "voices": self.voices,
            "voices_by_relation": self.voices_by_relation,
            "calibration": self.calibration,
        }
        self.vectors.save(vectors)
        storage.save(folder / _WEIGHTS_FILE, storage.compress(self.network.state_dict()) | tensors, facts)
        for outdated in set(folder.glob(f"vectors-{'[0-9a-f]' * 8}.safetensors")) - {vectors}:
            outdated.unlink()

    def score(self, triples: Sequence[Triple]) -> list[float]:
        """Each triple's probability."""
        scores = self.log_odds(triples).sigmoid()
        known = torch.tensor([self.knows(triple) for triple in triples], dtype=torch.bool)
        rounded: list[float] = scores.where(known, scores.clamp(*_UNSURE)).double().round(decimals=4).tolist()
        return rounded

    def knows(self, triple: Triple) -> bool:
        head, relation, tail = triple
        return self.knows_relation(relation) and self.vectors.knows(head) and self.vectors.knows(tail)

    def knows_relation(self, relation: str) -> bool:
        return bool(self.voices_by_relation.get(self.language.claim(Triple("", relation, ""))[0].relation))

    def log_odds(self, triples: Sequence[Triple]) -> Tensor:
        """A denial gets what its positive claim leaves."""
        claims = [self.language.claim(triple) for triple in triples]
        signs = torch.tensor([-1 if denied else 1 for _, denied in claims])
        return signs * self.calibration(*self.judge([claim for claim, _ in claims]))

    def judge(self, claims: Sequence[Triple]) -> Tensor:
        """A row of logits and one of fits. Each distinct side of a chunk's triples is encoded once."""
        outputs = [torch.empty(2, 0)]
        for start in range(0, len(claims), _CHUNK):
            chunk = claims[start : start + _CHUNK]
            sides = [self.language.side(claim.relation) for claim in chunk]
            rows: dict[tuple[str, int], int] = {}
            pairs = [
                [rows.setdefault(each, len(rows)) for each in ((head, side), (tail, side + 1))]
                for (head, _, tail), side in zip(chunk, sides, strict=True)
            ]
            heads, tails = self._recalled_keys(list(rows))[torch.tensor(pairs).T]
            outputs.append(torch.stack(self.network.complete(heads, torch.tensor(sides), tails)))
        return torch.cat(outputs, dim=1)

    def keys(self, phrases: Sequence[str], sides: Sequence[int]) -> Tensor:
        """What the completion head compares: one vector for each phrase on its side of a relation."""
        encoded, numbers = self._encode(phrases).phrases, torch.tensor(sides)
        return self.network.completion.keys(encoded, self.network.query(encoded, numbers), numbers)

    def suited_sides(self, phrase: str) -> list[float]:
        """How likely each side of each relation is, when something is said of this phrase."""
        shares: list[float] = self.network.suit(self._encode([phrase]).phrases)[0].softmax(0).tolist()
        return shares

    def first_words(self, prompts: Sequence[Prompt]) -> Tensor:
        """For each prompt, the log-probability that the decoder starts with each of `output_words`."""
        return self._step(self._start(prompts), torch.full((len(prompts),), END))[0]

    def propose(self, prompts: Sequence[Prompt], width: int) -> list[dict[str, float]]:
        """For each prompt, the likeliest other phrases with their log-probabilities."""
        found = beam_search(self._step, self._start(prompts), width)
        proposals: list[dict[str, float]] = [{} for _ in prompts]
        for texts, phrases in zip(proposals, found, strict=True):
            for words, log_prob in phrases.items():
                # A compound and its two words spell the same text; the likelier came first.
                texts.setdefault(" ".join(self.output_words[word] for word in words), log_prob)
        return proposals

    @cached_property
    def output_words(self) -> list[str]:
        return [self.vectors.words[row] for row in self.network.output_rows.tolist()]

    @cached_property
    def _output_embeddings(self) -> Tensor:
        words = torch.arange(len(self.output_words))
        return torch.cat([self.network.output_embeddings(chunk) for chunk in torch.split(words, _CHUNK)])

    @cached_property
    def _to_words(self) -> Packed:
        return Packed(self._output_embeddings, self.network.decoder.bias, rough=True)

    def _recalled_keys(self, wanted: list[tuple[str, int]]) -> Tensor:
        with self._lock:
            keys = {each: key for each in wanted if (key := self._recent_keys.get(each)) is not None}
        if missing := [each for each in wanted if each not in keys]:
            fresh = dict(
                zip(missing, map(np.copy, self.keys(*zip(*missing, strict=True)).numpy()), strict=True)
            )
            keys |= fresh
            with self._lock:
                self._recent_keys.update(fresh)
        return torch.from_numpy(np.stack([keys[each] for each in wanted]))

    def _encode(self, phrases: Sequence[str]) -> Encoded:
        return self.network.encode(self.vectors.pad(phrases))

    def _start(self, prompts: Sequence[Prompt]) -> State:
        encoded = self._encode([each.phrase for each in prompts])
        sides = torch.tensor([each.side for each in prompts])
        voices = torch.tensor([self.voices.index(each.voice) for each in prompts])
        return self.network.start(encoded, self.network.query(encoded.phrases, sides), sides, voices)

    def _step(self, state: State, previous: Tensor) -> tuple[Tensor, State]:
        output, state = self.network.decoder.step(state, self._output_embeddings[previous])
        return self._to_words(output).log_softmax(1), state
