"""Embedders: each turns one source's batch into vectors of shape (batch, positions, dim)."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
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


class EmbeddingTable(nn.Embedding):
    """Shortens vectors to `limit`, unless that is 0.

    torch's own `max_norm` rewrites the rows that it reads, which lets parallel workers drift apart.
    """

    def __init__(self, size: int, dim: int, padding: int, scale: float, limit: float) -> None:
        super().__init__(size, dim, padding_idx=padding)
        self.limit = limit
        with torch.no_grad():
            self.weight.mul_(min(scale, limit / dim**0.5) if limit else scale)

    def forward(self, symbols: Tensor) -> Tensor:
        vectors = super().forward(symbols)
        if not self.limit:
            return vectors
        return vectors.flatten(0, -2).renorm(2, 0, self.limit).view_as(vectors)


class SymbolEmbedder(Embedder):
    def __init__(self, source: str, table: nn.Embedding) -> None:
        super().__init__(source, table.embedding_dim)
        self.table = table

    def forward(self, batch: Batch) -> Tensor:
        vectors: Tensor = self.table(batch["values"])
        return vectors


class CharCnn(Embedder):
    """Kim et al. (2016): for each width and filter, the highest response over a word."""

    def __init__(
        self, source: str, table: nn.Embedding, filters: int, widths: Sequence[int]
    ) -> None:
        super().__init__(source, filters * len(widths))
        self.table = table
        self.widths = tuple(widths)
        self.convolutions = nn.ModuleList(
            nn.Conv1d(table.embedding_dim, filters, width) for width in widths
        )

    def forward(self, batch: Batch) -> Tensor:
        """Values (batch, words, characters) -> (batch, words, filters * widths)."""
        spellings = batch["values"].flatten(0, 1)
        padding = spellings.eq(self.table.padding_idx).unsqueeze(1)
        characters = self.table(spellings).transpose(1, 2).masked_fill(padding, 0)
        pooled = []
        for width, convolution in zip(self.widths, self.convolutions, strict=True):
            # One window starts at each character, so no word depends on its batch's padding.
            responses = convolution(functional.pad(characters, (0, width - 1))).relu()
            pooled.append(responses.masked_fill(padding, 0).amax(2))
        return torch.cat(pooled, 1).view(*batch["values"].shape[:2], self.dim)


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
        return self.scale * (self.weights.softmax(0).unsqueeze(1) * layers).sum(2)


class JoinedEmbedders(nn.Module):
    """The input of one encoder: its first source, with the others joined on word by word."""

    def __init__(self, embedders: Sequence[Embedder]) -> None:
        super().__init__()
        self.embedders = nn.ModuleList(embedders)
        self.sources = [embedder.source for embedder in embedders]
        self.dim = sum(embedder.dim for embedder in embedders)

    def forward(self, sources: Mapping[str, Batch]) -> tuple[Tensor, Tensor]:
        """Vectors (batch, positions, dim), and where they are padding (batch, positions)."""
        first, *joined = (
            embedder(sources[source])
            for embedder, source in zip(self.embedders, self.sources, strict=True)
        )
        words, lengths = (sources[self.sources[0]][name] for name in ("words", "lengths"))
        rows = torch.arange(len(words), device=words.device).unsqueeze(1)
        vectors = torch.cat([first, *(by_word[rows, words] for by_word in joined)], 2)
        return vectors, torch.arange(words.size(1), device=words.device) >= lengths.unsqueeze(1)
