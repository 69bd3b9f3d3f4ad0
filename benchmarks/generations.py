"""Print the top answer for heads that the model never saw, one for each relation that suits, to be read.

python benchmarks/generations.py
"""

import random

from truism import Truism
from truism.corpus.labels import read_labels
from truism.neural.model import JointModel
from truism.shipped import JOINT_MODEL, MODELS

ANSWERS, FOR_EACH_HEAD = 200, 4


def main():
    engine, seen = Truism(), JointModel.load(JOINT_MODEL).seen
    heads = sorted({label.triple.head for label in read_labels(MODELS / "labels" / "attributes")})
    random.Random(0).shuffle(heads)
    asked = (engine.generate(head=head, k=FOR_EACH_HEAD) for head in heads if head not in seen)
    for _, each in zip(range(ANSWERS), (each for reply in asked for each in reply.results), strict=False):
        print(each.head, each.relation, each.tail, sep="\t")


if __name__ == "__main__":
    main()
