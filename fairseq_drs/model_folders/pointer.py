"""Running a folder of `drs_pointer`, which takes no fairseq."""

from __future__ import annotations

from dataclasses import fields
from functools import partial
from pathlib import Path

import torch
from torch import nn

from fairseq_drs.codec.inventory import Inventory
from fairseq_drs.data.language_model import LanguageModel
from fairseq_drs.data.locations import resolved
from fairseq_drs.decoding.pointer import PointerDecoder
from fairseq_drs.drs.releases import get_release
from fairseq_drs.model_folders.description import DATA, Description
from fairseq_drs.model_folders.weights import read_weights
from fairseq_drs.modules.lemma_space import LemmaSpace
from fairseq_drs.modules.pointer import PointerNetwork, Sizes


def load_pointer(
    folder: Path, about: Description, device: torch.device, dtype: torch.dtype
) -> PointerDecoder:
    settings = about.settings
    name = resolved(settings["lm"], folder / DATA)
    model = LanguageModel(
        name, *(settings[f"lm_{key}"] for key in ("revision", "layers", "pieces"))
    )
    encoder = model.load_network()
    inventory = Inventory(**settings["inventory"])
    sizes = Sizes(**{field.name: settings[field.name] for field in fields(Sizes)})
    with torch.random.fork_rng(devices=[]):
        networks = [
            PointerNetwork(model.dimensions, sizes, inventory) for _ in range(about.members)
        ]
    tuned = {"embedder": nn.ModuleDict({"network": encoder})} if settings["tune_lm"] else {}
    members = nn.ModuleList(nn.ModuleDict({"network": each, **tuned}) for each in networks)
    space = LemmaSpace(len(inventory.lemmas), model.dimensions) if inventory.lemmas else None
    members[0].register_module("space", space)
    read_weights(folder, list(members))
    members.to(device).eval()
    embed = partial(model.batched_vectors, encoder.to(device, dtype).eval())
    release = get_release(about.release, about.notation)
    return PointerDecoder(networks, inventory, release, embed, space)
