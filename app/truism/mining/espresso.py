"""The paper's baseline: Pantel and Pennacchiotti's reliability, from pointwise mutual information."""

import numpy as np
from numpy.typing import ArrayLike

from truism.mining.chain import Floats


def association(joint: Floats, of_tuple: ArrayLike, of_pattern: ArrayLike, total: float) -> Floats:
    """Give the discounted PMI of tuples and patterns as a share of the most that it can be, or 0."""
    rarer = np.minimum(of_tuple, of_pattern)
    discount = joint / (joint + 1) * rarer / (rarer + 1)
    pmi = np.log(joint * total / np.multiply(of_tuple, of_pattern))
    shares: Floats = np.maximum(pmi, 0) * discount / np.log(total + 2)
    return shares
