"""A recipe says what a model learns from, and how. models/README.md describes the fields."""

import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from truism.corpus.triples import read_triples
from truism.errors import DataError
from truism.neural.network import Shape

_FEWEST_STEPS = 40  # in an epoch


class Source(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    path: Path  # a file of triples, or a folder of labels
    voice: str | None = None  # None: the decoder does not learn from it
    share: float = 1.0  # how many times a fact is drawn in an epoch
    weight: float = 1.0  # in the completion loss
    distrust: list[str] = []  # relations whose true triples are too noisy here to learn from
    hold_back: bool = False  # keep one noun in six for calibration
    derive: bool = False  # also learn what follows: synonyms, opposites, reversals
    whole: bool = False  # keep even the pairs of phrases that `Recipe.exclude` holds


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    sources: list[Source]
    exclude: list[Path] = []  # benchmarks whose pairs of phrases must not be learned
    calibrate: list[Path] = []
    shape: Shape = Shape()
    seed: int = 0
    epochs: PositiveInt = 4
    batch: PositiveInt = 320
    learning_rate: float = 1e-3
    weight_decay: float = 0.05
    generation_weight: float = 0.5  # the paper's λ
    contrast_weight: float = 0.3
    relation_weight: float = 0.5
    misplaced_weight: float = 4.0  # of a triple under a wrong relation, beside one with a wrong phrase
    swap_weight: float = 0.7
    swap_certainty: float = 0.98  # a triple with one side swapped is sometimes true


def read_recipe(path: Path, data: Path) -> Recipe:
    """Read a TOML recipe, whose paths may start with {data} or with {recipe}, its own folder."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        for name, folder in (("{data}", data), ("{recipe}", path.parent)):
            text = text.replace(name, folder.resolve().as_posix())
        return Recipe.model_validate(tomllib.loads(text))
    except (OSError, UnicodeError, tomllib.TOMLDecodeError, ValidationError) as error:
        raise DataError(f"{path} is not a recipe: {error}") from None


def recipe_for(triples: Path) -> Recipe:
    """Learn all of one table. A small one is drawn several times an epoch, in small batches."""
    facts = sum(1 for _ in read_triples(triples))
    batch = min(max(facts // _FEWEST_STEPS, 16), Recipe.model_fields["batch"].default)
    source = Source(path=triples, voice="own", share=max(1, _FEWEST_STEPS * batch / facts))
    return Recipe(sources=[source], batch=batch, epochs=8)
