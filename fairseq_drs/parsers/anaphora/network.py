"""The head that scores antecedents, over the vectors that the parser has already."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.parsers.anaphora.chains import CHAIN_FEATURES
from fairseq_drs.parsers.anaphora.features import (
    CONTEXT,
    FEATURE_VALUES,
    MENTION_FEATURES,
    PAIR_FEATURES,
    VECTORS,
)
from fairseq_drs.parsers.anaphora.layers import Features
from fairseq_drs.parsers.anaphora.stored import HeadSettings
from fairseq_drs.parsers.encoders.standardiser import Standardiser


class MentionScorer(nn.Module):
    """Scores each candidate antecedent, and gives weights for its entity's features."""

    def __init__(self, input_dim: int, settings: HeadSettings) -> None:
        super().__init__()
        dim, small = settings.model_dim, settings.pair_dim
        self.standardiser = Standardiser(input_dim)
        self.source_dropout = nn.Dropout(settings.source_dropout)
        self.dropout = nn.Dropout(settings.dropout)
        self.input = nn.Linear(input_dim, dim)
        narrow = dim // 8 + 1  # A phrase and a verb would otherwise be learned by heart.
        self.surroundings = nn.Sequential(
            nn.Linear((VECTORS - 1) * input_dim, narrow), nn.Linear(narrow, dim, bias=False)
        )
        self.mention_features = Features(MENTION_FEATURES, FEATURE_VALUES, dim)
        self.seeking, self.offering = nn.Linear(dim, small), nn.Linear(dim, 2 * small)
        self.distances = nn.Parameter(torch.zeros(len(CONTEXT)))
        self.context = nn.Linear(small, dim)
        self.as_anaphor = nn.Linear(dim, 2 * small + 1)
        self.as_antecedent = nn.Linear(dim, 2 * small)
        self.pair_features = Features(PAIR_FEATURES, FEATURE_VALUES, small)
        self.output = nn.Sequential(
            nn.GELU(), nn.Linear(small, small), nn.GELU(), nn.Linear(small, 1)
        )
        self.chain_weights = nn.Linear(dim, CHAIN_FEATURES * FEATURE_VALUES)
        for each in (self.chain_weights, self.context):
            nn.init.zeros_(each.weight)

    def forward(
        self,
        vectors: Tensor,
        mention_features: Tensor,
        anaphors: Tensor,
        context: Tensor,
        owners: Tensor,
        antecedents: Tensor,
        pair_features: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Vectors (rows, VECTORS, input dim), and the rest of `Window` -> scores (pairs), against
        0 for none, and weights (anaphors, CHAIN_FEATURES, FEATURE_VALUES) to add to them."""
        vectors = self.source_dropout(self.standardiser(vectors))
        mentions = self.input(vectors[:, 0]) + self.surroundings(vectors[:, 1:].flatten(1))
        mentions = self.dropout(functional.gelu(mentions + self.mention_features(mention_features)))
        later = self._in_context(mentions, anaphors, context)
        projected = self.as_anaphor(later).index_select(0, owners)
        query, gate = projected[:, 1:].chunk(2, 1)
        key, value = self.as_antecedent(mentions).index_select(0, antecedents).chunk(2, 1)
        pairs = query + key + gate * value + self.pair_features(pair_features)
        scores = self.output(pairs)[:, 0] + projected[:, 0]
        weights = self.chain_weights(later).view(-1, CHAIN_FEATURES, FEATURE_VALUES)
        return scores.float(), weights.float() / CHAIN_FEATURES

    def _in_context(self, mentions: Tensor, anaphors: Tensor, context: Tensor) -> Tensor:
        """Each anaphor attends to the mentions around it, whichever sentences they are in."""
        later = mentions.index_select(0, anaphors)
        keys, values = functional.embedding(context, self.offering(mentions)).chunk(2, 2)
        fits = (keys * self.seeking(later)[:, None]).sum(2) / self.seeking.out_features**0.5
        read = ((fits + self.distances).softmax(1)[..., None] * values).sum(1)
        states: Tensor = later + self.dropout(self.context(read))
        return states

    def sample_inputs(self) -> tuple[Tensor, ...]:
        """To trace it with."""
        places, context = torch.tensor([0, 1, 1]), torch.zeros(2, len(CONTEXT)).long()
        vectors = torch.zeros(4, VECTORS, self.input.in_features)
        mention_rows, paired = (
            torch.zeros(4, MENTION_FEATURES).long(),
            torch.zeros(3, PAIR_FEATURES).long(),
        )
        return vectors, mention_rows, torch.tensor([2, 3]), context, places, places.clone(), paired
