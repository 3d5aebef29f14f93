"""Transformer layers that know only how far apart two words are, so any length works."""

from bisect import bisect_left
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional


class Distances(NamedTuple):
    """Distances in words, in buckets that end at `bounds`."""

    bounds: tuple[int, ...]

    @property
    def kinds(self) -> int:
        return 2 * len(self.bounds) + 3

    def between(self, places: Tensor, others: Tensor, end: Tensor) -> Tensor:
        """Places (batch, n) and (batch, m), and each sentence's end (batch) -> (batch, n, m).

        The end stands for the whole sentence, so it is equally far from every word.
        """
        gap = others.unsqueeze(1) - places.unsqueeze(2)
        most = self.bounds[-1] + 1
        buckets = gap.new_tensor([bisect_left(self.bounds, n) for n in range(most + 1)])
        buckets = buckets[gap.abs().clamp(max=most)]
        steps = len(self.bounds) + gap.sign() * buckets
        steps = steps.masked_fill(places.eq(end.unsqueeze(1)).unsqueeze(2), self.kinds - 1)
        return steps.masked_fill(others.eq(end.unsqueeze(1)).unsqueeze(1), self.kinds - 2)


class Context(NamedTuple):
    """More states that a layer attends to, and leaves as they are."""

    states: Tensor  # (batch, m, dim)
    relations: Tensor  # (batch, n, m)
    padding: Tensor  # (batch, m)


class RelativeLayer(nn.Module):
    """Pre-norm attention and feed-forward, with a bias for each of `relations` distances."""

    def __init__(
        self, dim: int, ffn_dim: int, heads: int, relations: int, dropout: float, context: bool
    ) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(dim)
        self.query = nn.Linear(dim, dim)
        self.key_value = nn.Linear(dim, 2 * dim)
        self.output = nn.Linear(dim, dim)
        # Heads start out with different reaches, half of them to the left and half to the right.
        reach = (relations - 3) // 2
        offsets = (torch.arange(relations) - reach).unsqueeze(1)
        offsets = offsets * (offsets <= reach)
        sides = torch.arange(heads) % 2 * 2 - 1
        self.bias = nn.Parameter(-(offsets - sides).abs() * 0.5 ** (torch.arange(heads) // 2 - 1.0))
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(dim), nn.Linear(dim, ffn_dim), nn.GELU(), nn.Linear(ffn_dim, dim)
        )
        self.dropout = nn.Dropout(dropout)
        if context:
            self.context_key_value = nn.Linear(dim, 2 * dim)
            self.context_bias = nn.Parameter(self.bias.detach().clone())

    def forward(
        self, states: Tensor, relations: Tensor, padding: Tensor, context: Context | None = None
    ) -> Tensor:
        """(batch, n, dim), (batch, n, n), (batch, n) -> (batch, n, dim)."""
        normal = self.norm(states)
        seen, bias = self.key_value(normal), functional.embedding(relations, self.bias)
        if context:
            seen = torch.cat([seen, self.context_key_value(context.states)], 1)
            bias = torch.cat([bias, functional.embedding(context.relations, self.context_bias)], 2)
            padding = torch.cat([padding, context.padding], 1)
        query, key, value = (
            each.reshape(each.size(0), each.size(1), self.heads, -1).transpose(1, 2)
            for each in (self.query(normal), *seen.chunk(2, 2))
        )
        scores = query @ key.transpose(2, 3) / (self.query.out_features // self.heads) ** 0.5
        scores = scores + bias.permute(0, 3, 1, 2)
        weights = scores.masked_fill(padding[:, None, None], -torch.inf).softmax(3)
        states = states + self.dropout(
            self.output((weights @ value).transpose(1, 2).reshape_as(states))
        )
        result: Tensor = states + self.dropout(self.feed_forward(states))
        return result
