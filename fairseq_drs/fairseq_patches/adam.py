"""fairseq's Adam with torch's fused kernel, which reads each weight once and not seven times."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from fairseq.optim.adam import Adam
from torch.optim.adamw import adamw

from fairseq_drs.fairseq_patches.patching import replaces


def _can_fuse(optimizer: Adam, weight: torch.Tensor) -> bool:
    """fairseq's own first step makes the state, and its next one casts a state that was loaded."""
    state = optimizer.state.get(weight, {})
    tensors = (weight, weight.grad, state.get("exp_avg"), state.get("exp_avg_sq"))
    return all(
        tensor is not None
        and (tensor.dtype, tensor.device) == (torch.float32, weight.device)
        and tensor.is_contiguous()
        for tensor in tensors
    )


@replaces(Adam, "step")
def _fused_step(original: Callable[..., Any], optimizer: Adam, closure: Any = None) -> Any:
    groups = [
        (group, [weight for weight in group["params"] if weight.grad is not None])
        for group in optimizer.param_groups
    ]
    if closure or not all(
        not group.get("amsgrad") and _can_fuse(optimizer, weight)
        for group, weights in groups
        for weight in weights
    ):
        return original(optimizer, closure)
    for group, weights in groups:
        by_steps = defaultdict(list)
        for weight in weights:
            by_steps[optimizer.state[weight]["step"]].append(weight)
            optimizer.state[weight]["step"] += 1
        for steps, alike in by_steps.items():
            _update(optimizer, group, alike, steps)
    return None


@torch.no_grad()
def _update(optimizer: Adam, group: dict[str, Any], weights: list[Any], steps: int) -> None:
    beta1, beta2 = group["betas"]
    adamw(
        weights,
        [weight.grad for weight in weights],
        [optimizer.state[weight]["exp_avg"] for weight in weights],
        [optimizer.state[weight]["exp_avg_sq"] for weight in weights],
        [],
        list(torch.full((len(weights),), float(steps), device=weights[0].device)),
        fused=True,
        amsgrad=False,
        beta1=beta1,
        beta2=beta2,
        lr=group["lr"],
        weight_decay=group["weight_decay"],
        # fairseq adds epsilon before it corrects the bias, and torch after.
        eps=group["eps"] / math.sqrt(1 - beta2 ** (steps + 1)),
        maximize=False,
    )
