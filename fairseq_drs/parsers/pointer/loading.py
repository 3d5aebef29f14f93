"""Running a folder of `drs_pointer`, which takes no fairseq."""

import hashlib
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from fairseq_drs.base.overlap import Later
from fairseq_drs.base.records import DamageError, record_of
from fairseq_drs.data.locations import resolved
from fairseq_drs.drs.releases import get_release
from fairseq_drs.parsers.anaphora.stored import HeadSettings
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.encoders.tuning import Tuning
from fairseq_drs.parsers.migration import heads
from fairseq_drs.parsers.migration.first_head.network import network_of
from fairseq_drs.parsers.model_folders.description import DATA, HEAD, WEIGHTS, Description
from fairseq_drs.parsers.model_folders.weights import member_weights, read_weights
from fairseq_drs.parsers.pointer.network.lemma_space import LemmaSpace
from fairseq_drs.parsers.pointer.network.scorer import PointerNetwork, Sizes
from fairseq_drs.parsers.pointer.network.torch_runtime import TorchRuntime
from fairseq_drs.parsers.pointer.parsing import PointerParser
from fairseq_drs.parsers.pointer.stored import Setup


@dataclass(frozen=True)
class _Encoder:
    lm: str
    lm_revision: str | None
    lm_layers: str
    lm_pieces: str
    tune_lm: bool
    lm_lr_scale: float | None = None
    lm_adapters: int | None = None
    lm_adapters_from: int | None = None

    @property
    def tuning(self) -> Tuning:
        return Tuning.of(vars(self))

    def pretrained(self, folder: Path) -> LanguageModel:
        name = resolved(self.lm, folder / DATA)
        return LanguageModel(name, self.lm_revision, self.lm_layers, self.lm_pieces)


@dataclass(frozen=True)
class _Tuned(LanguageModel):
    """An encoder as the training of a model has left it."""

    folder: Path = Path()
    tuning: Tuning = Tuning()

    @cached_property
    def identity(self) -> str:
        return hashlib.sha256((self.folder / WEIGHTS).read_bytes()).hexdigest()[:40]

    def load_network(self) -> nn.Module:
        network, prefix = super().load_network(), "embedder.network."
        if any(self.tuning):
            self.tuning.prepare(network, self)
        weights = member_weights(self.folder, 0).items()
        network.load_state_dict(
            {k.removeprefix(prefix): v for k, v in weights if k.startswith(prefix)}
        )
        self.tuning.merge(network)
        return network


def encoder_of(folder: Path, about: Description) -> LanguageModel:
    """The encoder that a pointer runs, for a head to learn from its vectors."""
    wanted = record_of(_Encoder, about.settings)
    model = wanted.pretrained(folder)
    return _Tuned(**asdict(model), folder=folder, tuning=wanted.tuning) if wanted.tune_lm else model


def load_pointer(
    folder: Path, about: Description, device: torch.device, dtype: torch.dtype
) -> PointerParser:
    """The parser of a model folder, run by torch."""
    setup, sizes = Setup.read(about.settings), record_of(Sizes, about.settings)
    wanted, inventory = record_of(_Encoder, about.settings), setup.inventory
    if about.languages != ["en"] and not inventory.lemmas:
        raise DamageError("it has no lemmas to translate its languages to")
    model = wanted.pretrained(folder)
    encoder, tuning = model.load_network(), wanted.tuning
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
    read_weights(folder / WEIGHTS, list(members))
    tuning.merge(encoder)
    members.to(device).eval()
    encode = partial(model.batched_vectors, encoder.to(device, dtype).eval())
    untuned = partial(model.frozen_vectors, device=device) if wanted.tune_lm else None
    release = get_release(about.release, about.notation)
    resolver = None
    if about.anaphora:
        head = load_head(folder, about.anaphora, model.dimensions)
        resolver = heads.resolver_of(
            partial(_later, head.to(device)), HeadSettings.read(about.anaphora)
        )
    return PointerParser(TorchRuntime(networks, encode, space, untuned), setup, release, resolver)


def load_head(folder: Path, settings: dict[str, Any], dimensions: int) -> nn.Module:
    """A head for anaphora, over vectors of this many dimensions."""
    with torch.random.fork_rng(devices=[]):
        head = network_of(dimensions, HeadSettings.read(settings))
    read_weights(folder / HEAD, [head])
    return head.eval()


def _later(head: nn.Module, **inputs: np.ndarray) -> Later[list[np.ndarray]]:
    return partial(_run, head, **inputs)


@torch.inference_mode()
def _run(head: nn.Module, vectors: np.ndarray, **places: np.ndarray) -> list[np.ndarray]:
    like = next(head.parameters())
    inputs = {name: torch.as_tensor(each, device=like.device) for name, each in places.items()}
    return [each.cpu().numpy() for each in head(torch.as_tensor(vectors).to(like), **inputs)]
