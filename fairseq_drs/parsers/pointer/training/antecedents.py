"""The loss by which a tuned encoder learns coreference from passages.

The scorer here serves training alone. The head for anaphora later reads what the encoder learned.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.parsers.pointer.arrays import pad
from fairseq_drs.parsers.pointer.training.passages import PassageTarget

_DIM = 96
_WEIGHT = 3.0  # One word in five is a mention, while every word has a loss in a sentence's graph.


class AntecedentScorer(nn.Module):
    """Scores a pair of mentions by their vectors alone, so that the encoder has to do the work."""

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        self.ends = nn.Linear(input_dim, 2 * _DIM + 1)

    def forward(self, vectors: Tensor, targets: Sequence[PassageTarget]) -> Tensor:
        """The loss of each mention's antecedents, or of none. `vectors` is (batch, words, dim)."""
        words = torch.as_tensor(pad([each.words for each in targets], -1), device=vectors.device)
        count, rows = words.size(1), torch.arange(len(targets), device=words.device).unsqueeze(1)
        same = [np.pad(each.same, (0, count - len(each.words))) for each in targets]
        none, query, key = self.ends(vectors[rows, words]).float().split([1, _DIM, _DIM], 2)
        earlier = words.new_ones(count, count, dtype=torch.bool).tril(-1)
        scores = (query @ key.transpose(1, 2)).float() / _DIM**0.5
        scores = torch.cat([none, scores.masked_fill(~earlier, -torch.inf)], 2)
        right = torch.as_tensor(np.array(same), device=words.device) & earlier
        right = torch.cat([~right.any(2, keepdim=True), right], 2)
        chances = functional.log_softmax(scores, 2).masked_fill(~right, -torch.inf)
        return -_WEIGHT * chances.logsumexp(2)[words >= 0].sum()
