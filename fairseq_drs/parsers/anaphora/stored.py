"""What a trained head needs besides its weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.records import record_of

HEAD_VERSION = 2  # A change to a head's features or layers takes a new one.


@dataclass(frozen=True)
class HeadSettings:
    """A head's sizes and thresholds, as a model folder states them."""

    model_dim: int
    pair_dim: int
    dropout: float
    source_dropout: float
    # The least chances at which a pronoun is linked, and a name or a description.
    pronoun_threshold: float
    noun_threshold: float
    head_version: int = 1

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> HeadSettings:
        settings = record_of(cls, dict(fields))
        if settings.head_version > HEAD_VERSION:
            raise DrsError("this model's head for anaphora needs a newer fairseq-drs.")
        return settings
