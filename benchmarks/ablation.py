"""Score each way of ranking properties against people's lists.

    python benchmarks/ablation.py DATA TOOLS [--index DIR]

TOOLS is the folder of score_service.py, whose measures this uses. Rankers that see only some groups of
features are trained here, as the shipped one was.
"""

import argparse
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from platformdirs import user_data_path

from truism.corpus.labels import read_labels
from truism.index import Index
from truism.mining.miner import Miner
from truism.mining.ranking.cloud import DEFAULT_SUPPORT, Cloud
from truism.mining.ranking.ranker import RANKER_FILE, Ranker
from truism.mining.ranking.training import gather_cases, train_ranker
from truism.neural.model import JointModel
from truism.shipped import JOINT_MODEL, MODELS
from truism.text.phrases import normalize

PARTS = {"model only": ["model", "word"], "model and the noun's own counts": ["model", "word", "corpus"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tools")
    parser.add_argument("--index", type=Path)
    arguments = parser.parse_args()
    sys.path.append(arguments.tools)
    score_properties = import_module("score_service").score_properties
    model, miner = JointModel.load(JOINT_MODEL), Miner(Index.open(arguments.index, user_data_path("truism")))

    def report(name, ranker, method):
        cloud = Cloud(model, miner, ranker)

        def properties(noun, method):
            found = cloud.properties(miner.tuples(normalize(noun)), method, DEFAULT_SUPPORT, lambda _: True)
            return [each.text for each in found]

        figures = score_properties(SimpleNamespace(properties=properties), arguments.data / "eval", method)
        print(name, {figure: round(value, 3) for figure, value in figures.items()})

    for method in ("pmi", "markov", "fused"):
        report(method, Ranker.load(RANKER_FILE), method)
    labels = [label for kind in ("nouns", "named") for label in read_labels(MODELS / "labels" / kind)]
    cases = gather_cases(labels, model, miner)
    for name, groups in PARTS.items():
        report(name, train_ranker(cases, groups), "fused")


if __name__ == "__main__":
    main()
