"""The arithmetic of a loop over time, arranged so that as little as possible happens inside it."""

from typing import Any

import torch
from torch import Tensor

State = tuple[Tensor, Tensor]


def lstm_step(gates: Tensor, cell: Tensor) -> State:
    """The gates (batch, 4 * dim) and the cell (batch, dim) -> the new hidden state and cell."""
    admit, forget, content, show = gates.chunk(4, 1)
    cell = torch.addcmul(forget.sigmoid() * cell, admit.sigmoid(), content.tanh())
    return show.sigmoid() * cell.tanh(), cell


class RepeatedLinear:
    """Multiplies by one weight at many steps: (..., rows, input) -> (..., rows, output).

    Left to itself, autograd would write a whole gradient of the weight at each step, and add those
    up. Here the steps only note their inputs and gradients, and one large product does the rest.
    """

    def __init__(self, weight: Tensor, steps: int) -> None:
        """`weight` is (output, input), or (batch, output, input) with one for each sentence."""
        if torch.is_autocast_enabled(device := weight.device.type):
            weight = weight.to(torch.get_autocast_dtype(device))
        self.weight = weight.detach()
        # A product with few rows is faster in this layout, but the copy must be worth making.
        self.transposed = self.weight.mT.contiguous() if steps > 1 else self.weight.mT
        self.noted: list[tuple[Tensor, Tensor]] = []
        self._link = _WeightGradient.apply(weight, self.noted) if torch.is_grad_enabled() else None

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.weight.dtype)
        if self._link is None:
            return inputs @ self.transposed
        outputs: Tensor = _Step.apply(inputs, self._link, self)
        return outputs


class _Step(torch.autograd.Function):
    """Every step depends on `link`, so that the weight's gradient is computed after all of them."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, link: Tensor, linear: RepeatedLinear) -> Tensor:
        ctx.linear = linear
        ctx.save_for_backward(inputs)
        return inputs @ linear.transposed

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        ctx.linear.noted.append((ctx.saved_tensors[0].detach(), gradient))
        return gradient @ ctx.linear.weight, gradient.new_zeros(()), None


class _WeightGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, noted: list[tuple[Tensor, Tensor]]) -> Tensor:
        ctx.noted, ctx.is_transposed = noted, weight.stride(-1) != 1
        return weight.new_zeros(())

    @staticmethod
    def backward(ctx: Any, unused: Tensor) -> tuple[Tensor, None]:
        inputs, gradients = (torch.cat(steps, -2) for steps in zip(*ctx.noted, strict=True))
        ctx.noted.clear()
        return (inputs.mT @ gradients).mT if ctx.is_transposed else gradients.mT @ inputs, None
