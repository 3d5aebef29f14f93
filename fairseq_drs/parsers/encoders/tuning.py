"""Tuning an encoder at a learning rate of its own, whole or through adapters.

Only the change from the pretrained weights is trained and stored. Adam's steps have the size of its
learning rate whatever the gradient, so scaling that change scales the rate, in every precision.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from fairseq_drs.base.errors import DrsError
from fairseq_drs.parsers.encoders.language_model import LanguageModel

SETTINGS = ("lm_lr_scale", "lm_adapters", "lm_adapters_from")


class Tuning(NamedTuple):
    """Whether and how a pretrained encoder trains."""

    rate: float | None = None  # As a share of the model's learning rate.
    rank: int | None = None  # Of low-rank adapters on the linear layers.
    lowest: int | None = None  # The first layer with adapters. No gradient has to go below it.

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Tuning":
        """The tuning that the flags of a run, or the settings of a model folder, ask for."""
        tuning = cls(*map(settings.get, SETTINGS))
        if tuning.lowest and not tuning.rank:
            raise DrsError("--lm-adapters-from needs --lm-adapters.")
        return tuning

    def prepare(self, network: nn.Module, model: LanguageModel) -> None:
        """Choose the encoder's weights that train. Only those are saved from then on."""
        if self.rank:
            from peft import LoraConfig, inject_adapter_in_model

            linear = [name for name, each in network.named_modules() if isinstance(each, nn.Linear)]
            if self.lowest:
                linear = [name for name in linear if _layer_of(name) >= self.lowest]
            if not linear:
                raise DrsError(f"--lm-adapters-from {self.lowest}: no layer so high is read.")
            config = LoraConfig(r=self.rank, lora_alpha=self.rank, target_modules=linear)
            inject_adapter_in_model(config, network)
            for module in _adapted(network):  # Autocast would only undo their cast to 32 bits.
                module.cast_input_dtype_enabled = False
        # Training would move the few words that it sees away from all the others.
        network.get_input_embeddings().requires_grad_(False)  # type: ignore[operator]
        model.freeze_unused(network)
        for module in list(network.modules()):
            for name, weight in list(module.named_parameters(recurse=False)):
                if weight.requires_grad:
                    change = _Change(None if self.rank else weight.detach().clone(), self.rate or 1)
                    parametrize.register_parametrization(module, name, change)
        network.register_state_dict_post_hook(_drop_untrained)
        network.register_load_state_dict_pre_hook(_keep_untrained)

    def merge(self, network: nn.Module) -> None:
        """Put the changes into the weights, so that parsing is as fast as without them."""
        for module in list(network.modules()):
            for name in list(getattr(module, "parametrizations", ())):
                parametrize.remove_parametrizations(module, name)
        for module in _adapted(network):
            module.merge()

    def merged_weights(self, network: nn.Module) -> dict[str, Tensor]:
        """The tuned weights, under the names that the pretrained network has."""
        self.merge(network)
        weights = {
            name.replace(".base_layer", ""): w.detach() for name, w in network.named_parameters()
        }
        return {name: weight for name, weight in weights.items() if ".lora_" not in name}


def set_dropout(network: nn.Module, share: float) -> None:
    """Give every dropout layer this share."""
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = share


class _Change(nn.Module):
    def __init__(self, pretrained: Tensor | None, scale: float) -> None:
        super().__init__()
        self.pretrained: Tensor | None
        self.register_buffer("pretrained", pretrained, persistent=False)
        self._scale = scale

    def forward(self, change: Tensor) -> Tensor:
        if self.pretrained is None:
            return change * self._scale
        return torch.add(self.pretrained, change, alpha=self._scale)

    def right_inverse(self, weight: Tensor) -> Tensor:
        return (weight if self.pretrained is None else weight - self.pretrained) / self._scale


def _layer_of(module: str) -> int:
    """The layer, counted from 1, of a module named like ``encoder.layer.0.output``, or else 0."""
    place = re.search(r"\.(\d+)\.", module)
    return int(place[1]) + 1 if place else 0


def _adapted(network: nn.Module) -> list[Any]:
    return [module for module in network.modules() if hasattr(module, "lora_A")]


def _untrained(network: nn.Module, prefix: str) -> dict[str, Tensor]:
    weights = network.named_parameters(prefix.removesuffix("."))
    return {name: weight for name, weight in weights if ".parametrizations." not in f".{name}"}


def _drop_untrained(network: nn.Module, state: dict[str, Any], prefix: str, _: Any) -> None:
    for name in _untrained(network, prefix):
        state.pop(name, None)


def _keep_untrained(network: nn.Module, state: dict[str, Any], prefix: str, *_: Any) -> None:
    state.update(_untrained(network, prefix))
