"""Make the completion head's outputs probabilities, by Platt scaling on facts that it has not seen."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from truism.corpus.triples import Label
from truism.neural.model import Calibration, JointModel

_PULL = 1e-4  # towards no change, so that a few cleanly separated facts give no extreme slope


def calibrate(model: JointModel, sets: list[list[Label]]) -> None:
    """Each set counts equally, and so do its true and its false facts."""
    groups = [
        (sign, Calibration.terms(*model.judge(claims)))
        for labels in sets
        for sign, true in ((-1, True), (1, False))
        if (
            claims := [
                each.triple
                for each in labels
                if each.true == true and not model.language.claim(each.triple)[1]
            ]
        )
    ]
    if len({sign for sign, _ in groups}) < 2:
        return
    unchanged, change = torch.tensor(Calibration()), torch.zeros(3, requires_grad=True)
    optimizer = torch.optim.LBFGS([change], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        parts = [softplus(sign * terms @ (unchanged + change)).mean() for sign, terms in groups]
        total = torch.stack(parts).mean() + _PULL * change.square().sum()
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    model.calibration = Calibration(*(unchanged + change).tolist())
