"""Starting a run from a model folder, such as a shipped one."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import asdict

from torch import Tensor, nn

from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.locations import resolved
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import NOTATION_NAMES
from fairseq_drs.errors import DrsError
from fairseq_drs.model_folders.description import DATA, POINTER, choose, naming_damage
from fairseq_drs.model_folders.weights import member_weights
from fairseq_drs.pointer.stored import Setup

# What the weights depend on, and so what a run cannot choose for itself.
FIXED = (
    *("lm", "lm_revision", "lm_layers", "lm_pieces", "model_dim", "ffn_dim", "attention_heads"),
    *("encoder_layers", "decoder_layers", "pointer_dim", "bridge_lemmas"),
)
_TUNING = ("tune_lm", "lm_lr_scale", "lm_adapters")


def take_over(name: str, data: DataFolder, args: Namespace) -> dict[str, Tensor]:
    """Give `args` the model's settings, and return the weights of the member for their seed."""
    folder, about, _ = choose(name, None)
    if about.kind != POINTER:
        raise DrsError(f"--start-from {name}: is no drs_pointer. Use --finetune-from-model.")
    if unknown := set(data.languages) - set(about.languages):
        raise DrsError(f"--start-from {name}: it was not trained on {min(unknown)}.")
    for release in data.releases:
        known = about.releases.get(release.notation)
        if known is None or (known != release.name and release.notation != SBN):
            raise DrsError(
                f"--start-from {name}: it does not write the {NOTATION_NAMES[release.notation]} "
                f"of PMB {release.name}, which the data is in."
            )
    settings = about.settings
    with naming_damage(folder):
        vars(args).update(asdict(Setup.read(settings)), calibrations={})
    kept = (*FIXED, *(_TUNING if settings.get("tune_lm") else ()))
    vars(args).update({flag: settings.get(flag, getattr(args, flag, None)) for flag in kept})
    args.lm = resolved(args.lm, folder / DATA)
    args.network_version = settings.get("network_version", 1)
    shared = {key: value for key, value in member_weights(folder, 0).items() if "space." in key}
    return member_weights(folder, (args.seed - 1) % about.members) | shared


def load_into(model: nn.Module, weights: dict[str, Tensor], name: str) -> None:
    """An encoder that only this run tunes keeps its pretrained weights."""
    own = {key: value for key, value in model.state_dict().items() if key.startswith("embedder.")}
    try:
        nn.Module.load_state_dict(model, own | weights)
    except RuntimeError as error:
        raise DrsError(f"--start-from {name}: its weights do not fit its description.") from error
