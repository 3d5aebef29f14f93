"""Where a model computes, and how precisely."""

import torch

from fairseq_drs.base.errors import DrsError


def choose_device(name: str | None = None) -> torch.device:
    """The named device, or a GPU if there is one. One that does not work is refused."""
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise DrsError(f"cannot use the device {name!r}: {str(error).splitlines()[0]}") from error
    return device


def has_fast_bf16(device: torch.device) -> bool:
    """Whether bfloat16 is faster than 32 bits there."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device.type != "cpu" or not torch.cpu._is_avx512_bf16_supported():
        return False
    # Without AMX, only AMD's CPUs gain from these instructions. SSE4a tells them from Intel's.
    features: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.cpu._is_amx_tile_supported() or bool(features.get("sse4a"))


def encoder_dtype(device: torch.device, bf16: bool) -> torch.dtype:
    """The encoder's precision: 32 bits by default, since in 16 a result depends on its batch."""
    return torch.bfloat16 if bf16 and has_fast_bf16(device) else torch.float32
