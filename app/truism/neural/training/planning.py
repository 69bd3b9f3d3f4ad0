"""Turn what a user asks of `truism train` into a recipe, and what to start from."""

from pathlib import Path
from typing import Any

from truism.corpus.triples import read_raw_triples
from truism.errors import InputError
from truism.neural.model import JointModel
from truism.neural.shape import PAPER_WIDTH
from truism.neural.training.loop import console
from truism.neural.training.recipe import PAPER_SETTINGS, Recipe, read_recipe, recipe_for
from truism.neural.vectors import WordVectors
from truism.shipped import JOINT_MODEL
from truism.text.lexicon import entries
from truism.text.phrases import split_words

_ENGLISH_SHARE = 0.7  # of a table's words
# Few and small steps, so that a model that is continued forgets little.
_CONTINUING_RATE, _CONTINUING_BATCH = 2e-4, 256


def plan(
    file: Path,
    settings: dict[str, Any],
    *,
    data: Path,
    bilstm: bool | None,
    base: str | None,
    vectors: Path | None,
) -> tuple[Recipe, WordVectors | JointModel]:
    """`settings` replace the recipe's. If `bilstm` is None, the base, the vectors or the file decides."""
    if base and vectors:
        raise InputError(
            "--vectors", "a model that is continued keeps its own; leave out --vectors or --from"
        )
    model = JointModel.load(JOINT_MODEL if base == "shipped" else Path(base)) if base else None
    given = model.vectors if model else WordVectors.load(vectors) if vectors else None
    if given and bilstm is not None and bilstm == given.english:
        raise InputError("--encoder", f"{base or vectors} is for the other encoder; leave out --encoder")
    bilstm = not given.english if given else bilstm

    if file.suffix.lower() == ".toml":
        recipe = read_recipe(file, data)
    else:
        triples = [label.triple for label in read_raw_triples(file, language=settings.get("language", "en"))]
        recipe = recipe_for(file, len(triples))
        if bilstm is None and (
            bilstm := not _is_english([phrase for each in triples for phrase in each[::2]])
        ):
            console.print("Many of the words are not everyday English, so the encoder is bilstm")
    recipe = recipe.model_copy(update=(PAPER_SETTINGS if bilstm else {}) | settings)
    if model:
        gentle = {
            "learning_rate": min(recipe.learning_rate, _CONTINUING_RATE),
            "batch": max(recipe.batch, _CONTINUING_BATCH),
        }
        return recipe.model_copy(update={"shape": model.network.shape, **gentle, **settings}), model
    if recipe.shape.encoder == "pretrained":
        return recipe, given or JointModel.load(JOINT_MODEL).vectors
    return recipe.model_copy(update={"new_words": True}), given or WordVectors.empty(PAPER_WIDTH)


def _is_english(phrases: list[str]) -> bool:
    words = [word for phrase in phrases[:: 1 + len(phrases) // 10_000] for word in split_words(phrase)]
    return sum(word in entries() for word in words) >= _ENGLISH_SHARE * len(words)
