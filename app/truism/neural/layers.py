"""Layers that, once frozen, multiply in the way that this processor is fastest at."""

from collections.abc import Callable
from functools import cached_property, partial

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from truism.neural.storage import quantize

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.cpu._is_avx2_supported()  # type: ignore[no-untyped-call]
_HAS_INT8 = _HAS_ONEDNN and torch.cpu._is_vnni_supported()  # without it, sums of products overflow
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
_USUAL_ROWS = 32
_MINUS_ONE = torch.tensor(-1.0)

Map = Callable[[Tensor], Tensor]


def freeze(weight: Tensor, bias: Tensor | None = None) -> Map:
    """A fixed linear map. Each row is rounded alone, so its result does not depend on the others."""
    bias = torch.zeros(len(weight)) if bias is None else bias
    if _HAS_INT8:
        whole, scales = quantize(weight)
        return partial(_in_int8, whole.T, scales.T, bias)
    if _HAS_ONEDNN:
        return partial(_in_blocks, torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS), bias)
    return partial(linear, weight=weight, bias=bias)


def _in_int8(weight: Tensor, weight_scales: Tensor, bias: Tensor, inputs: Tensor) -> Tensor:
    whole, scales = quantize(inputs)
    sums = _in_usual_sizes(lambda rows: torch._int_mm(rows, weight), whole).float()
    return torch.addcmul(bias, sums.mul_(scales), weight_scales, out=sums)


def _in_blocks(weight: Tensor, bias: Tensor, inputs: Tensor) -> Tensor:
    multiply = torch.ops.mkldnn._linear_pointwise
    return _in_usual_sizes(lambda rows: multiply(rows, weight, bias, "none", [], ""), inputs)


def _in_usual_sizes(multiply: Map, inputs: Tensor) -> Tensor:
    """oneDNN compiles and keeps a kernel for each number of rows, so round that up to one of a few."""
    rows = inputs.shape[0]
    spare = -rows % (1 << max(0, rows.bit_length() - 3))
    return multiply(pad(inputs, (0, 0, 0, spare)))[:rows] if spare else multiply(inputs)


def tanh(inputs: Tensor) -> Tensor:
    """On some processors torch's own takes eight times as long as its sigmoid."""
    return torch.add(_MINUS_ONE, (inputs + inputs).float().sigmoid(), alpha=2)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input) if self.training or not input.numel() else self._frozen(input)

    @cached_property
    def _frozen(self) -> Map:
        return freeze(self.weight, self.bias)


class LstmCell(nn.LSTMCell):
    def step(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        if self.training:
            return super().forward(inputs, (hidden, cell))
        gates = self._from_inputs(inputs).add_(self._from_hidden(hidden))
        admit, keep, news, show = gates.chunk(4, dim=1)
        cell = torch.addcmul(keep.sigmoid() * cell, admit.sigmoid(), tanh(news))
        return show.sigmoid() * tanh(cell), cell

    @cached_property
    def _from_inputs(self) -> Map:
        return freeze(self.weight_ih, self.bias_ih)

    @cached_property
    def _from_hidden(self) -> Map:
        return freeze(self.weight_hh, self.bias_hh)


class Block(nn.Module):
    """A residual layer whose hidden units each side of each relation turns up or down."""

    def __init__(self, width: int, hidden: int, sides: int) -> None:
        super().__init__()
        self.up = nn.Sequential(nn.LayerNorm(width), Linear(width, hidden), nn.GELU())
        self.gains = nn.Parameter(torch.zeros(sides, hidden))
        self.down = Linear(hidden, width)

    def forward(self, phrases: Tensor, sides: Tensor) -> Tensor:
        hidden = self.up(phrases)
        gains = self.gains.index_select(0, sides).to(hidden.dtype)
        changed: Tensor = phrases + self.down(torch.addcmul(hidden, hidden, gains))
        return changed
