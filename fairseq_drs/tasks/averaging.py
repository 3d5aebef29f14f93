"""The mean of checkpoints. fairseq's own script for this is not part of its package."""

from collections.abc import Sequence
from typing import Any

import torch
from fairseq import checkpoint_utils
from omegaconf import OmegaConf

from fairseq_drs.base.errors import DrsError
from fairseq_drs.fairseq_patches.checkpoints import CHECKPOINT_FILE, as_plain_data, save
from fairseq_drs.parsers.model_versions import CHECKPOINT_VERSIONS


def average(paths: Sequence[str], output: str) -> None:
    """Write a checkpoint with the mean of these checkpoints' weights."""
    first, version = _load(paths[0]), CHECKPOINT_VERSIONS
    sums = {name: weights.double() for name, weights in first["model"].items()}
    for path in paths[1:]:
        state = _load(path)
        if state["task_state"] | version != first["task_state"] | version:
            raise DrsError(f"{path}: was trained with other dictionaries than {paths[0]}.")
        if _shapes(state) != _shapes(first):
            raise DrsError(f"{path}: has another architecture or other sizes than {paths[0]}.")
        sums = {name: total + state["model"][name] for name, total in sums.items()}
    first["model"] = {
        name: (sums[name] / len(paths)).to(weights.dtype)
        for name, weights in first["model"].items()
    }
    first["task_state"] |= version
    first.pop("last_optimizer_state", None)
    save(as_plain_data(first), output)


def _load(path: str) -> dict[str, Any]:
    state: dict[str, Any] = checkpoint_utils.load_checkpoint_to_cpu(path)
    del state["task_state"][CHECKPOINT_FILE]
    state["cfg"] = OmegaConf.to_container(state["cfg"])  # As the trainer saves it.
    return state


def _shapes(state: dict[str, Any]) -> dict[str, torch.Size]:
    return {name: weights.shape for name, weights in state["model"].items()}
