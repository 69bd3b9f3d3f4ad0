"""Measure scores against labels."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from truism.results import Evaluation

_Z = NormalDist().inv_cdf(0.975)


def evaluate(scores: Sequence[float], labels: Sequence[bool], threshold: float) -> Evaluation:
    """A figure that needs both true and false triples is None without them."""
    true, false = _split(scores, labels)
    accuracy = ((true >= threshold).sum() + (false < threshold).sum()) / len(scores)
    beaten = (false.searchsorted(true, "left") + false.searchsorted(true, "right")) / 2
    return Evaluation(
        triples=len(scores),
        threshold=threshold,
        accuracy=_rounded(accuracy),
        interval=wilson_interval(accuracy, len(scores)),
        auc=_rounded(beaten.mean() / len(false)) if len(true) and len(false) else None,
        false_accepted=_rounded((false >= threshold).mean()) if len(false) else None,
        true_rejected=_rounded((true < threshold).mean()) if len(true) else None,
    )


def best_threshold(scores: Sequence[float], labels: Sequence[bool]) -> float:
    """
    >>> best_threshold([0.1, 0.6, 0.8, 0.9], [False, False, True, True])
    0.8
    """
    true, false = _split(scores, labels)
    candidates = np.unique(scores)
    return float(candidates[(false.searchsorted(candidates) - true.searchsorted(candidates)).argmax()])


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """The 95% confidence interval of a share.

    >>> wilson_interval(0.95, 2400)
    (0.9405, 0.958)
    """
    pull = _Z**2 / count
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return _rounded((share + pull / 2 - margin) / (1 + pull)), _rounded(
        (share + pull / 2 + margin) / (1 + pull)
    )


def _split(scores: Sequence[float], labels: Sequence[bool]) -> tuple[np.ndarray, np.ndarray]:
    values, true = np.array(scores), np.array(labels, bool)
    return np.sort(values[true]), np.sort(values[~true])


def _rounded(value: float) -> float:
    return round(float(value), 4)
