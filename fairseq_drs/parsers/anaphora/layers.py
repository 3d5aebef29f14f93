"""A layer that both versions of the head have."""

import torch
from torch import Tensor, nn


class Features(nn.Embedding):
    """(rows, features) -> (rows, dim): the sum of each feature's own embedding."""

    def __init__(self, features: int, values: int, dim: int) -> None:
        super().__init__(features * values, dim)
        self._values = values
        nn.init.normal_(self.weight, std=0.2)

    def forward(self, values: Tensor) -> Tensor:
        places = values + torch.arange(values.size(1), device=values.device) * self._values
        if not self.training:
            return super().forward(places).sum(1)
        # The gradient of a product is much quicker than that of so many look-ups.
        chosen = self.weight.new_zeros(len(values), self.num_embeddings).scatter_(1, places, 1)
        return chosen @ self.weight
