"""From what the network says of a triple to one probability."""

from typing import NamedTuple

import torch
from torch import Tensor

# Sense alone never makes a triple plausible: it only ranks a doubtful claim above nonsense.
MOST_SENSE = 0.15


class Calibration(NamedTuple):
    slope: float = 1.0
    fit_slope: float = 0.0  # the fit holds up on new facts better than the rest, and earns more trust
    offset: float = 0.0
    sense_slope: float = 1.0
    sense_offset: float = 0.0
    sense_share: float = 0.0


def calibrated(judgements: Tensor, calibration: Calibration | Tensor) -> Tensor:
    """Give log-odds for rows of logits, fits and senses."""
    slope, fit_slope, offset, sense_slope, sense_offset, share = calibration
    logits, fits, senses = judgements.double()
    # The root softens a very poor fit, which a true fact has when another relation is likelier still.
    truth = (slope * logits - fit_slope * fits.abs().sqrt() + offset).sigmoid()
    sense = (sense_slope * senses + sense_offset).sigmoid()
    return torch.lerp(truth, sense, min(abs(share), MOST_SENSE)).logit(1e-12)
