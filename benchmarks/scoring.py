"""What the scores mean: fresh contrast pairs, pairs of phrases absent from training, and calibration.

python benchmarks/scoring.py DATA --plot docs/reliability.png
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from truism import Truism
from truism.corpus.tables import read_table
from truism.corpus.triples import read_triples
from truism.neural.training.examples import gather
from truism.neural.training.recipe import read_recipe
from truism.shipped import MODELS
from truism.text.language import Language
from truism.text.relations import Triple

BINS = 10


def scored(engine, labels):
    scores = [each.score for each in engine.score_batch(label.triple for label in labels)]
    return np.array(scores), np.array([label.true for label in labels])


def reliability(scores, true):
    """Each bin's mean score, share of true triples and weight, with true and false ones weighing the same."""
    weights = np.where(true, 0.5 / true.sum(), 0.5 / (~true).sum())
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    mass = np.bincount(bins, weights, BINS)
    return *(
        np.bincount(bins, weights * each, BINS)[mass > 0] / mass[mass > 0] for each in (scores, true)
    ), mass[mass > 0]


def report_pairs(engine, path):
    """Each true triple of the file is followed by its false twin."""
    scores, true = scored(engine, list(read_triples(path)))
    kinds = np.array(
        [row.get("kind", "all") for _, row in read_table(path, Triple._fields, ("label", "kind"))]
    )
    for kind in dict.fromkeys(["all", *kinds.tolist()]):
        chosen = (kinds == kind) | (kind == "all")
        in_order = scores[chosen & true] > scores[chosen & ~true]
        right = ((scores >= 0.5) == true)[chosen].mean()
        print(
            f"{path.stem}, {kind}: {in_order.mean():.1%} of {len(in_order)} pairs in order,"
            f" {right:.1%} of triples on the right side"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--plot", type=Path, required=True)
    arguments = parser.parse_args()
    engine = Truism()

    for name in ("fresh-pairs.tsv", "fine-pairs.tsv"):
        report_pairs(engine, Path(__file__).with_name(name))

    examples = gather(read_recipe(MODELS / "recipes" / "joint.toml", arguments.data), Language()).examples
    trained = {frozenset(each.triple[::2]) for each in examples if each.share}
    figure = Figure(figsize=(5.5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="gray")
    for path in [
        arguments.data / "conceptnet/cn100k/test.txt",
        *sorted(arguments.data.glob("eval/judged-*.tsv")),
    ]:
        labels = list(read_triples(path))
        scores, true = scored(engine, labels)
        unseen = np.array([frozenset(label.triple[::2]) not in trained for label in labels])
        said, found, mass = reliability(scores, true)
        name = "cn100k" if path.stem == "test" else path.stem
        print(
            f"{name}: calibration error {mass @ abs(said - found):.3f}; accuracy "
            f"{((scores >= 0.5) == true)[unseen].mean():.3f} on {unseen.sum()} triples with an unseen pair "
            f"({true[unseen].sum()} true, of which {(scores[unseen & true] >= 0.5).mean():.3f} accepted)"
        )
        axes.plot(said, found, "o-", label=name, markersize=4)
    axes.set(xlabel="score", ylabel="share of triples that are true", title="Reliability")
    axes.legend()
    figure.savefig(arguments.plot, dpi=100)


if __name__ == "__main__":
    main()
