"""The head that scores antecedents, over the vectors that the parser has already."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.anaphora.pairs import FEATURE_VALUES, PAIR_FEATURES, WORD_FEATURES, Pairs
from fairseq_drs.anaphora.stored import HeadSettings
from fairseq_drs.encoders.standardiser import Standardiser


class _Features(nn.Embedding):
    """(rows, features) -> (rows, dim): the sum of each feature's own embedding."""

    def __init__(self, features: int, dim: int) -> None:
        super().__init__(features * FEATURE_VALUES, dim)
        nn.init.normal_(self.weight, std=0.2)

    def forward(self, values: Tensor) -> Tensor:
        offsets = torch.arange(values.size(1), device=values.device) * FEATURE_VALUES
        return super().forward(values + offsets).sum(1)


class AntecedentScorer(nn.Module):
    """Scores each earlier word as an anaphor's antecedent."""

    def __init__(self, input_dim: int, settings: HeadSettings) -> None:
        super().__init__()
        dim, small = settings.model_dim, settings.pair_dim
        self.standardiser = Standardiser(input_dim)
        self.source_dropout = nn.Dropout(settings.source_dropout)
        self.dropout = nn.Dropout(settings.dropout)
        self.input = nn.Linear(input_dim, dim)
        self.word_features = _Features(WORD_FEATURES, dim)
        self.as_anaphor = nn.Linear(dim, 2 * small + 1)
        self.as_antecedent = nn.Linear(dim, 2 * small)
        self.pair_features = _Features(PAIR_FEATURES, small)
        self.output = nn.Sequential(
            nn.GELU(), nn.Linear(small, small), nn.GELU(), nn.Linear(small, 1)
        )

    def forward(
        self,
        vectors: Tensor,
        word_features: Tensor,
        anaphors: Tensor,
        owners: Tensor,
        antecedents: Tensor,
        pair_features: Tensor,
    ) -> Tensor:
        """Vectors (words, input dim), and the rest of `Pairs` -> (pairs): against 0 for none."""
        words = self.input(self.source_dropout(self.standardiser(vectors)))
        words = self.dropout(functional.gelu(words + self.word_features(word_features)))
        later = self.as_anaphor(words.index_select(0, anaphors)).index_select(0, owners)
        query, gate = later[:, 1:].chunk(2, 1)
        key, value = self.as_antecedent(words).index_select(0, antecedents).chunk(2, 1)
        pairs = query + key + gate * value + self.pair_features(pair_features)
        scores: Tensor = self.output(pairs)[:, 0] + later[:, 0]
        return scores.float()

    @torch.inference_mode()
    def score(self, vectors: np.ndarray, pairs: Pairs) -> np.ndarray:
        like = self.input.weight
        arrays = (torch.as_tensor(each, device=like.device) for each in pairs[1:])
        scores: np.ndarray = self(torch.as_tensor(vectors).to(like), *arrays).cpu().numpy()
        return scores
