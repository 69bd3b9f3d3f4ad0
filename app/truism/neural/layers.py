"""Layers that, once frozen, multiply by weights laid out for this processor: two to five times as fast."""

from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.cpu._is_avx2_supported()  # type: ignore[no-untyped-call]
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
_USUAL_ROWS = 32


class Packed:
    """A fixed linear map. A rough one is in bfloat16, where the processor has it."""

    def __init__(self, weight: Tensor, bias: Tensor | None, *, rough: bool = False) -> None:
        self._dtype = torch.bfloat16 if rough and HAS_BFLOAT16 and _HAS_ONEDNN else torch.float32
        self._weight, self._bias = weight.to(self._dtype), None if bias is None else bias.to(self._dtype)
        if _HAS_ONEDNN:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, _USUAL_ROWS)

    def __call__(self, inputs: Tensor) -> Tensor:
        if not _HAS_ONEDNN:
            return linear(inputs, self._weight, self._bias)
        rows = len(inputs)
        # oneDNN compiles a kernel for each number of rows, so round that up to one of a few.
        spare = -rows % (1 << max(0, rows.bit_length() - 3))
        padded = (pad(inputs, (0, 0, 0, spare)) if spare else inputs).to(self._dtype)
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(padded, self._weight, self._bias, "none", [], "")
        return outputs[:rows].float()


class Linear(nn.Linear):
    def __init__(self, inputs: int, outputs: int, *, bias: bool = True, rough: bool = False) -> None:
        super().__init__(inputs, outputs, bias)
        self._rough = rough

    def forward(self, input: Tensor) -> Tensor:
        if self.training or not len(input):
            return super().forward(input)
        return self._packed(input)

    @cached_property
    def _packed(self) -> Packed:
        return Packed(self.weight, self.bias, rough=self._rough)


class LstmCell(nn.LSTMCell):
    def step(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        if self.training:
            return super().forward(inputs, (hidden, cell))
        admit, keep, news, show = self._packed(torch.cat([inputs, hidden], dim=1)).chunk(4, dim=1)
        cell = keep.sigmoid() * cell + admit.sigmoid() * news.tanh()
        return show.sigmoid() * cell.tanh(), cell

    @cached_property
    def _packed(self) -> Packed:
        weight = torch.cat([self.weight_ih, self.weight_hh], dim=1)
        return Packed(weight, self.bias_ih + self.bias_hh, rough=True)
