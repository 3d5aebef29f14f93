"""The embedders of symbols, and the joining of several into the input of one encoder."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.parsers.encoders.embedders import Batch, Embedder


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
    """Looks up each symbol in a table."""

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
