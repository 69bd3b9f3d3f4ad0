"""The paper's models and baselines, as recipes, and the data that they are trained and measured on."""

import random
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from truism.corpus.documents import read_wikipedia_folder
from truism.corpus.triples import Label
from truism.neural.expansion import CONFIDENT
from truism.neural.model import JointModel
from truism.neural.shape import PAPER, PAPER_WIDTH
from truism.neural.training import runs
from truism.neural.training.facts import FactReader, with_negatives
from truism.neural.training.loop import console
from truism.neural.training.recipe import PAPER_SETTINGS, Recipe, Source
from truism.neural.vectors import WordVectors
from truism.text.language import Language

_NO_GENERATION = {"generation_weight": 0}
VARIANTS: dict[str, dict[str, Any]] = {
    "joint": {},
    "dnn-avg": {"shape": replace(PAPER, encoder="average", completion="concat"), **_NO_GENERATION},
    "dnn-lstm": {"shape": replace(PAPER, encoder="bilstm-max", completion="concat"), **_NO_GENERATION},
    "completion-only": _NO_GENERATION,
    "generation-only": {"negatives": "none"},
    "no-relation": {"negatives": "none", "shape": replace(PAPER, decoder_input="direction")},
    "augmented": {"augment": CONFIDENT},
}
RUNS = {"english": list(VARIANTS), "japanese": ["joint", "dnn-avg"]}
_EPOCHS = 8
_JAPANESE_HELD_OUT = 2000  # true triples, for dev and again for test


class Experiments:
    def __init__(self, data: Path, out: Path, epochs: int | None = None) -> None:
        self.data, self._out, self._epochs = data, out, epochs or _EPOCHS

    def train_missing(self) -> None:
        for language, variants in RUNS.items():
            for variant in variants:
                self.train(language, variant)

    def train(self, language: str, variant: str) -> None:
        if JointModel.is_in(folder := self._folder(language, variant)):
            return
        console.rule(f"{language}: {variant}")
        recipe = Recipe(
            sources=[Source(path=self._file(language, "train"), voice="own", flat=True)],
            calibrate=[self._file(language, "dev1")],
            **{**PAPER_SETTINGS, "epochs": self._epochs, "new_words": True, **VARIANTS[variant]},
        )
        vectors = self._fasttext if language == "english" else WordVectors.empty(PAPER_WIDTH)
        runs.train(
            recipe, vectors, folder, augmenter=self.model(language, "joint") if recipe.augment else None
        )

    def model(self, language: str, variant: str) -> JointModel:
        return JointModel.load(self._folder(language, variant))

    def labels(self, language: str, part: str) -> list[Label]:
        return read_verbatim(self._file(language, part))

    def _folder(self, language: str, variant: str) -> Path:
        return self._out / f"{language}-{variant}-{self._epochs}"

    def _file(self, language: str, part: str) -> Path:
        if language == "english":
            return self.data / "conceptnet" / "cn100k" / f"{part.replace('train', 'train100k')}.txt"
        return self._japanese_split / f"{part}.tsv"

    @cached_property
    def _fasttext(self) -> WordVectors:
        if not (file := self._out / "fasttext.safetensors").exists():
            from truism.paper.fasttext import fasttext_vectors

            console.rule("fastText")
            labels = (
                each for part in ("train", "dev1", "dev2", "test") for each in self.labels("english", part)
            )
            words = sorted(
                {word for each in labels for phrase in each.triple[::2] for word in phrase.split()}
            )
            fasttext_vectors(read_wikipedia_folder(self.data / "wikipedia"), words, PAPER_WIDTH).save(file)
        return WordVectors.load(file)

    @cached_property
    def _japanese_split(self) -> Path:
        labels = read_verbatim(self.data / "conceptnet" / "japanese.tsv")
        true, chance = sorted({each.triple for each in labels if each.true}), random.Random(0)
        chance.shuffle(true)
        size = min(_JAPANESE_HELD_OUT, len(true) // 10)
        parts = {
            "dev1": with_negatives(true[:size], true, chance),
            "test": with_negatives(true[size : 2 * size], true, chance),
            "train": [Label(triple, True) for triple in true[2 * size :]],
        }
        (folder := self._out / "japanese").mkdir(parents=True, exist_ok=True)
        for name, part in parts.items():
            rows = (f"{relation}\t{head}\t{tail}\t{true:d}\n" for (head, relation, tail), true, *_ in part)
            (folder / f"{name}.tsv").write_text("".join(rows), encoding="utf-8")
        return folder


def read_verbatim(path: Path) -> list[Label]:
    return FactReader(Language((), english=False)).read(path)
