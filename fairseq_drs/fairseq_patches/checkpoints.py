"""Loading and saving checkpoints."""

import logging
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

from fairseq_drs.base.errors import BUGS, DrsError
from fairseq_drs.base.outputs import remove_leftovers, replacing
from fairseq_drs.fairseq_patches.patching import replaces, running_command
from fairseq_drs.parsers.migration.files import CHECKPOINT_CLASSES, update_checkpoint

CHECKPOINT_FILE = "checkpoint_file"  # The key under which a loaded task state names its file.
_MODEL_FLAGS = "model_flags"
_SINCE_BEST = "validations_since_best"

logger = logging.getLogger(__name__)


@replaces(checkpoint_utils, "load_checkpoint_to_cpu")
def _load_naming_the_file(
    original: Callable[..., Any],
    path: str,
    arg_overrides: dict[str, Any] | None = None,
    *args: Any,
    **kwargs: Any,
) -> Any:
    try:
        with torch.serialization.safe_globals(list(CHECKPOINT_CLASSES)):
            state = original(path, arg_overrides, *args, **kwargs)
    except BUGS:
        raise
    except Exception as error:  # Unpickling garbage can raise almost anything.
        cause = getattr(error, "strerror", None) or "it is damaged, or is not a fairseq checkpoint"
        raise DrsError(f"{path}: cannot load this checkpoint: {cause}.") from error
    if _MODEL_FLAGS in state:
        with omegaconf_no_object_check():
            state["cfg"].model = Namespace(**state.pop(_MODEL_FLAGS) | (arg_overrides or {}))
    if "format_version" in state.get("task_state", ()):  # It is one of ours.
        update_checkpoint(state)
        state["cfg"].model.overridden = list(arg_overrides or ())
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


@replaces(checkpoint_utils, "load_checkpoint")
def _require_start(original: Callable[..., Any], cfg: Any, *args: Any, **kwargs: Any) -> Any:
    last = os.path.join(cfg.save_dir, f"checkpoint_last{cfg.checkpoint_suffix}.pt")
    if (start := cfg.finetune_from_model) and not any(map(PathManager.exists, (last, start))):
        raise DrsError(f"{start}: no such checkpoint.")
    return original(cfg, *args, **kwargs)


@replaces(Trainer, "load_checkpoint")
def _check_before_resuming(
    original: Callable[..., Any],
    trainer: Trainer,
    path: str,
    reset_optimizer: bool = False,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """The trainer never shows its task the saved state, so other dictionaries would pass."""
    if hasattr(trainer.task, "portable_settings") and os.path.isfile(path):
        trainer.task.load_state_dict(checkpoint_utils.load_checkpoint_to_cpu(path)["task_state"])
    try:
        extra = original(trainer, path, reset_optimizer, *args, **kwargs)
    except Exception as error:
        if str(error).startswith("Cannot load model parameters"):
            raise DrsError(f"{path}: was trained with another architecture or sizes.") from error
        raise
    if extra and not reset_optimizer and not kwargs.get("reset_meters"):
        _go_on_counting(trainer.cfg, extra)
    return extra


def _patience() -> dict[str, Any]:
    """fairseq-train keeps the best score, and the validations since, on a function."""
    return vars(command.should_stop_early) if (command := running_command("train")) else {}


def _go_on_counting(cfg: Any, extra: dict[str, Any]) -> None:
    if cfg.checkpoint.patience <= 0 or "best" not in extra:
        return
    count = extra.get(_SINCE_BEST, 0)
    _patience().update(best=extra["best"], num_runs=count)
    if count >= cfg.checkpoint.patience:
        logger.info(f"this run has ended already: {count} validations brought no gain")
        cfg.optimization.max_epoch = -1


@replaces(Trainer, "state_dict")
def _save_without_absolute_paths(original: Callable[..., Any], trainer: Trainer) -> Any:
    state = original(trainer)
    if hasattr(trainer.task, "portable_settings"):
        state["cfg"] = trainer.task.portable_settings(state["cfg"])
        state["extra_state"][_SINCE_BEST] = _patience().get("num_runs", 0)
        return as_plain_data(state)
    return state


def as_plain_data(state: dict[str, Any]) -> dict[str, Any]:
    """A checkpoint that torch's safe loading takes. The model's flags are kept beside `cfg`."""
    flags = vars(state["cfg"]["model"])
    settings = {**state["cfg"], "model": {"_name": flags["_name"]}}
    return {**state, "cfg": settings, _MODEL_FLAGS: flags}


@replaces(checkpoint_utils, "torch_persistent_save")
def _save_or_say_why_not(
    original: Callable[..., None], state: Any, path: str, async_write: bool = False
) -> None:
    """On a full disk, fairseq logs a traceback and leaves its scratch file."""
    if async_write or "://" in path:
        return original(state, path, async_write)
    remove_leftovers(path)
    return save(state, path)


def save(state: Any, path: str) -> None:
    """Write a checkpoint, which appears only when it is whole."""
    with replacing(path) as scratch, open(scratch, "wb") as file:
        try:
            torch.save(state, file)
        except RuntimeError as error:  # torch fails again as it closes the archive.
            raise error.__context__ if isinstance(error.__context__, OSError) else error from None


@replaces(PathManager, "copy")
def _copy_whole(original: Callable[..., Any], source: str, target: str, **kwargs: Any) -> Any:
    """checkpoint_last.pt is written as a copy, which a kill would otherwise leave cut short."""
    if not kwargs.get("overwrite") or not os.path.isfile(source) or "://" in target:
        return original(source, target, **kwargs)
    remove_leftovers(target)
    with replacing(target) as scratch:
        shutil.copyfile(source, scratch)
    return True
