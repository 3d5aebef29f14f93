"""The ONNX files of a model folder."""

from dataclasses import dataclass
from pathlib import Path

from fairseq_drs.parsers.model_folders.description import GRAPHS

ENCODING, QUICK_ENCODING, READING, LINKING, HEAD = "encode", "encode-int8", "read", "link", "head"


def path_of(folder: Path, name: str) -> Path:
    """Where a model folder keeps the ONNX file with this name."""
    return folder / GRAPHS / f"{name}.onnx"


@dataclass(frozen=True)
class OnnxFiles:
    """What ``model.json`` says of a folder's ONNX files."""

    weights: dict[str, list[str]]  # For each file, the names of those that it takes.
    padding: int  # The encoder's piece for it.
    positions: int  # The most that the encoder has.
