"""Commands that train models and compute what they stand on."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from truism.cli import options
from truism.errors import TruismError

model_app = typer.Typer(help="Compute the lexicon, the word vectors and the ranker.", no_args_is_help=True)

RecipeFile = Annotated[Path, typer.Argument(help="A TOML recipe, such as models/recipes/joint.toml.")]
Data = Annotated[Path, typer.Option(help="The folder that a recipe calls {data}.")]
Wikipedia = Annotated[Path, typer.Option(help="A folder of Wikipedia files.")]
Labels = Annotated[Path, typer.Option(help="Lists of nouns' facts, such as models/labels/nouns.")]
Out = Annotated[Path, typer.Option(help="The file to write.")]


def train(
    file: Annotated[Path, typer.Argument(help="A table of triples, or a TOML recipe that names several.")],
    out: Annotated[Path, typer.Option(help="The model's folder. A run that was killed resumes there.")],
    encoder: Annotated[
        Literal["pretrained", "minilm", "bilstm"] | None,
        typer.Option(
            help="pretrained (or minilm, whose place it takes) reads English; bilstm reads any language."
            " By default, whichever suits the file."
        ),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="8 for a table, unless set.")] = None,
    augment: Annotated[bool, typer.Option("--augment", help="Train again with generated triples.")] = False,
    base: Annotated[
        str | None,
        typer.Option("--from", metavar="MODEL", help="Continue from 'shipped', or a model's folder."),
    ] = None,
    language: options.DumpLanguage = None,
    seed: Annotated[int | None, typer.Option(min=0, max=1 << 32, help="0 unless set.")] = None,
    vectors: Annotated[Path | None, typer.Option(help="Word vectors to start from.")] = None,
    data: Data = Path(),
) -> None:
    """Train a joint model."""
    from truism.neural.expansion import CONFIDENT
    from truism.neural.training import runs
    from truism.neural.training.planning import plan

    settings = {
        "epochs": epochs,
        "seed": seed,
        "language": language,
        "augment": CONFIDENT if augment else None,
    }
    given = {name: value for name, value in settings.items() if value is not None}
    bilstm = None if encoder is None else encoder == "bilstm"
    runs.train(*plan(file, given, data=data, bilstm=bilstm, base=base, vectors=vectors), out)
    typer.echo(f"Use it with --model {out}")


def reproduce(
    data: Annotated[Path, typer.Option(help="The folder with conceptnet/, wikipedia/ and eval/.")],
    out: Annotated[Path, typer.Option(help="Where the models are kept.")] = Path("runs/paper"),
    report: Annotated[Path | None, typer.Option(help="Where tables and plots go; by default, --out.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="For a quick trial.")] = None,
) -> None:
    """Train the completion paper's models, where missing, and write its tables and plots."""
    _need_extra()
    from truism.paper.experiments import Experiments
    from truism.paper.report import write_report

    experiments = Experiments(data, out, epochs)
    experiments.train_missing()
    typer.echo(f"Wrote {write_report(experiments, report or out)}")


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
    from truism.corpus.documents import read_wikipedia_folder
    from truism.corpus.labels import read_labels
    from truism.corpus.lexicon import build_lexicon

    triples = (label.triple for label in read_labels(labels))
    nouns = {noun for noun, relation, _ in triples if relation in ("IsA", "HasProperty")}
    build_lexicon(unigrams, read_wikipedia_folder(wikipedia), nouns, out)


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
    from truism.corpus.documents import read_wikipedia_folder
    from truism.neural.training.distill import distill
    from truism.neural.training.facts import FactReader
    from truism.neural.training.recipe import read_recipe
    from truism.text.language import Language

    reader = FactReader(Language())
    facts = [
        label.triple for source in read_recipe(recipe, data).sources for label in reader.read(source.path)
    ]
    phrases = {phrase for head, _, tail in facts for phrase in (head, tail)}
    distill(lambda: read_wikipedia_folder(wikipedia), phrases, cache).save(out)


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
    from truism.settings import read_settings
    from truism.shipped import JOINT_MODEL

    settings = read_settings(index=index, model=model)
    miner = Miner(Index.open(settings.index, settings.data_dir or user_data_path("truism")))
    facts = (label for path in labels for label in read_labels(path))
    cases = gather_cases(facts, JointModel.load(settings.model or JOINT_MODEL), miner)
    if not cases:
        raise TruismError("the labels list no noun that is held back; one in six is, so add more nouns")
    train_ranker(cases, list(cases[0].features)).save(out)
    typer.echo(f"Trained on {len(cases):,} lists of {len({case.noun for case in cases})} nouns: {out}")


def _need_extra() -> None:
    from importlib.util import find_spec

    if not all(map(find_spec, ("gensim", "lemminflect", "matplotlib", "scipy", "transformers"))):
        raise TruismError("this needs the train extra; in Truism's folder, run: pip install '.[train]'")
