"""All that a trained pointer needs besides its weights, as checkpoints and folders store it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.records import DamageError, record_of
from fairseq_drs.parsers.pointer.calibration import Calibration
from fairseq_drs.parsers.pointer.candidates.inventory import Inventory
from fairseq_drs.parsers.pointer.candidates.proposer import RULES, Proposer
from fairseq_drs.parsers.pointer.labels import SOMETHING
from fairseq_drs.parsers.pointer.thresholds import Thresholds
from fairseq_drs.parsers.pointer.traits import TRAITS

_SHORTEST_SEGMENT = 8
# The settings that no flag gives, and that a run which goes on must keep.
NETWORK_SHAPE = ("network_version", "distance_bounds", "frozen_layers")
LEARNED = ("inventory", "candidate_version", "thresholds", *NETWORK_SHAPE)


@dataclass(frozen=True)
class Setup:
    """What decoding and the candidates need of a model's settings."""

    inventory: Inventory
    candidate_version: int
    thresholds: Thresholds
    calibrations: dict[str, Calibration] = field(default_factory=dict)  # By notation.

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> Setup:
        setup = record_of(cls, dict(settings))
        if (version := setup.candidate_version) not in RULES:
            raise DrsError(f"this model's candidates, version {version}, need a newer fairseq-drs.")
        if setup.thresholds.longest_segment < _SHORTEST_SEGMENT:
            raise DamageError(f"longest_segment is under {_SHORTEST_SEGMENT}")
        if SOMETHING.text not in setup.inventory.labels:
            raise DamageError("the inventory lacks labels")
        if not TRAITS.keys() >= set(setup.inventory.traits):
            raise DamageError("the inventory has an unknown trait")
        if any(len(each.weights) != 3 for each in setup.calibrations.values()):
            raise DamageError("a calibration lacks weights")
        return setup

    @property
    def proposer(self) -> Proposer:
        return Proposer(self.candidate_version, self.inventory)
