"""Tandon et al.'s Table 1 and Figure 5: tune the Markov chain by F1, and compare it with PMI.

python benchmarks/table1.py DATA [--index DIR] [--plot docs/chain-grid.svg] [--report]
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import typer
from matplotlib import rc_context
from matplotlib.figure import Figure

from truism.corpus.triples import read_triples
from truism.index import Index
from truism.index.patterns import KINDS
from truism.mining.chain import OUTCOMES, Chain, Parameters
from truism.mining.miner import Miner
from truism.mining.relations import MINED
from truism.mining.seeds import read_seeds
from truism.shipped import MODELS

GRID = {
    "k1": (0, 0.25, 0.5, 0.75, 1, 1.25),
    "k2": (0, 0.5, 1, 2, 3, 4),
    "epsilon": (0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1),
    "alpha": (0.05, 0.15, 0.3, 0.5),
}


class Candidate(NamedTuple):
    """A judged tuple that two patterns or more extracted."""

    relation: str
    true: bool
    counts: np.ndarray
    pmi: float


class Gold:
    """Judged tuples, less `seeds`. As in the paper, only the extracted ones are classified."""

    def __init__(self, files: Iterable[Path], miner: Miner, seeds: Container[tuple[str, str]] = ()) -> None:
        judged = defaultdict(dict)
        for (head, relation, tail), true, *_ in (label for file in files for label in read_triples(file)):
            if relation in MINED and (head, tail) not in seeds:
                judged[head, relation][tail] = true
        self.judged = np.array([true for tails in judged.values() for true in tails.values()])
        self.patterns, self.candidates = miner.index.patterns, []
        for (head, relation), tails in judged.items():
            tuples = miner.tuples(head, relation)
            self.candidates += [
                Candidate(relation, tails[text], tuples.by_pattern[row], tuples.pmi[row])
                for row, text in enumerate(tuples.texts)
                if text in tails and tuples.support[row] >= 2
            ]
        self.true = np.array([each.true for each in self.candidates])
        self.pmi = np.array([each.pmi for each in self.candidates])

    def chain(self, parameters: Parameters) -> tuple[np.ndarray, np.ndarray]:
        """Give each candidate's verdict and confidence."""
        wins, confidence = np.zeros(len(self.true), bool), np.zeros(len(self.true))
        for kind in range(len(KINDS)):
            if rows := [row for row, each in enumerate(self.candidates) if MINED[each.relation] == kind]:
                chain = Chain([each for each in self.patterns if each.shape.kind == kind], parameters)
                shares = chain.confidences(np.array([self.candidates[row].counts for row in rows]))
                wanted = [OUTCOMES.index(self.candidates[row].relation) for row in rows]
                wins[rows], confidence[rows] = (
                    shares.argmax(axis=1) == wanted,
                    shares[range(len(rows)), wanted],
                )
        return wins, confidence

    def __str__(self) -> str:
        return (
            f"{self.true.sum()} of {self.judged.sum():,} true tuples and "
            f"{(~self.true).sum()} of {(~self.judged).sum():,} false ones were extracted"
        )


def measure(accepted: np.ndarray, true: np.ndarray) -> tuple[float, float, float]:
    """Precision, recall and F1, with true and false tuples weighted equally, as in the paper's gold set."""
    recall, fallout = accepted[true].mean(), accepted[~true].mean()
    return recall / (recall + fallout or 1), recall, 2 * recall / (1 + recall + fallout)


def table(gold: Gold, parameters: Parameters, threshold: float) -> None:
    print(f"{gold}\n\n| Method | Precision | Recall | F1 | 95% interval of F1 | AUC |\n|{'---|' * 6}")
    samples = np.random.default_rng(0).integers(len(gold.true), size=(1000, len(gold.true)))
    methods = {
        "Accept all": (np.ones_like(gold.true), np.zeros(len(gold.true))),
        "PMI": (gold.pmi >= threshold, gold.pmi),
        "Markov chain": gold.chain(parameters),
    }
    for name, (accepted, value) in methods.items():
        low, high = np.percentile(
            [measure(accepted[rows], gold.true[rows])[2] for rows in samples], [2.5, 97.5]
        )
        auc = (np.sign(value[gold.true, None] - value[~gold.true]).mean() + 1) / 2
        figures = " | ".join(f"{figure:.2f}" for figure in measure(accepted, gold.true))
        print(f"| {name} | {figures} | {low:.2f} to {high:.2f} | {auc:.2f} |")


def draw(f1: np.ndarray, best: tuple[int, ...], out: Path) -> None:
    """Show the two planes of the grid that pass through its best point."""
    figure = Figure(figsize=(9, 4), layout="constrained")
    planes = {("k1", "k2"): f1[:, :, best[2], best[3]], ("epsilon", "alpha"): f1[best[0], best[1]]}
    for axes, ((x, y), plane) in zip(figure.subplots(1, 2), planes.items(), strict=True):
        axes.pcolormesh(*(np.arange(size) for size in plane.shape), plane.T, cmap="Blues", vmin=0.4, vmax=1)
        for place, value in np.ndenumerate(plane):
            axes.text(
                *place, f"{value:.2f}", ha="center", va="center", weight="bold" if value == f1.max() else None
            )
        fixed = (
            f"{name} = {GRID[name][at]}" for name, at in zip(GRID, best, strict=True) if name not in (x, y)
        )
        axes.set(title=f"F1 at {', '.join(fixed)}", xlabel=x, ylabel=y)
        axes.set_xticks(range(len(GRID[x])), GRID[x])
        axes.set_yticks(range(len(GRID[y])), GRID[y])
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "truism"}):
        figure.savefig(out, metadata={"Date": None})


def main(data: Path, index: Path | None = None, plot: Path | None = None, report: bool = False) -> None:
    """Tune on DATA/judged. With --report, also measure the tuned methods on DATA/eval, less the seeds."""
    with TemporaryDirectory() as data_dir:
        miner = Miner(Index.open(index, Path(data_dir)))
        tuning = Gold(sorted(data.glob("judged/*.tsv")), miner)
        grid = [Parameters(*values) for values in product(*GRID.values())]
        f1 = np.array([measure(tuning.chain(parameters)[0], tuning.true)[2] for parameters in grid])
        threshold = max(tuning.pmi, key=lambda value: measure(tuning.pmi >= value, tuning.true)[2])
        print(f"{grid[f1.argmax()]}; PMI threshold {threshold:.4f}\n\nTuning: ", end="")
        table(tuning, grid[f1.argmax()], threshold)
        if plot:
            shape = [len(values) for values in GRID.values()]
            draw(f1.reshape(shape), np.unravel_index(f1.argmax(), shape), plot)
        if report:
            triples = [data / "conceptnet/cn100k/train100k.txt", data / "conceptnet/omcs-extra.tsv"]
            seeds = {(seed.head, seed.tail) for seed in read_seeds(triples, [MODELS / "labels"])}
            print("\nReport: ", end="")
            table(Gold(sorted(data.glob("eval/judged-*.tsv")), miner, seeds), grid[f1.argmax()], threshold)


if __name__ == "__main__":
    typer.run(main)
