"""Starting several processes, also on a CPU and under torchrun."""

import importlib.util
import logging
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from fairseq.distributed import utils as distributed_utils
from fairseq.models import distributed_fairseq_model
from torch.multiprocessing.spawn import ProcessExitedException, spawn

from fairseq_drs.base.errors import DrsError
from fairseq_drs.fairseq_patches.patching import replaces

logger = logging.getLogger(__name__)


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
    if cfg.common.tpu and importlib.util.find_spec("torch_xla") is None:
        _without_tpu(cfg)
    settings = cfg.distributed_training
    if int(os.environ.get("WORLD_SIZE", 1)) > 1 and "LOCAL_RANK" in os.environ:
        if settings.distributed_init_method in (None, "env://"):  # Under torchrun.
            settings.distributed_init_method = "env://"
            settings.distributed_world_size = int(os.environ["WORLD_SIZE"])
            settings.distributed_rank = int(os.environ["RANK"])
            settings.device_id = int(os.environ["LOCAL_RANK"])
            settings.distributed_no_spawn = True
    if getattr(cfg.task, "share_batch", False) and cfg.model is not None:
        _share_batch(cfg)
    workers = settings.distributed_world_size
    on_gpu = torch.cuda.is_available() and not cfg.common.cpu
    if cfg.common.fp16 and not on_gpu:  # fairseq flattens gradients only on a GPU.
        cfg.common.fp16_no_flatten_grads = True
    if cfg.common.tpu or on_gpu:
        return original(cfg, main, **kwargs)
    if workers > 1:
        settings.distributed_backend = "gloo"
        settings.distributed_no_spawn = True
    if workers == 1 or settings.distributed_init_method is not None:
        with _gpus_hidden():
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


@contextmanager
def _gpus_hidden() -> Iterator[None]:
    """Despite ``--cpu``, fairseq clips gradients, greets workers and picks its Adam on any GPU."""
    is_available, torch.cuda.is_available = torch.cuda.is_available, lambda: False
    try:
        yield
    finally:
        torch.cuda.is_available = is_available


def _without_tpu(cfg: Any) -> None:
    """fairseq takes ``--bf16`` to mean a TPU, though its trainer can do without one."""
    if not cfg.common.bf16:
        raise DrsError("--tpu needs torch_xla, which is not installed.")
    for group in cfg.values():
        if getattr(group, "tpu", False):
            group.tpu = False


def _share_batch(cfg: Any) -> None:
    settings, data = cfg.distributed_training, cfg.dataset
    available, whole = settings.distributed_world_size, data.batch_size or 0
    workers = max(n for n in range(1, available + 1) if whole % n == 0)
    if workers < available:
        if settings.distributed_init_method is not None or settings.distributed_port > 0:
            raise DrsError(f"--share-batch: {available} workers cannot share a batch of {whole}.")
        settings.distributed_world_size = workers
        settings.nprocs_per_node = min(settings.nprocs_per_node, workers)
    data.batch_size = whole // workers or None
    data.max_tokens = data.max_tokens and data.max_tokens // workers
    if available > 1:
        size = f"{whole} documents" if whole else f"{data.max_tokens * workers} tokens"
        logger.warning(f"{workers} of {available} workers share each batch of {size}")


@replaces(distributed_fairseq_model, "DistributedDataParallel")
def _also_on_a_cpu(original: Callable[..., Any], module: Any, **options: Any) -> Any:
    """fairseq names a GPU to torch's DDP even for a model that is on none."""
    if next(module.parameters()).device.type == "cpu":
        options |= {"device_ids": None, "output_device": None}
    return original(module, **options)


def _cpu_worker(index: int, threads: int, main: Any, cfg: Any, kwargs: dict[str, Any]) -> None:
    torch.set_num_threads(threads)
    try:
        with _gpus_hidden():
            distributed_utils.distributed_main(index, main, cfg, kwargs)
    except DrsError as error:
        sys.exit(f"error: {error}")
