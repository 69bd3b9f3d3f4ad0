"""Commands that train models and compute what they stand on."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from truism.cli import options
from truism.errors import TruismError

if TYPE_CHECKING:
    from truism.corpus.documents import Document

model_app = typer.Typer(help="Compute the lexicon, the word vectors and the ranker.", no_args_is_help=True)

RecipeFile = Annotated[Path, typer.Argument(help="A TOML recipe, such as models/recipes/joint.toml.")]
Data = Annotated[Path, typer.Option(help="The folder that a recipe calls {data}.")]
Wikipedia = Annotated[Path, typer.Option(help="A folder of Wikipedia files.")]
Labels = Annotated[Path, typer.Option(help="Lists of nouns' facts, such as models/labels/nouns.")]
Out = Annotated[Path, typer.Option(help="The file to write.")]


def train(
    file: Annotated[Path, typer.Argument(help="A table of triples, or a TOML recipe that names several.")],
    out: Annotated[Path, typer.Option(help="The model's folder. A run that was killed resumes there.")],
    data: Data = Path(),
    vectors: Annotated[Path | None, typer.Option(help="Word vectors, in place of the shipped ones.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="In place of the recipe's.")] = None,
) -> None:
    """Train a joint model."""
    from truism.neural.model import VECTORS_FILE
    from truism.neural.training import examples, loop
    from truism.neural.training.recipe import read_recipe, recipe_for
    from truism.neural.vectors import WordVectors
    from truism.shipped import JOINT_MODEL

    recipe = read_recipe(file, data) if file.suffix.lower() == ".toml" else recipe_for(file)
    recipe = recipe.model_copy(update={"epochs": epochs or recipe.epochs})
    loop.train(recipe, examples.gather(recipe), WordVectors.load(vectors or JOINT_MODEL / VECTORS_FILE), out)
    typer.echo(f"Use it with --model {out}")


@model_app.command()
def lexicon(
    unigrams: Annotated[
        Path, typer.Option(help="Google's tagged 1-grams, as gzipped rows of word and count.")
    ],
    wikipedia: Wikipedia,
    labels: Labels,
    out: Out,
) -> None:
    """Compute each word's classes, base forms and frequency."""
    _need_extra()
    from truism.corpus.labels import read_labels
    from truism.corpus.lexicon import build_lexicon

    triples = (label.triple for label in read_labels(labels))
    nouns = {noun for noun, relation, _ in triples if relation in ("IsA", "HasProperty")}
    build_lexicon(unigrams, _articles(wikipedia), nouns, out)


@model_app.command()
def vectors(
    recipe: RecipeFile,
    data: Data,
    wikipedia: Wikipedia,
    out: Out,
    cache: Annotated[Path, typer.Option(help="Where the large encoders' vectors are kept.")] = Path(
        "runs/teachers"
    ),
) -> None:
    """Distil word vectors from large encoders, which are downloaded, and from the corpus."""
    _need_extra()
    from truism.neural.training.distill import distill
    from truism.neural.training.examples import read_facts
    from truism.neural.training.recipe import read_recipe

    facts = [
        label.triple for source in read_recipe(recipe, data).sources for label in read_facts(source.path)
    ]
    phrases = {phrase for head, _, tail in facts for phrase in (head, tail)}
    distill(lambda: _articles(wikipedia), phrases, cache).save(out)


@model_app.command()
def ranker(
    labels: Annotated[list[Path], typer.Option(help="Lists of facts by noun; later ones win.")],
    out: Out,
    index: options.Index = None,
    model: options.Model = None,
) -> None:
    """Train the ranker of 'truism properties' on the nouns that the joint model has not seen."""
    from platformdirs import user_data_path

    from truism.corpus.labels import read_labels
    from truism.index import Index
    from truism.mining.miner import Miner
    from truism.mining.ranking.training import gather_cases, train_ranker
    from truism.neural.model import JointModel
    from truism.shipped import JOINT_MODEL

    miner = Miner(Index.open(index, user_data_path("truism")))
    facts = (label for path in labels for label in read_labels(path))
    cases = gather_cases(facts, JointModel.load(model or JOINT_MODEL), miner)
    if not cases:
        raise TruismError("the labels list no noun that is held back; one in six is, so add more nouns")
    train_ranker(cases, list(cases[0].features)).save(out)
    typer.echo(f"Trained on {len(cases):,} lists of {len({case.noun for case in cases})} nouns: {out}")


def _articles(folder: Path) -> Iterator["Document"]:
    from truism.corpus.documents import read_wikipedia

    return (article for file in sorted(folder.iterdir()) for article in read_wikipedia(file))


def _need_extra() -> None:
    from importlib.util import find_spec

    if not all(map(find_spec, ("lemminflect", "scipy", "transformers"))):
        raise TruismError("this needs the train extra; in Truism's folder, run: pip install '.[train]'")
