"""The part of the first pass that says what each word is, and how far its phrase reaches."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fairseq_drs.parsers.pointer.runtime import IMPOSSIBLE
from fairseq_drs.parsers.pointer.traits import TRAITS

# A word points to the first and the last word of its phrase, and to its head.
FIRST, LAST, HEAD = POINTERS = range(3)
_DIM = 48


class FormScores(NamedTuple):
    """Scores for the fields of each word's `Form`."""

    traits: Tensor  # (batch, words + 1, classes of all traits)
    pointers: Tensor  # (batch, pointers, words + 1, words + 1). The end is the head of a root.


class FormScorer(nn.Module):
    """Scores each word's traits, head and phrase, over `relations` buckets of distance."""

    def __init__(self, dim: int, traits: Sequence[str], relations: int) -> None:
        super().__init__()
        self.traits = nn.Linear(dim, sum(len(TRAITS[name]) for name in traits))
        self.ends = nn.Linear(dim, 2 * len(POINTERS) * _DIM)
        self.distances = nn.Embedding(relations, len(POINTERS))
        nn.init.zeros_(self.distances.weight)

    def forward(self, words: Tensor, relations: Tensor, ends: Tensor) -> FormScores:
        """(batch, n, dim), (batch, n, n), and the number of words (batch)."""
        size, length = words.size(0), words.size(1)
        query, key = self.ends(words).reshape(size, length, -1, _DIM).transpose(1, 2).chunk(2, 1)
        scores = query @ key.transpose(2, 3) / _DIM**0.5
        scores = scores + self.distances(relations).permute(0, 3, 1, 2)
        places = torch.arange(length, device=ends.device)
        gap, past = places - places.unsqueeze(1), (places - ends.unsqueeze(1)).unsqueeze(1)
        barred = [(gap > 0) | (past > 0), (gap < 0) | (past >= 0), (gap == 0) | (past > 0)]
        pointers = scores.float().masked_fill(torch.stack(barred, 1), IMPOSSIBLE)
        return FormScores(self.traits(words).float(), pointers)
