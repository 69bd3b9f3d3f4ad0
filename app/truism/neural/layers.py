"""Layers that, once frozen, take the quickest way to nearly the same result."""

from collections.abc import Callable
from functools import cached_property, partial

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from truism.neural.storage import quantize

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.cpu._is_avx2_supported()  # type: ignore[no-untyped-call]
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
# The byte that stands for zero. Without VNNI, sums of products overflow unless inputs keep to seven bits.
_ZERO = 128 if torch.cpu._is_vnni_supported() else 64
_USUAL_ROWS = 16
# As tensors, which spares each call their conversion.
_ROUNDING, _TINY, _MINUS_ONE, _GELU_SLOPE = map(torch.tensor, (_ZERO + 0.5, 1e-11, -1.0, 1.595769))

Map = Callable[[Tensor], Tensor]


def freeze(weight: Tensor, bias: Tensor | None = None) -> Map:
    return (
        _InBytes(weight, bias) if _HAS_ONEDNN and len(weight) else partial(linear, weight=weight, bias=bias)
    )


class _InBytes:
    """A linear map in int8. Each row has its own scale, so its result does not depend on the other rows."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        whole, scales = quantize(weight)
        packed = torch.ops.onednn.qlinear_prepack(whole, [_USUAL_ROWS, weight.shape[1]])
        offsets = torch.zeros(len(weight), dtype=torch.long)
        plain_floats: tuple[object, ...] = 1.0, 0, torch.float32, "none", [], ""  # no scale or activation
        self._arguments = 1.0, _ZERO, packed, scales[:, 0], offsets, None, *plain_floats
        self._multiply = torch.ops.onednn.qlinear_pointwise.default
        self._bias = torch.zeros(len(weight)) if bias is None else bias

    def __call__(self, inputs: Tensor) -> Tensor:
        scales = torch.add(_TINY, inputs.abs().amax(1, keepdim=True), alpha=1 / (_ZERO - 1))
        whole = torch.addcdiv(_ROUNDING, inputs, scales).byte()
        # oneDNN compiles and keeps a kernel for each number of rows, so round that up to one of a few.
        rows = inputs.shape[0]
        if spare := -rows % (1 << max(0, rows.bit_length() - 3)):
            sums = self._multiply(pad(whole, (0, 0, 0, spare)), *self._arguments)[:rows]
        else:
            sums = self._multiply(whole, *self._arguments)
        return torch.addcmul(self._bias, sums, scales, out=sums)


def tanh(inputs: Tensor) -> Tensor:
    """On some processors torch's own takes eight times as long as its sigmoid."""
    return torch.add(_MINUS_ONE, (inputs + inputs).float().sigmoid(), alpha=2)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input) if self.training or not input.numel() else self._frozen(input)

    @cached_property
    def _frozen(self) -> Map:
        return freeze(self.weight, self.bias)


class Gelu(nn.GELU):
    def forward(self, input: Tensor) -> Tensor:
        if self.training:
            return super().forward(input)
        # The usual approximation, to 0.0005. torch's own compiles a kernel for each number of rows.
        return torch.addcmul(_GELU_SLOPE, input, input, value=0.071355).mul_(input).sigmoid_().mul_(input)


class LstmCell(nn.LSTMCell):
    def step(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        if self.training:
            return super().forward(inputs, (hidden, cell))
        admit, keep, news, show = self._frozen(torch.cat([inputs, hidden], dim=1)).chunk(4, dim=1)
        cell = torch.addcmul(keep.sigmoid() * cell, admit.sigmoid(), tanh(news))
        return show.sigmoid() * tanh(cell), cell

    @cached_property
    def _frozen(self) -> Map:
        return freeze(torch.cat([self.weight_ih, self.weight_hh], dim=1), self.bias_ih + self.bias_hh)


class Block(nn.Module):
    """A residual layer whose hidden units each side of each relation turns up or down."""

    def __init__(self, width: int, hidden: int, sides: int) -> None:
        super().__init__()
        self.up = nn.Sequential(nn.LayerNorm(width), Linear(width, hidden), Gelu())
        self.gains = nn.Parameter(torch.zeros(sides, hidden))
        self.down = Linear(hidden, width)

    def forward(self, phrases: Tensor, sides: Tensor) -> Tensor:
        hidden = self.up(phrases)
        gains = self.gains.index_select(0, sides).to(hidden.dtype)
        changed: Tensor = phrases + self.down(torch.addcmul(hidden, hidden, gains))
        return changed
