"""Make the completion head's outputs probabilities, by Platt scaling on facts that it has not seen."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from truism.corpus.triples import Label
from truism.neural.calibration import MOST_SENSE, Calibration, calibrated
from truism.neural.model import JointModel

_PULL = 1e-4  # towards no change, so that a few cleanly separated facts give no extreme slope


def calibrate(model: JointModel, sets: list[list[Label]]) -> None:
    """Each set counts equally, and so do its true and its false facts."""
    groups = [
        (sign, model.judge(claims).clone())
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
    share = MOST_SENSE / 2 if model.network.sense else 0  # a share of zero has no gradient, and stays
    unchanged = torch.tensor(Calibration(sense_share=share), dtype=torch.double)
    change = torch.zeros_like(unchanged, requires_grad=True)
    optimizer = torch.optim.LBFGS([change], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        parts = [softplus(sign * calibrated(judged, unchanged + change)).mean() for sign, judged in groups]
        total = torch.stack(parts).mean() + _PULL * change.square().sum()
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    model.calibration = Calibration(*(unchanged + change).tolist())
