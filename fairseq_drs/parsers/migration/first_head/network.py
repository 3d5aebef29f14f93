"""The layers of a head of version 1."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.parsers.anaphora.layers import Features
from fairseq_drs.parsers.anaphora.network import MentionScorer
from fairseq_drs.parsers.anaphora.stored import HeadSettings
from fairseq_drs.parsers.encoders.standardiser import Standardiser
from fairseq_drs.parsers.migration.first_head.pairs import (
    FEATURE_VALUES,
    PAIR_FEATURES,
    WORD_FEATURES,
)


class WordScorer(nn.Module):
    """Scores each earlier word as an anaphor's antecedent."""

    def __init__(self, input_dim: int, settings: HeadSettings) -> None:
        super().__init__()
        dim, small = settings.model_dim, settings.pair_dim
        self.standardiser = Standardiser(input_dim)
        self.input = nn.Linear(input_dim, dim)
        self.word_features = Features(WORD_FEATURES, FEATURE_VALUES, dim)
        self.as_anaphor = nn.Linear(dim, 2 * small + 1)
        self.as_antecedent = nn.Linear(dim, 2 * small)
        self.pair_features = Features(PAIR_FEATURES, FEATURE_VALUES, small)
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
    ) -> tuple[Tensor]:
        """Vectors (words, input dim), and the rest of `Pairs` -> (pairs): against 0 for none."""
        words = self.input(self.standardiser(vectors))
        words = functional.gelu(words + self.word_features(word_features))
        later = self.as_anaphor(words.index_select(0, anaphors)).index_select(0, owners)
        query, gate = later[:, 1:].chunk(2, 1)
        key, value = self.as_antecedent(words).index_select(0, antecedents).chunk(2, 1)
        pairs = query + key + gate * value + self.pair_features(pair_features)
        return ((self.output(pairs)[:, 0] + later[:, 0]).float(),)

    def sample_inputs(self) -> tuple[Tensor, ...]:
        """To trace it with."""
        places = torch.tensor([0, 1, 1])
        words = torch.zeros(4, self.input.in_features), torch.zeros(4, WORD_FEATURES).long()
        features = torch.zeros(3, PAIR_FEATURES).long()
        return *words, torch.tensor([2, 3]), places, places.clone(), features


def network_of(dimensions: int, settings: HeadSettings) -> nn.Module:
    """The layers of a stored head of either version, without their weights."""
    return (WordScorer if settings.head_version == 1 else MentionScorer)(dimensions, settings)
