"""Every change that the plugin makes to fairseq itself. Importing this module applies them."""

from __future__ import annotations

import argparse
import importlib.util
import logging
import os
import shutil
import socket
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from functools import partial, wraps
from itertools import islice
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any

import torch
from torch.multiprocessing.spawn import ProcessExitedException, spawn

from fairseq_drs.errors import DrsError
from fairseq_drs.textfiles import read_lines, replacing, write_lines

# Importing fairseq gives the root logger a handler and sets it to DEBUG.
_handlers, _level = logging.root.handlers[:], logging.root.level
_disabled = logging.root.manager.disable
logging.disable(logging.INFO)
from fairseq import checkpoint_utils  # noqa: E402
from fairseq.distributed import utils as distributed_utils  # noqa: E402
from fairseq.file_io import PathManager  # noqa: E402
from fairseq.trainer import Trainer  # noqa: E402

logging.disable(_disabled)
logging.root.handlers[:] = _handlers
logging.root.setLevel(_level)

if "fairseq_cli" in sys.modules:
    # One of fairseq's commands imported fairseq before us, and so got DEBUG by accident.
    if logging.root.level == logging.DEBUG:
        logging.root.setLevel(os.environ.get("LOGLEVEL", "INFO").upper())
    warnings.filterwarnings("ignore", module=r"fairseq\.|hydra\.")
    for _message in ("'pin_memory'", "Support for mismatched", r"\s*'config' is validated"):
        warnings.filterwarnings("ignore", _message)
    # It has four lines to say about each line that is typed in.
    logging.getLogger("fairseq.tasks.fairseq_task").setLevel(logging.WARNING)

# Legacy-style settings are a Namespace. Safe loading stays on for everything else.
torch.serialization.add_safe_globals([argparse.Namespace])

CHECKPOINT_FILE = "checkpoint_file"  # The key under which a loaded task state names its file.


