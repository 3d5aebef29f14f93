"""What a trained head needs besides its weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from fairseq_drs.errors import DrsError
from fairseq_drs.records import record_of

if TYPE_CHECKING:
    from fairseq_drs.encoders.language_model import LanguageModel

HEAD_VERSION = 1  # Of its features and its layers.
CHECKPOINT_VERSION = 2


@dataclass(frozen=True)
class HeadSettings:
    model_dim: int
    pair_dim: int
    dropout: float
    source_dropout: float
    # The least chances at which a pronoun is linked, and a name or a description.
    pronoun_threshold: float
    noun_threshold: float
    head_version: int = HEAD_VERSION

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> HeadSettings:
        settings = record_of(cls, dict(fields))
        if settings.head_version > HEAD_VERSION:
            raise DrsError("this model's head for anaphora needs a newer fairseq-drs.")
        return settings


def encoder_record(encoder: LanguageModel) -> list[Any]:
    return [encoder.identity, encoder.pieces, *map(list, encoder.layer_groups)]


def verify_checkpoint(task_state: Mapping[str, Any], encoder: LanguageModel, name: object) -> None:
    if "encoder" not in task_state:
        raise DrsError(f"{name}: was not trained with --task drs_anaphora.")
    if (version := task_state["format_version"]) > CHECKPOINT_VERSION:
        raise DrsError(f"{name}: format version {version} needs a newer fairseq-drs.")
    if task_state["encoder"] != encoder_record(encoder):
        raise DrsError(f"{name}: was trained over another encoder than this model's.")
