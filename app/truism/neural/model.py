"""A trained joint model, as serving uses it. It takes normalised phrases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, Self

import numpy as np
import torch
from more_itertools import chunked
from numpy.typing import NDArray
from torch import Tensor

from truism.neural import storage
from truism.neural.beam import beam_search
from truism.neural.calibration import Calibration, calibrated
from truism.neural.decoder import END, State
from truism.neural.encoder import Encoded
from truism.neural.layers import Map, freeze
from truism.neural.network import Network
from truism.neural.novelty import Seen
from truism.neural.shape import Shape
from truism.neural.vectors import WordVectors
from truism.text.language import Language
from truism.text.relations import Triple

_WEIGHTS_FILE = "model.safetensors"
PLAUSIBLE = 0.5  # the lowest score that is
_CHUNK = 128  # triples scored at once, which keeps the work in the processor's cache
UNSURE = (0.25, 0.49)  # the range of scores for a triple with an unknown word

Keys = Mapping[tuple[str, int], NDArray[np.float32]]  # by phrase and side
_NO_KEYS: Keys = MappingProxyType({})


class Prompt(NamedTuple):
    phrase: str
    side: int
    voice: str
    width: int  # how many phrases to propose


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

    @classmethod
    def load(cls, folder: Path) -> Self:
        tensors, facts = storage.load(folder / _WEIGHTS_FILE)
        rows, seen = tensors.pop("output_rows"), Seen(tensors.pop("seen").numpy())
        vectors = WordVectors.load(folder / facts["vectors"])
        language = Language(tuple(facts["relations"]), vectors.english)
        shape = Shape(**{"sense": 0} | facts["shape"])  # format 1 has no sense head
        network = Network(vectors, rows, len(language.relations), len(facts["voices"]), shape)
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

    def score(self, triples: Sequence[Triple], ready: Keys = _NO_KEYS) -> list[float]:
        """Each triple's probability. Keys that are `ready` only save time."""
        scores = self.log_odds(triples, ready).sigmoid()
        known = torch.tensor([self.knows(triple) for triple in triples], dtype=torch.bool)
        rounded: list[float] = scores.where(known, scores.clamp(*UNSURE)).round(decimals=4).tolist()
        return rounded

    def knows(self, triple: Triple) -> bool:
        head, relation, tail = triple
        return self.knows_relation(relation) and self.vectors.knows(head) and self.vectors.knows(tail)

    def knows_relation(self, relation: str) -> bool:
        return bool(self.voices_by_relation.get(self.language.claim(Triple("", relation, ""))[0].relation))

    def log_odds(self, triples: Sequence[Triple], ready: Keys = _NO_KEYS) -> Tensor:
        """A denial gets what its positive claim leaves."""
        claims = [self.language.claim(triple) for triple in triples]
        signs = torch.tensor([-1 if denied else 1 for _, denied in claims])
        return signs * calibrated(self.judge([claim for claim, _ in claims], ready), self.calibration)

    @torch.inference_mode()
    def judge(self, claims: Sequence[Triple], ready: Keys = _NO_KEYS) -> Tensor:
        """Rows of logits, fits and senses. Each distinct side of a chunk's triples is encoded once."""
        outputs = []
        for chunk in chunked(claims, _CHUNK):
            sides = [self.language.side(claim.relation) for claim in chunk]
            heads = [(claim.head, side) for claim, side in zip(chunk, sides, strict=True)]
            tails = [(claim.tail, side + 1) for claim, side in zip(chunk, sides, strict=True)]
            fresh = self.keys(each for each in heads + tails if each not in ready)
            keys = np.array([fresh[each] if each in fresh else ready[each] for each in heads + tails])
            head_keys, tail_keys = torch.from_numpy(keys).chunk(2)
            outputs.append(self.network.judge(head_keys, torch.tensor(sides), tail_keys))
        return torch.cat(outputs, dim=1) if outputs else torch.empty(3, 0)

    def keys(self, wanted: Iterable[tuple[str, int]]) -> Keys:
        """The `key_rows` of each distinct phrase and side, by name."""
        keys: dict[tuple[str, int], NDArray[np.float32]] = {}
        for chunk in chunked(dict.fromkeys(wanted), 2 * _CHUNK):
            keys.update(zip(chunk, self.key_rows(*zip(*chunk, strict=True)).numpy(), strict=True))
        return keys

    @torch.inference_mode()
    def key_rows(self, phrases: Sequence[str], sides: Sequence[int]) -> Tensor:
        """What the network compares: one vector for each phrase on its side of a relation."""
        return self.network.keys(self.vectors.pad(phrases), torch.tensor(sides))

    @torch.inference_mode()
    def suited_sides(self, phrase: str) -> list[float]:
        """How likely each side of each relation is, when something is said of this phrase."""
        shares: list[float] = self.network.suit(self._encode([phrase]).phrases)[0].softmax(0).tolist()
        return shares

    @torch.inference_mode()
    def first_words(self, prompts: Sequence[Prompt]) -> Tensor:
        """For each prompt, the log-probability that the decoder starts with each of `output_words`."""
        return self._step(self._start(prompts), torch.full((len(prompts),), END))[0]

    @torch.inference_mode()
    def propose(self, prompts: Sequence[Prompt]) -> list[dict[str, float]]:
        """For each prompt, the likeliest other phrases with their log-probabilities."""
        found = beam_search(self._step, self._start(prompts), [each.width for each in prompts])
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
    def _to_words(self) -> Map:
        return freeze(self._output_embeddings, self.network.decoder.bias)

    def _encode(self, phrases: Sequence[str]) -> Encoded:
        return self.network.encode(self.vectors.pad(phrases))

    def _start(self, prompts: Sequence[Prompt]) -> State:
        encoded = self._encode([each.phrase for each in prompts])
        sides = torch.tensor([each.side for each in prompts])
        voices = torch.tensor([self.voices.index(each.voice) for each in prompts])
        return self.network.start(encoded, self.network.query(encoded.phrases, sides), sides, voices)

    def _step(self, state: State, previous: Tensor) -> tuple[Tensor, State]:
        output, state = self.network.decoder.step(state, self._output_embeddings.index_select(0, previous))
        return self._to_words(output).log_softmax(1), state
