"""A whole run: gather the facts, train, perhaps augment and train again, and store the model."""

from dataclasses import replace
from pathlib import Path

from truism.errors import DataError
from truism.neural.evaluation import evaluate
from truism.neural.model import PLAUSIBLE, JointModel
from truism.neural.training.examples import Dataset, gather
from truism.neural.training.generated import augmentation, rehearsal
from truism.neural.training.loop import console, fit
from truism.neural.training.recipe import Recipe
from truism.neural.vectors import WordVectors
from truism.text.language import Language


def train(
    recipe: Recipe, start: WordVectors | JointModel, out: Path, *, augmenter: JointModel | None = None
) -> JointModel:
    """Start from word vectors, or continue from a model. An `augmenter` spares training one."""
    out.mkdir(parents=True, exist_ok=True)
    base, vectors = (start, start.vectors) if isinstance(start, JointModel) else (None, start)
    if recipe.shape.encoder != "pretrained" and len(vectors.scale) != recipe.shape.narrow:
        raise DataError(
            f"this encoder needs word vectors {recipe.shape.narrow} wide, not {len(vectors.scale)}"
        )
    dataset = gather(
        recipe, base.language if base else Language() if vectors.english else Language((), False)
    )
    relations = sorted({triple.relation for triple in dataset.stated})
    console.print(
        f"{len(dataset.stated):,} true triples of {len(relations)} relations: {', '.join(relations)}"
    )
    if recipe.new_words:
        vectors = vectors.cover(phrase for each in dataset.examples for phrase in each.triple[::2])
    if base:
        stated = {each.triple for each in dataset.examples}
        recalled = [each for each in rehearsal(base, recipe.seed) if each.triple not in stated]
        dataset = replace(dataset, examples=dataset.examples + recalled)

    first, last = out / "first.checkpoint", out / "last.checkpoint"
    if recipe.augment is not None:
        extra = augmentation(augmenter or fit(recipe, dataset, vectors, base, first), dataset, recipe.augment)
        console.print(f"Training again with {len(extra):,} generated triples")
        dataset = replace(dataset, examples=dataset.examples + extra)
    model = fit(recipe, dataset, vectors, base, last)
    model.save(out)
    for checkpoint in (first, last):
        checkpoint.unlink(missing_ok=True)
    _report(model, dataset)
    return model


def _report(model: JointModel, dataset: Dataset) -> None:
    if not dataset.held_back:
        console.print("No facts were held back, so the scores are not calibrated on them")
    for name, labels in dataset.held_back.items():
        scores = model.score([label.triple for label in labels])
        found = evaluate(scores, [label.true for label in labels], PLAUSIBLE)
        console.print(f"{name}: accuracy {found.accuracy:.3f} on {found.triples:,} triples")
