"""What a checkpoint records about its data, and what it must not."""

import os
from argparse import Namespace
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.fairseq_patches.checkpoints import CHECKPOINT_FILE
from fairseq_drs.parsers.model_versions import CHECKPOINT_VERSIONS, require_versions
from fairseq_drs.parsers.sequence.inputs import SymbolInputs

_DATA_SETTINGS = ("release", "notation", "tokenizer", "target_units")


def describe(inputs: SymbolInputs) -> dict[str, Any]:
    """What a checkpoint records of its data, so that other data can be refused."""
    return {
        **CHECKPOINT_VERSIONS,
        **{name: getattr(inputs.folder.manifest, name) for name in _DATA_SETTINGS},
        "dictionaries": {name: each.digest for name, each in inputs.dictionaries.items()},
    }


def verify(state: dict[str, Any], inputs: SymbolInputs) -> None:
    """Refuse a checkpoint that was trained on data which this folder does not match."""
    checkpoint, folder = state.get(CHECKPOINT_FILE, "the checkpoint"), inputs.folder
    advice = "Use the data folder that it was trained on."
    if "dictionaries" not in state:
        raise DrsError(f"{checkpoint}: was not trained with --task drs_parsing.")
    require_versions(state, checkpoint)
    for name in _DATA_SETTINGS:
        if state[name] != (ours := getattr(folder.manifest, name)):
            raise DrsError(
                f"{checkpoint}: was trained with {name.replace('_', ' ')} {state[name]}, but "
                f"{folder.path} has {ours}, and so other dictionaries. {advice}"
            )
    for name, digest in state["dictionaries"].items():
        path = folder.dictionary_file(name)
        if not path.exists() or inputs.dictionary(name).digest != digest:
            raise DrsError(
                f"{checkpoint}: was trained with another dictionary than {path}. {advice}"
            )


def without_absolute_paths(settings: Any) -> Any:
    """A copy of nested settings. Paths that are only a record keep just their last name."""
    if isinstance(settings, Namespace):
        return Namespace(**without_absolute_paths(vars(settings)))
    if isinstance(settings, dict):
        return {key: without_absolute_paths(value) for key, value in settings.items()}
    if isinstance(settings, list):
        return [without_absolute_paths(value) for value in settings]
    if isinstance(settings, str) and os.path.isabs(settings.removeprefix("file://")):
        return os.path.basename(os.path.normpath(settings))
    return settings
