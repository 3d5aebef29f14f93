"""Starting several processes, also on a CPU and under torchrun."""

from __future__ import annotations

import importlib.util
import os
import socket
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from fairseq.distributed import utils as distributed_utils
from torch.multiprocessing.spawn import ProcessExitedException, spawn

from fairseq_drs.errors import DrsError
from fairseq_drs.fairseq_patches.patching import replaces


@replaces(distributed_utils, "_broadcast_object_slow")
def _broadcast_without_torch_load(
    _: Any, obj: Any, src_rank: int, group: Any, dist_device: torch.device
) -> Any:
    """fairseq re-reads the object with `torch.load`, which refuses it on resuming."""
    box = [obj]
    torch.distributed.broadcast_object_list(box, src=src_rank, group=group, device=dist_device)
    return box[0]


@replaces(distributed_utils, "call_main")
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
    torch.set_num_threads(threads)
    try:
        distributed_utils.distributed_main(index, main, cfg, kwargs)
    except DrsError as error:
        sys.exit(f"error: {error}")
