"""Where a model computes, and how precisely."""

from __future__ import annotations

import torch

from fairseq_drs.errors import DrsError


def choose_device(name: str | None = None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise DrsError(f"cannot use the device {name!r}: {str(error).splitlines()[0]}") from error
    return device


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # oneDNN also offers bfloat16 where it only emulates it, which is slower than float32.
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def encoder_dtype(device: torch.device, exact: bool) -> torch.dtype:
    return torch.bfloat16 if not exact and has_fast_bf16(device) else torch.float32
