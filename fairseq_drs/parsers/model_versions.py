"""The versions that a stored model states.

Its inputs are made by the tokeniser, the cutting of sentences, the word lists and the reading of
values. `tests/formats/test_inputs.py` fails on any change to that code, until this is considered.
"""

from collections.abc import Mapping
from typing import Any

from fairseq_drs.base.errors import DrsError

INPUT_VERSION = 1
CHECKPOINT_VERSIONS = {"format_version": 4, "input_version": INPUT_VERSION}


def require_versions(task_state: Mapping[str, Any], checkpoint: object) -> None:
    """Refuse a checkpoint from a later release."""
    if (version := task_state["format_version"]) > CHECKPOINT_VERSIONS["format_version"]:
        raise DrsError(f"{checkpoint}: format version {version} needs a newer fairseq-drs.")
    require_inputs(task_state["input_version"], checkpoint)


def require_inputs(version: int, model: object) -> None:
    """Refuse a model that was trained with a later tokeniser or later word lists."""
    if version != INPUT_VERSION:
        raise DrsError(f"{model}: its inputs, version {version}, need a newer fairseq-drs.")
