"""What a network is made of. The shipped model, the paper's and its baselines differ only in this."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Shape:
    encoder: Literal["pretrained", "bilstm", "bilstm-max", "average"] = "pretrained"
    completion: Literal["product", "bilinear", "concat"] = "product"
    decoder_input: Literal["query", "relation", "direction"] = "query"  # fed to it at each step
    narrow: int = 256
    hidden: int = 1024
    blocks: int = 2  # that turn a phrase into a query for one side of a relation
    sense: int = 768  # the hidden units of the sense head; 0 for none
    correction_rank: int = 128
    dropout: float = 0.15
    correction_dropout: float = 0.5


PAPER_WIDTH = 200
PAPER = Shape(
    encoder="bilstm",
    completion="bilinear",
    decoder_input="relation",
    narrow=PAPER_WIDTH,
    hidden=1000,
    blocks=0,
    sense=0,
    correction_rank=PAPER_WIDTH,
    dropout=0.2,
    correction_dropout=0,
)
