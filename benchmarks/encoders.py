"""How much commonsense a frozen encoder holds: the reason for Truism's distilled word vectors.

    python benchmarks/encoders.py

For each attribute, a ridge regression on the nouns' vectors predicts each noun's label from the others'.
"""

from collections import defaultdict

import torch
from torch.nn.functional import normalize

from truism.corpus.labels import read_labels
from truism.neural.evaluation import evaluate
from truism.neural.model import JointModel
from truism.neural.training.teachers import ANSWERER, ASK_OF_NOUN, ENCODERS, encode
from truism.shipped import JOINT_MODEL, MODELS

MODELS_ASKED = {"sentence-transformers/all-MiniLM-L6-v2": "{}", **ENCODERS, ANSWERER: ASK_OF_NOUN}
FEWEST_NOUNS = 15  # with the attribute, and without it


def left_out_auc(vectors, labels):
    targets = torch.tensor(labels, dtype=torch.float) * 2 - 1
    inverse = torch.linalg.inv(vectors @ vectors.T + 0.5 * torch.eye(len(vectors)))
    return evaluate((targets - inverse @ targets / inverse.diag()).tolist(), labels, 0).auc


def main():
    shipped = JointModel.load(JOINT_MODEL).vectors
    attributes = defaultdict(dict)
    for (noun, *attribute), true, *_ in read_labels(MODELS / "labels" / "attributes"):
        if shipped.knows(noun) and len(shipped.tokenize(noun)) == 1:
            attributes[tuple(attribute)][noun] = true
    cases = [
        each for each in attributes.values() if FEWEST_NOUNS <= sum(each.values()) <= len(each) - FEWEST_NOUNS
    ]
    nouns = sorted({noun for case in cases for noun in case})
    views = {
        name: encode(name, [wording.format(noun) for noun in nouns]) for name, wording in MODELS_ASKED.items()
    }
    views["Truism's word vectors"] = shipped[shipped.pad(nouns)[:, 0]]
    print(f"{len(cases)} attributes, {len(nouns)} nouns")
    for name, view in views.items():
        by_noun = dict(zip(nouns, normalize(view - view.mean(0)), strict=True))
        found = [left_out_auc(torch.stack([*map(by_noun.get, case)]), [*case.values()]) for case in cases]
        print(f"{sum(found) / len(found):.3f}  {name}")


if __name__ == "__main__":
    main()
