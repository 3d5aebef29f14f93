"""Scaling an encoder's vectors for a small network."""

import torch
from torch import Tensor, nn


class Standardiser(nn.Module):
    """Scales each dimension of the input, because an encoder has a few that are huge."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(dim))
        self.register_buffer("deviation", torch.ones(dim))

    def fit(self, vectors: Tensor) -> None:
        """Measure the scales on vectors (words, dim), before training, so that workers agree."""
        self.deviation, self.mean = torch.std_mean(vectors.float().cpu(), 0, correction=0)
        self.deviation += 1e-3

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean) / self.deviation
