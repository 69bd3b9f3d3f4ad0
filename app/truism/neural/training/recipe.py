"""A recipe says what a model learns from, and how. docs/training.md describes the fields."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from truism.errors import DataError
from truism.neural.shape import PAPER, Shape

_FEWEST_STEPS = 40  # in an epoch


class Source(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    path: Path  # a file of triples, or a folder of labels
    voice: str | None = None  # None: the decoder does not learn from it
    share: float = 1.0  # how many times a fact is drawn in an epoch
    weight: float = 1.0  # in the completion loss
    emphasis: float = 1.0  # in the generation loss
    flat: bool = False  # emphasise all facts alike, whatever their weights and ranks
    distrust: list[str] = []  # relations whose true triples are too noisy here to teach more than sense
    hold_back: bool = False  # keep one noun in six for calibration
    split: bool = False  # keep a few of its facts, with false ones made from them, for calibration
    derive: bool = False  # also learn what follows: synonyms, opposites, reversals
    whole: bool = False  # keep even the pairs of phrases that `Recipe.exclude` holds


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    sources: list[Source]
    exclude: list[Path] = []  # benchmarks whose pairs of phrases must not be learned
    calibrate: list[Path] = []
    language: str = "en"  # of the edges to take from a ConceptNet 5 dump
    new_words: bool = False  # learn the words that have no vector, in place of reading them as unknown
    augment: float | None = None  # train again with generated triples that score this much
    shape: Shape = Shape()
    seed: int = 0
    epochs: PositiveInt = 4
    batch: PositiveInt = 320
    learning_rate: float = 1e-3
    weight_decay: float = 0.05
    generation_weight: float = 1.0  # the paper's λ
    backward_share: float = 0.35  # of a batch, also decoded from tail to head
    negatives: Literal["hard", "random", "none"] = "hard"  # none: the completion head is not trained
    contrast_weight: float = 0.3
    relation_weight: float = 0.5
    misplaced_weight: float = 4.0  # of a triple under a wrong relation, beside one with a wrong phrase
    sense_weight: float = 0.5
    swap_weight: float = 0.7
    swap_certainty: float = 0.98  # a triple with one side swapped is sometimes true


PAPER_SETTINGS: dict[str, Any] = {
    "shape": PAPER,
    "negatives": "random",
    "backward_share": 1,
    "learning_rate": 3e-3,
}


def read_recipe(path: Path, data: Path) -> Recipe:
    """Read a TOML recipe, whose paths may start with {data} or with {recipe}, its own folder."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        for name, folder in (("{data}", data), ("{recipe}", path.parent)):
            text = text.replace(name, folder.resolve().as_posix())
        return Recipe.model_validate(tomllib.loads(text))
    except (OSError, UnicodeError, tomllib.TOMLDecodeError, ValidationError) as error:
        raise DataError(f"{path} is not a recipe: {error}") from None


def recipe_for(triples: Path, count: int, **settings: Any) -> Recipe:
    """Learn one table of `count` facts. A small one is drawn several times an epoch, in small batches."""
    batch = min(max(count // _FEWEST_STEPS, 16), Recipe.model_fields["batch"].default)
    source = Source(
        path=triples, voice="own", share=max(1, _FEWEST_STEPS * batch / count), flat=True, split=True
    )
    return Recipe(**{"sources": [source], "batch": batch, "epochs": 8, "new_words": True, **settings})
