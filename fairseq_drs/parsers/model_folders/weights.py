"""The weights file of a model folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from fairseq_drs.base.errors import DrsError
from fairseq_drs.parsers.migration.files import update_weights
from fairseq_drs.parsers.model_folders.description import DESCRIPTION, WEIGHTS


def write_weights(path: Path, members: Sequence[Mapping[str, Tensor]], half: bool) -> None:
    """The members of an ensemble in one file. With `half`, in 16 bits."""
    tensors = {
        f"{number}.{name}": (value.half() if half and value.is_floating_point() else value).clone()
        for number, member in enumerate(members)
        for name, value in member.items()
    }
    path.write_bytes(save(tensors))


def _load(path: Path) -> dict[str, Tensor]:
    try:
        tensors = load_file(path)
    except (OSError, SafetensorError) as error:
        raise DrsError(f"{path}: cannot load these weights: {error}") from error
    update_weights(tensors)
    return tensors


def member_weights(folder: Path, member: int) -> dict[str, Tensor]:
    """One member's part of a folder's weights."""
    prefix, tensors = f"{member}.", _load(folder / WEIGHTS)
    return {key.removeprefix(prefix): tensors[key] for key in tensors if key.startswith(prefix)}


def read_weights(path: Path, members: Sequence[nn.Module]) -> None:
    """Fill these modules, which have the layout of the models that were exported."""
    try:
        nn.ModuleList(members).load_state_dict(_load(path))
    except RuntimeError as error:
        raise DrsError(f"{path}: these weights do not fit {DESCRIPTION}.") from error