def _replaces(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Put the decorated function, which gets the original first, in the place of `owner.name`."""

    def install(patch: Callable[..., Any]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def patched(*args: Any, **kwargs: Any) -> Any:
            return patch(original, *args, **kwargs)

        setattr(owner, name, patched)

    return install


def _running_command(name: str) -> ModuleType | None:
    """The module of ``fairseq-NAME``, whether its script started it or ``python -m``."""
    main, name = sys.modules["__main__"], f"fairseq_cli.{name}"
    started_as = getattr(getattr(main, "__spec__", None), "name", None)
    return main if started_as == name else sys.modules.get(name)


@_replaces(sys, "excepthook")
def _report_without_traceback(
    original: Callable[..., None],
    kind: type[BaseException],
    error: BaseException,
    trace: TracebackType | None,
) -> None:
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(trace))
    if isinstance(error, DrsError) and any("fairseq_cli" in file for file in files):
        print(f"error: {error}", file=sys.stderr)
    else:
        original(kind, error, trace)


def read_interactive_input_cleanly() -> None:
    """fairseq-interactive keeps a byte-order mark, and crashes on another encoding."""
    if command := _running_command("interactive"):
        vars(command)["buffered_read"] = _read_clean_lines


def _read_clean_lines(path: str, buffer_size: int) -> Iterator[list[str]]:
    lines = read_lines(path)
    while buffer := [line.strip() for line in islice(lines, buffer_size)]:
        yield buffer


def _binarise_again_if_killed(original: Callable[..., None], args: argparse.Namespace) -> None:
    """fairseq-preprocess refuses to overwrite dictionaries, even those of a run that died."""
    if args.task != "drs_parsing":
        return original(args)
    unfinished = Path(args.destdir, ".unfinished")
    given = {args.source_lang: args.srcdict, args.target_lang: args.tgtdict or args.only_source}
    for path in (Path(args.destdir, f"dict.{side}.txt") for side in given if not given[side]):
        if path.exists() and not unfinished.exists():
            raise DrsError(f"{path}: exists already. Remove it, or name another --destdir.")
        path.unlink(missing_ok=True)
    write_lines(unfinished, [])
    try:
        original(args)
    except FileNotFoundError as error:
        raise DrsError(f"{error.filename}: no such file.") from error
    return unfinished.unlink()


if _preprocess := _running_command("preprocess"):
    _replaces(_preprocess, "main")(_binarise_again_if_killed)


@_replaces(checkpoint_utils, "load_checkpoint_to_cpu")
def _load_naming_the_file(
    original: Callable[..., Any], path: str, *args: Any, **kwargs: Any
) -> Any:
    try:
        state = original(path, *args, **kwargs)
    except Exception as error:  # Unpickling garbage can raise anything.
        cause = getattr(error, "strerror", None) or "it is damaged, or is not a fairseq checkpoint"
        raise DrsError(f"{path}: cannot load this checkpoint: {cause}.") from error
    state.setdefault("task_state", {})[CHECKPOINT_FILE] = str(path)
    return state


@_replaces(checkpoint_utils, "get_maybe_sharded_checkpoint_filename")
def _require_checkpoint(original: Callable[..., str], *args: Any, **kwargs: Any) -> str:
    path = original(*args, **kwargs)
    if not PathManager.exists(path):
        raise _MissingCheckpointError(f"{path}: no such checkpoint.")
    return path


class _MissingCheckpointError(DrsError, OSError):
    """Still the OSError that fairseq raises."""


@_replaces(Trainer, "load_checkpoint")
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


@_replaces(Trainer, "state_dict")
def _save_without_absolute_paths(original: Callable[..., Any], trainer: Trainer) -> Any:
    state = original(trainer)
    if hasattr(trainer.task, "portable_settings"):
        state["cfg"] = trainer.task.portable_settings(state["cfg"])
    return state


@_replaces(PathManager, "copy")
def _copy_whole(original: Callable[..., Any], source: str, target: str, **kwargs: Any) -> Any:
    """checkpoint_last.pt is written as a copy, which a kill would otherwise leave cut short."""
    if not kwargs.get("overwrite") or not os.path.isfile(source) or "://" in target:
        return original(source, target, **kwargs)
    with replacing(target) as scratch:
        shutil.copyfile(source, scratch)
    return True


@_replaces(distributed_utils, "_broadcast_object_slow")
def _broadcast_without_torch_load(
    _: Any, obj: Any, src_rank: int, group: Any, dist_device: torch.device
) -> Any:
    """fairseq re-reads the object with `torch.load`, which refuses it on resuming."""
    box = [obj]
    torch.distributed.broadcast_object_list(box, src=src_rank, group=group, device=dist_device)
    return box[0]


@_replaces(distributed_utils, "call_main")
def _distribute(original: Callable[..., None], cfg: Any, main: Any, **kwargs: Any) -> None:
    """fairseq starts one worker for each GPU, and so none on a CPU."""
    if cfg.common.bf16 and importlib.util.find_spec("torch_xla") is None:
        raise DrsError("--bf16 is fairseq's flag for TPUs. Use --autocast-bf16.")
    settings = cfg.distributed_training
    if int(os.environ.get("WORLD_SIZE", 1)) > 1 and "LOCAL_RANK" in os.environ:
        if settings.distributed_init_method in (None, "env://"):  # Under torchrun.
            settings.distributed_init_method = "env://"
            settings.distributed_world_size = int(os.environ["WORLD_SIZE"])
            settings.distributed_rank = int(os.environ["RANK"])
            settings.device_id = int(os.environ["LOCAL_RANK"])
            settings.distributed_no_spawn = True
    workers = settings.distributed_world_size
    if workers == 1 or cfg.common.tpu or (torch.cuda.is_available() and not cfg.common.cpu):
        return original(cfg, main, **kwargs)
    settings.distributed_backend = "gloo"
    settings.ddp_backend = "legacy_ddp"
    settings.distributed_no_spawn = True
    if settings.distributed_init_method is not None:
        return original(cfg, main, **kwargs)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        settings.distributed_init_method = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    settings.distributed_rank = None
    threads = max(1, torch.get_num_threads() // workers)
    worker = partial(_cpu_worker, threads=threads, main=main, cfg=cfg, kwargs=kwargs)
    try:
        spawn(worker, nprocs=workers)
    except ProcessExitedException as error:
        raise DrsError(f"a worker stopped: {error}") from error


def _cpu_worker(index: int, threads: int, main: Any, cfg: Any, kwargs: dict[str, Any]) -> None:
    import fairseq_drs.registration  # noqa: F401 (--user-dir now finds the package imported)

    torch.set_num_threads(threads)
    try:
        distributed_utils.distributed_main(index, main, cfg, kwargs)
    except DrsError as error:
        sys.exit(f"error: {error}")
