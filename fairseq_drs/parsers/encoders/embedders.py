"""Embedders: each turns one source's batch into vectors of shape (batch, positions, dim)."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

Batch = Mapping[str, Any]
Sentences = Sequence[Sequence[str]]


class Embedder(nn.Module):
    """`source` is the key of the batch that it reads."""

    def __init__(self, source: str, dim: int) -> None:
        super().__init__()
        self.source = source
        self.dim = dim
        # Empty, and not saved: it only follows the model to its device and precision.
        self.like: Tensor
        self.register_buffer("like", torch.empty(0), persistent=False)

    def embed(self, sentences: Sentences) -> list[Tensor]:
        """Each sentence's vectors, for an embedder that computes them from words."""
        raise NotImplementedError


class FrozenEmbedder(Embedder):
    """Passes on cached vectors, or computes them with a network that is no part of the model."""

    def __init__(
        self, source: str, dim: int, compute: Callable[[Sentences, torch.device], list[Tensor]]
    ) -> None:
        super().__init__(source, dim)
        self._compute = compute

    def embed(self, sentences: Sentences) -> list[Tensor]:
        return self._compute(sentences, self.like.device)

    def forward(self, batch: Batch) -> Tensor:
        vectors: Tensor | None = batch.get("values")
        if vectors is None:
            vectors = pad_sequence(self.embed(batch["sentences"]), batch_first=True)
        return vectors.to(self.like)


class TunedEmbedder(Embedder):
    """Computes vectors with a pretrained network that trains along."""

    def __init__(
        self,
        source: str,
        dim: int,
        network: nn.Module,
        compute: Callable[[nn.Module, Sentences], list[Tensor]],
    ) -> None:
        super().__init__(source, dim)
        self.network = network
        self._compute = compute

    def embed(self, sentences: Sentences) -> list[Tensor]:
        return self._compute(self.network, sentences)

    def forward(self, batch: Batch) -> Tensor:
        return pad_sequence(self.embed(batch["sentences"]), batch_first=True).to(self.like)


class LayerMix(Embedder):
    """ELMo's learned, scaled mean of layers, which stand in the batch or come from `layered`."""

    def __init__(self, source: str, dim: int, layers: int, layered: Embedder | None = None) -> None:
        super().__init__(source, dim)
        self.weights = nn.Parameter(torch.zeros(layers))
        self.scale = nn.Parameter(torch.ones(1))
        self.layered = layered

    def forward(self, batch: Batch) -> Tensor:
        """(batch, words, layers, dim), or with the last two as one -> (batch, words, dim)."""
        values = batch["values"] if self.layered is None else self.layered(batch)
        layers = values.to(self.like).reshape(*values.shape[:2], -1, self.dim)
        mixed: Tensor = self.scale * (self.weights.softmax(0).unsqueeze(1) * layers).sum(2)
        return mixed
