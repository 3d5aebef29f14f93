"""Running a folder of `drs_pointer`, which takes no fairseq."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import nn

from fairseq_drs.data.locations import resolved
from fairseq_drs.drs.releases import get_release
from fairseq_drs.encoders.language_model import LanguageModel
from fairseq_drs.encoders.tuning import Tuning
from fairseq_drs.model_folders.description import DATA, Description
from fairseq_drs.model_folders.weights import read_weights
from fairseq_drs.pointer.network.lemma_space import LemmaSpace
from fairseq_drs.pointer.network.scorer import PointerNetwork, Sizes
from fairseq_drs.pointer.network.torch_runtime import TorchRuntime
from fairseq_drs.pointer.parsing import PointerParser
from fairseq_drs.pointer.stored import Setup
from fairseq_drs.records import DamageError, record_of


@dataclass(frozen=True)
class _Encoder:
    lm: str
    lm_revision: str | None
    lm_layers: str
    lm_pieces: str
    tune_lm: bool
    lm_lr_scale: float | None = None
    lm_adapters: int | None = None


def load_pointer(
    folder: Path, about: Description, device: torch.device, dtype: torch.dtype
) -> PointerParser:
    setup, sizes = Setup.read(about.settings), record_of(Sizes, about.settings)
    wanted, inventory = record_of(_Encoder, about.settings), setup.inventory
    if about.languages != ["en"] and not inventory.lemmas:
        raise DamageError("it has no lemmas to translate its languages to")
    name = resolved(wanted.lm, folder / DATA)
    model = LanguageModel(name, wanted.lm_revision, wanted.lm_layers, wanted.lm_pieces)
    encoder, tuning = model.load_network(), Tuning(wanted.lm_lr_scale, wanted.lm_adapters)
    with torch.random.fork_rng(devices=[]):
        if any(tuning):
            tuning.prepare(encoder, model)
        networks = [
            PointerNetwork(model.dimensions, sizes, inventory) for _ in range(about.members)
        ]
    tuned = {"embedder": nn.ModuleDict({"network": encoder})} if wanted.tune_lm else {}
    members = nn.ModuleList(nn.ModuleDict({"network": each, **tuned}) for each in networks)
    space = LemmaSpace(len(inventory.lemmas), model.dimensions) if inventory.lemmas else None
    members[0].register_module("space", space)
    read_weights(folder, list(members))
    tuning.merge(encoder)
    members.to(device).eval()
    encode = partial(model.batched_vectors, encoder.to(device, dtype).eval())
    untuned = partial(model.frozen_vectors, device=device) if wanted.tune_lm else None
    release = get_release(about.release, about.notation)
    return PointerParser(TorchRuntime(networks, encode, space, untuned), setup, release)
