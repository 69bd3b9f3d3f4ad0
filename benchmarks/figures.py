"""Measures that several benchmarks share."""

import numpy as np
from scipy.stats import rankdata


def auc(scores, labels):
    """The chance that a true case outscores a false one."""
    true = np.array(labels, bool)
    return (rankdata(scores)[true].mean() - (true.sum() + 1) / 2) / (~true).sum()
