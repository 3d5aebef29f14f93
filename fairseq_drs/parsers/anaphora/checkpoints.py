"""What ties a head's checkpoint to the encoder that it learned over."""

from collections.abc import Mapping
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.model_versions import require_versions


def encoder_record(encoder: LanguageModel) -> list[Any]:
    """All that decides an encoder's vectors, as a checkpoint stores it."""
    return [encoder.identity, encoder.pieces, *map(list, encoder.layer_groups)]


def verify_checkpoint(task_state: Mapping[str, Any], encoder: LanguageModel, name: object) -> None:
    """Refuse a checkpoint that is no head, or whose head read other vectors."""
    if "encoder" not in task_state:
        raise DrsError(f"{name}: was not trained with --task drs_anaphora.")
    require_versions(task_state, name)
    if task_state["encoder"] != encoder_record(encoder):
        raise DrsError(f"{name}: was trained over another encoder than this model's.")
