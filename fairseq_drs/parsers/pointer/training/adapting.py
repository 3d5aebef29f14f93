"""Starting a run from a model folder, such as a shipped one."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fairseq_drs.base.errors import DrsError
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.locations import resolved
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import NOTATION_NAMES
from fairseq_drs.parsers.encoders import tuning
from fairseq_drs.parsers.model_folders.description import (
    DATA,
    POINTER,
    Description,
    naming_damage,
    open_whole,
)
from fairseq_drs.parsers.model_folders.weights import member_weights
from fairseq_drs.parsers.pointer.candidates.inventory import SLOTS, Inventory
from fairseq_drs.parsers.pointer.network.scorer import FIRST_ROLE
from fairseq_drs.parsers.pointer.stored import NETWORK_SHAPE, Setup
from fairseq_drs.parsers.pointer.traits import TRAITS

# What the weights depend on, and so what a run cannot choose for itself.
SIZES = (
    *("model_dim", "ffn_dim", "attention_heads", "encoder_layers", "decoder_layers"),
    *("pointer_dim", "bridge_lemmas"),
)
FIXED = ("lm", "lm_revision", "lm_pieces", *SIZES)
_TUNING = ("tune_lm", *tuning.SETTINGS)
_ENCODER = "embedder."
ANTECEDENTS = "antecedents."  # The weights that only training has, and no model folder.
# The weights that belong to one encoder's vectors.
_READING = ("network.standardiser.", "network.input.", "network.direct_query.")


class Start(NamedTuple):
    """The weights that a run starts from, and the inventory that they were learned with."""

    origin: str  # The flag and its value, for messages.
    weights: dict[str, Tensor]
    inventory: Inventory
    same_vectors: bool  # If not, the layers that read the encoder start anew.

    def load_into(self, model: nn.Module, inventory: Inventory) -> None:
        """`inventory` may have more labels, roles, features and traits, after the old ones.

        Those start from the mean of the old, so none is chosen before it is learned.
        """
        current = model.state_dict()
        fresh = (_ENCODER, ANTECEDENTS, *(() if self.same_vectors else (*_READING, "space.")))
        weights = {key: each for key, each in current.items() if key.startswith(fresh)}
        weights |= {
            key: each
            for key, each in self.weights.items()
            if not key.startswith(fresh) or (key.startswith(_ENCODER) and key in current)
        }
        try:
            for key, rows in self._old_rows(inventory).items():
                old = weights[key].to(current[key])
                mean = old.mean(0).expand_as(current[key])
                weights[key] = mean.index_copy(0, torch.tensor(rows), old)
            nn.Module.load_state_dict(model, weights)
        except (RuntimeError, IndexError, KeyError) as error:
            raise DrsError(f"{self.origin}: its weights do not fit its description.") from error

    def load_space(self, space: nn.Module | None) -> None:
        """Load the lemma vectors, which a multilingual model needs to read its training text."""
        if space is not None and self.same_vectors:
            space.load_state_dict({key: self.weights[f"space.{key}"] for key in space.state_dict()})

    def _old_rows(self, inventory: Inventory) -> dict[str, list[int]]:
        """For each weight that grows with the inventory, where its old rows go."""
        old, new = len(self.inventory.labels), len(inventory.labels)
        slots = range(2 * new, 2 * new + len(SLOTS))
        layers = {
            "label_scores": [*range(old), *range(new, new + old), *slots],
            "pair_scores": list(range(FIRST_ROLE + len(self.inventory.roles))),
        }
        if self.inventory.traits:
            layers["forms.traits"] = list(range(sum(len(TRAITS[t]) for t in self.inventory.traits)))
        rows = {f"network.{k}.{end}": v for k, v in layers.items() for end in ("weight", "bias")}
        rows["network.features.weight"] = list(range(len(self.inventory.features)))
        return rows | {"network.labels.weight": list(range(old))}


def whole_model(name: str, data: DataFolder, args: Namespace) -> Start:
    """Give `args` the model's settings. The weights are those of the member for their seed."""
    origin = f"--start-from {name}"
    folder, about, inventory = _take_network(origin, name, data, args)
    if unknown := set(data.languages) - set(about.languages):
        raise DrsError(f"{origin}: it was not trained on {min(unknown)}.")
    layers = () if getattr(args, "own_layers", False) else ("lm_layers",)
    _take(about, args, (*FIXED, *layers, *(_TUNING if about.settings.get("tune_lm") else ())))
    same_layers = args.lm_layers == about.settings["lm_layers"]
    if not same_layers and about.languages != ["en"]:
        raise DrsError(f"{origin}: it translates words by its own layers. Leave out --lm-layers.")
    args.lm = resolved(args.lm, folder / DATA)
    shared = {key: value for key, value in member_weights(folder, 0).items() if "space." in key}
    weights = member_weights(folder, (args.seed - 1) % about.members) | shared
    return Start(origin, weights, inventory, same_layers)


def without_encoder(name: str, data: DataFolder, args: Namespace) -> Start:
    """A student has its teacher's network, over an encoder of its own.

    With more languages, it also learns its own inventory, since it needs a glossary.
    """
    origin, fresh = f"--student-of {name}", "inventory" not in args
    folder, about, inventory = _take_network(origin, name, data, args)
    if fresh and data.languages != ["en"]:
        del args.inventory
    if about.languages != ["en"]:
        raise DrsError(f"{origin}: it translates words by its own encoder. Name an English model.")
    _take(about, args, SIZES)
    weights = member_weights(folder, (args.seed - 1) % about.members).items()
    return Start(origin, {k: v for k, v in weights if not k.startswith(_ENCODER)}, inventory, False)


def _take(about: Description, args: Namespace, flags: Sequence[str]) -> None:
    vars(args).update({flag: about.settings.get(flag, getattr(args, flag, None)) for flag in flags})


def _take_network(
    origin: str, name: str, data: DataFolder, args: Namespace
) -> tuple[Path, Description, Inventory]:
    folder, about = open_whole(name)
    if about.kind != POINTER:
        raise DrsError(f"{origin}: is no drs_pointer. Use --finetune-from-model.")
    for release in data.releases:
        known = about.releases.get(release.notation)
        if known is None or (known != release.name and release.notation != SBN):
            raise DrsError(
                f"{origin}: it does not write the {NOTATION_NAMES[release.notation]} "
                f"of PMB {release.name}, which the data is in."
            )
    with naming_damage(folder):
        setup = Setup.read(about.settings)
    if "inventory" not in args:  # A run that goes on has its own.
        vars(args).update(asdict(setup), calibrations={})
        vars(args).update({k: v for k, v in about.settings.items() if k in NETWORK_SHAPE})
    return folder, about, setup.inventory
