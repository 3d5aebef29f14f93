"""Updates the settings and the weights of an older model folder or checkpoint as it is opened.

An older pointer can also stand in a newer format, if it was exported or adapted since. It loads as
today's network, in which the layers that it lacked are frozen and have no effect.
"""

from argparse import Namespace
from collections.abc import MutableMapping
from dataclasses import asdict
from typing import Any

from fairseq_drs.parsers.migration.choices import SeparateChoices

Fields = MutableMapping[str, Any]
CHECKPOINT_CLASSES = [Namespace]  # Format 1 holds its flags in one. Safe loading allows no other.
_PATTERNS = 256  # The ways to fill some of a word's eight slots.
_UNSEEN = -1e4  # A bias that leaves a position no attention at all.


def update_description(fields: Fields) -> None:
    """Update the content of a ``model.json``."""
    architecture, settings = fields.get("architecture"), fields.get("settings")
    if fields["format_version"] == 1:
        fields["kind"] = "pointer" if architecture == "drs_pointer" else "sequence"
    if fields["format_version"] < 3:
        fields["input_version"] = 1
    if isinstance(settings, dict):
        _update_settings(settings, str(architecture), fields["format_version"])


def update_checkpoint(state: Fields) -> None:
    """Update a loaded checkpoint of this plugin."""
    task, flags = state["task_state"], vars(state["cfg"].model)
    if task["format_version"] < 3:
        task["input_version"] = 1
    _update_settings(flags, flags["arch"], task["format_version"])
    update_weights(state["model"])


def _update_settings(flags: Fields, architecture: str, version: int) -> None:
    if version < 3:
        flags.setdefault("freezes_unused", False)  # Its optimiser has a state for every weight.
        if "lstm" in architecture and flags.get("decoder_cells") is None:
            flags["decoder_cells"] = 2
    if architecture == "drs_pointer" and version < 3 and flags.get("network_version", 1) == 1:
        flags.setdefault("candidate_version", 1)
        flags["network_version"], flags["distance_bounds"] = 2, [0, 1, 2, 3, 4, 6, 9, 14]
        flags["frozen_layers"] = ["notations", "pattern_scores"]
        old = {"edge": 0.5, "only_edge": 0.1, "repeated_role": 0.9, "longest_segment": 60}
        flags["thresholds"] = old | {"joining_edge": 0.0, "separate": asdict(SeparateChoices())}
    if flags.get("network_version") == 2:
        newer = ["glosses", "context_key_value", "context_bias"]
        flags["network_version"] = 3
        flags["frozen_layers"] = [*flags.get("frozen_layers", ()), *newer]


def update_weights(tensors: Fields) -> None:
    """Give each pointer among these torch weights the layers that it did not have."""
    for name in [key for key in tensors if key.endswith("network.pair_scores.weight")]:
        prefix, pairs = name.removesuffix("pair_scores.weight"), tensors[name]
        if (bias := tensors.get(f"{prefix}input.bias")) is None:
            continue
        dim, zeros = len(bias), bias.new_zeros
        if f"{prefix}notations.weight" not in tensors:
            tensors.pop(f"{prefix}standardiser.batches", None)
            tensors[f"{prefix}notations.weight"] = zeros(2, 2 * dim)
            tensors[f"{prefix}pattern_scores.weight"] = zeros(_PATTERNS, dim)
            tensors[f"{prefix}pattern_scores.bias"] = zeros(_PATTERNS)
        if f"{prefix}glosses.weight" not in tensors:
            from fairseq_drs.text.wordnet import glosses  # This imports numpy.

            tensors[f"{prefix}glosses.weight"] = zeros(pairs.shape[-1], glosses.DIM)
            layer = 0
            while (path := f"{prefix}node_layers.{layer}.") + "bias" in tensors:
                tensors[f"{path}context_key_value.weight"] = zeros(2 * dim, dim)
                tensors[f"{path}context_key_value.bias"] = zeros(2 * dim)
                tensors[f"{path}context_bias"] = zeros(tensors[f"{path}bias"].shape) + _UNSEEN
                layer += 1
