"""Starting a run from a model folder, such as a shipped one."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from torch import Tensor, nn

from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.locations import resolved
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import NOTATION_NAMES
from fairseq_drs.errors import DrsError
from fairseq_drs.model_folders.description import DATA, POINTER, Description, choose, naming_damage
from fairseq_drs.model_folders.weights import member_weights
from fairseq_drs.pointer.stored import Setup

# What the weights depend on, and so what a run cannot choose for itself.
SIZES = (
    *("model_dim", "ffn_dim", "attention_heads", "encoder_layers", "decoder_layers"),
    *("pointer_dim", "bridge_lemmas"),
)
FIXED = ("lm", "lm_revision", "lm_layers", "lm_pieces", *SIZES)
_TUNING = ("tune_lm", "lm_lr_scale", "lm_adapters")
# The weights that belong to one encoder's vectors.
_OF_ENCODER = ("embedder.", "network.standardiser.", "network.input.", "network.direct_query.")


class Start(NamedTuple):
    origin: str  # The flag and its value, for messages.
    weights: dict[str, Tensor]
    fresh: tuple[str, ...]  # The beginnings of the names of weights that it need not have.

    def load_into(self, model: nn.Module) -> None:
        own = {key: each for key, each in model.state_dict().items() if key.startswith(self.fresh)}
        try:
            nn.Module.load_state_dict(model, own | self.weights)
        except RuntimeError as error:
            raise DrsError(f"{self.origin}: its weights do not fit its description.") from error


def whole_model(name: str, data: DataFolder, args: Namespace) -> Start:
    """Give `args` the model's settings. The weights are those of the member for their seed."""
    origin = f"--start-from {name}"
    folder, about = _take_network(origin, name, data, args)
    _take(about, args, (*FIXED, *(_TUNING if about.settings.get("tune_lm") else ())))
    args.lm = resolved(args.lm, folder / DATA)
    shared = {key: value for key, value in member_weights(folder, 0).items() if "space." in key}
    weights = member_weights(folder, (args.seed - 1) % about.members) | shared
    return Start(origin, weights, ("embedder.",))


def without_encoder(name: str, data: DataFolder, args: Namespace) -> Start:
    """A student has its teacher's network, over an encoder of its own."""
    origin = f"--student-of {name}"
    folder, about = _take_network(origin, name, data, args)
    if about.languages != ["en"]:
        raise DrsError(f"{origin}: it translates words by its own encoder. Name an English model.")
    _take(about, args, SIZES)
    weights = member_weights(folder, (args.seed - 1) % about.members).items()
    return Start(origin, {k: v for k, v in weights if not k.startswith(_OF_ENCODER)}, _OF_ENCODER)


def _take(about: Description, args: Namespace, flags: Sequence[str]) -> None:
    vars(args).update({flag: about.settings.get(flag, getattr(args, flag, None)) for flag in flags})


def _take_network(
    origin: str, name: str, data: DataFolder, args: Namespace
) -> tuple[Path, Description]:
    folder, about, _ = choose(name, None)
    if about.kind != POINTER:
        raise DrsError(f"{origin}: is no drs_pointer. Use --finetune-from-model.")
    if unknown := set(data.languages) - set(about.languages):
        raise DrsError(f"{origin}: it was not trained on {min(unknown)}.")
    for release in data.releases:
        known = about.releases.get(release.notation)
        if known is None or (known != release.name and release.notation != SBN):
            raise DrsError(
                f"{origin}: it does not write the {NOTATION_NAMES[release.notation]} "
                f"of PMB {release.name}, which the data is in."
            )
    with naming_damage(folder):
        vars(args).update(asdict(Setup.read(about.settings)), calibrations={})
    args.network_version = about.settings.get("network_version", 1)
    return folder, about
