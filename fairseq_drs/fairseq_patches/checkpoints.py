"""Loading and saving checkpoints."""

from __future__ import annotations

import os
import shutil
from argparse import Namespace
from collections.abc import Callable
from typing import Any

import torch
from fairseq import checkpoint_utils
from fairseq.dataclass.utils import omegaconf_no_object_check
from fairseq.file_io import PathManager
from fairseq.trainer import Trainer

from fairseq_drs.errors import BUGS, DrsError
from fairseq_drs.fairseq_patches.patching import replaces
from fairseq_drs.textfiles import replacing

CHECKPOINT_FILE = "checkpoint_file"  # The key under which a loaded task state names its file.
_MODEL_FLAGS = "model_flags"


@replaces(checkpoint_utils, "load_checkpoint_to_cpu")
def _load_naming_the_file(
    original: Callable[..., Any],
    path: str,
    arg_overrides: dict[str, Any] | None = None,
    *args: Any,
    **kwargs: Any,
) -> Any:
    try:
        # Format 1 holds a Namespace. Safe loading stays on for everything else.
        with torch.serialization.safe_globals([Namespace]):
            state = original(path, arg_overrides, *args, **kwargs)
    except BUGS:
        raise
    except Exception as error:  # Unpickling garbage can raise almost anything.
        cause = getattr(error, "strerror", None) or "it is damaged, or is not a fairseq checkpoint"
        raise DrsError(f"{path}: cannot load this checkpoint: {cause}.") from error
    if _MODEL_FLAGS in state:
        with omegaconf_no_object_check():
            state["cfg"].model = Namespace(**state.pop(_MODEL_FLAGS) | (arg_overrides or {}))
    state.setdefault("task_state", {})[CHECKPOINT_FILE] = str(path)
    return state


@replaces(checkpoint_utils, "get_maybe_sharded_checkpoint_filename")
def _require_checkpoint(original: Callable[..., str], *args: Any, **kwargs: Any) -> str:
    path = original(*args, **kwargs)
    if not PathManager.exists(path):
        raise _MissingCheckpointError(f"{path}: no such checkpoint.")
    return path


class _MissingCheckpointError(DrsError, OSError):
    """Still the OSError that fairseq raises."""


@replaces(Trainer, "load_checkpoint")
def _check_before_resuming(
    original: Callable[..., Any], trainer: Trainer, path: str, *args: Any, **kwargs: Any
) -> Any:
    """The trainer never shows its task the saved state, so other dictionaries would pass."""
    if hasattr(trainer.task, "portable_settings") and os.path.isfile(path):
        trainer.task.load_state_dict(checkpoint_utils.load_checkpoint_to_cpu(path)["task_state"])
    try:
        return original(trainer, path, *args, **kwargs)
    except Exception as error:
        if str(error).startswith("Cannot load model parameters"):
            raise DrsError(f"{path}: was trained with another architecture or sizes.") from error
        raise


@replaces(Trainer, "state_dict")
def _save_without_absolute_paths(original: Callable[..., Any], trainer: Trainer) -> Any:
    state = original(trainer)
    if hasattr(trainer.task, "portable_settings"):
        state["cfg"] = trainer.task.portable_settings(state["cfg"])
        return as_plain_data(state)
    return state


def as_plain_data(state: dict[str, Any]) -> dict[str, Any]:
    """A checkpoint that torch's safe loading takes. The model's flags are kept beside `cfg`."""
    flags = vars(state["cfg"]["model"])
    settings = {**state["cfg"], "model": {"_name": flags["_name"]}}
    return {**state, "cfg": settings, _MODEL_FLAGS: flags}


@replaces(PathManager, "copy")
def _copy_whole(original: Callable[..., Any], source: str, target: str, **kwargs: Any) -> Any:
    """checkpoint_last.pt is written as a copy, which a kill would otherwise leave cut short."""
    if not kwargs.get("overwrite") or not os.path.isfile(source) or "://" in target:
        return original(source, target, **kwargs)
    with replacing(target) as scratch:
        shutil.copyfile(source, scratch)
    return True
