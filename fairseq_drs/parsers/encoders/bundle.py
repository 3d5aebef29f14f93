"""An encoder inside a model folder: its usual configuration and tokenizer, and our weights file.

In 8 bits, a matrix has whole numbers and a scale for each row, under its name and ``.scale``.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from fairseq_drs.base.errors import DrsError

WEIGHTS, TOKENIZER, SCALE = "bundled.safetensors", "tokenizer.json", ".scale"
FULL, HALF, INT8 = "full", "half", "int8"
# Without VNNI, a CPU adds two products of bytes in 16 bits. Weights within 63 cannot overflow that.
# Only the table of words is looked up, and never multiplied.
_LARGEST_WEIGHT, _LARGEST_EMBEDDING = 63, 127
_SMALLEST_MATRIX = 100  # Numbers. Less is not worth rounding.

Arrays = dict[str, np.ndarray]


def is_bundle(folder: Path) -> bool:
    """Whether the folder holds an encoder in this module's form."""
    return (folder / WEIGHTS).is_file()


def write(folder: Path, weights: Mapping[str, np.ndarray], precision: str) -> None:
    """Store an encoder's weights. In 8 bits, each row of a large matrix gets a scale."""
    stored: Arrays = {}
    for name, value in weights.items():
        added = "embeddings" in name and "word" not in name
        if precision == INT8 and value.ndim == 2 and value.size > _SMALLEST_MATRIX and not added:
            largest = _LARGEST_EMBEDDING if "word_embeddings" in name else _LARGEST_WEIGHT
            scale = stored[name + SCALE] = np.abs(value).max(1).clip(1e-8) / largest
            stored[name] = np.round(value / scale[:, None]).astype(np.int8)
        else:
            stored[name] = value.astype(np.float32 if precision == FULL else np.float16)
    (folder / WEIGHTS).write_bytes(save(stored))


def read(folder: Path) -> Arrays:
    """An encoder's weights, as they are stored."""
    return read_arrays(folder / WEIGHTS)


def read_arrays(path: Path) -> Arrays:
    """A safetensors file, without torch."""
    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise DrsError(f"{path}: cannot load these weights: {error}") from error


def as_floats(stored: Arrays) -> Arrays:
    """Stored weights in 32 bits, with their scales applied."""
    return {
        name: value * stored[name + SCALE][:, None] if name + SCALE in stored else value.astype("f")
        for name, value in stored.items()
        if not name.endswith(SCALE)
    }
