"""The network of `drs_pointer`. Words choose their nodes; then nodes point to each other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.codec.graph import kind_of
from fairseq_drs.codec.inventory import NONE, OWN_SLOTS, ROOT, SLOTS, Inventory
from fairseq_drs.modules.relative_attention import DISTANCES, RelativeLayer, distances

IMPOSSIBLE = -1e4  # A score that is finite, also in half precision.
_MEASURED_BATCHES = 200
_MARK = 0.25


@dataclass(frozen=True)
class Sizes:
    model_dim: int
    ffn_dim: int
    attention_heads: int
    encoder_layers: int
    decoder_layers: int
    pointer_dim: int
    dropout: float
    source_dropout: float


class Candidates(NamedTuple):
    """All candidates of a batch in one list, with their features in another."""

    sentence: Tensor
    first: Tensor
    last: Tensor
    slot: Tensor
    column: Tensor  # Among those for the same slot of the same word, from 1.
    features: Tensor
    offsets: Tensor  # Of each candidate's first feature.


class Nodes(NamedTuple):
    """Each is (batch, nodes). A node has a label of the inventory, or else a candidate."""

    word: Tensor
    slot: Tensor
    label: Tensor
    candidate: Tensor
    padding: Tensor


class Reading(NamedTuple):
    words: Tensor  # (batch, words + 1, dim)
    ends: Tensor  # (batch): the number of words.
    candidates: Tensor  # (candidates, pointer dim)
    own: Tensor  # (batch, words + 1, own slots, columns): scores; column 0 is none.
    listed: Tensor  # (batch, words + 1, other slots, labels): scores; label 0 is none.


class Links(NamedTuple):
    parents: Tensor  # (batch, nodes, nodes): scores for the second node as the first's parent.
    roles: Tensor  # (batch, nodes, nodes, roles): scores of edges, against 0 for none either way.
    in_target_box: Tensor  # (batch, nodes, nodes): log-odds.


class Standardiser(nn.Module):
    """An encoder's few huge dimensions would drown the rest. The first batches give the scales."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.mean: Tensor
        self.deviation: Tensor
        self.batches: Tensor
        self.register_buffer("mean", torch.zeros(dim))
        self.register_buffer("deviation", torch.ones(dim))
        self.register_buffer("batches", torch.zeros(()))

    def forward(self, vectors: Tensor, real: Tensor) -> Tensor:
        if self.training and self.batches < _MEASURED_BATCHES and real.sum() > 1:
            self.batches += 1
            deviation, mean = torch.std_mean(vectors[real].detach(), 0)
            self.mean += (mean - self.mean) / self.batches
            self.deviation += (deviation + 1e-3 - self.deviation) / self.batches
        return (vectors - self.mean) / self.deviation


class PointerNetwork(nn.Module):
    def __init__(self, input_dim: int, sizes: Sizes, inventory: Inventory) -> None:
        super().__init__()
        dim, small = sizes.model_dim, sizes.pointer_dim

        def layers(count: int, relations: int) -> nn.ModuleList:
            shape = (dim, sizes.ffn_dim, sizes.attention_heads, relations, sizes.dropout)
            return nn.ModuleList(RelativeLayer(*shape) for _ in range(count))

        self.standardiser = Standardiser(input_dim)
        self.source_dropout = nn.Dropout(sizes.source_dropout)
        self.dropout = nn.Dropout(sizes.dropout)
        self.input = nn.Linear(input_dim, dim)
        self.word_layers = layers(sizes.encoder_layers, DISTANCES)
        self.word_norm = nn.LayerNorm(dim)

        self.features = nn.EmbeddingBag(len(inventory.features), small, mode="sum")
        self.word_queries = nn.Linear(dim, 3 * small)
        self.direct_query = nn.Linear(input_dim, small)
        self.candidate_score = nn.Linear(small, 1)
        self.label_scores = nn.Linear(dim, 2 * len(inventory.labels) + len(SLOTS))
        nn.init.normal_(self.features.weight, std=0.05)
        kinds = torch.tensor([kind_of(label) if label else -1 for label in inventory.labels])
        unfit = kinds != torch.tensor(SLOTS[OWN_SLOTS:]).unsqueeze(1)
        unfit[:, ROOT] = True
        self.unfit: Tensor
        self.register_buffer("unfit", unfit, persistent=False)

        self.labels = nn.Embedding(len(inventory.labels), dim)
        self.slots = nn.Embedding(len(SLOTS), dim)
        self.candidate_input = nn.Linear(small, dim)
        self.node_layers = layers(sizes.decoder_layers, DISTANCES)
        self.node_norm = nn.LayerNorm(dim)
        self.ends = nn.Linear(dim, 4 * small)
        self.distances = nn.Embedding(DISTANCES, small)
        self.pair_scores = nn.Linear(small, len(inventory.roles) + 2)
        for table in (self.labels, self.slots, self.distances):
            nn.init.normal_(table.weight, std=0.5)
        nn.init.constant_(self.pair_scores.bias[2:], -5)

    def read(
        self, vectors: Tensor, ends: Tensor, candidates: Candidates, silver: Tensor | None = None
    ) -> Reading:
        """Score what each word may bring, given its vector (batch, words + 1, input dim).

        The vectors of `silver` sentences get a mark, so that their faults are learned as theirs.
        """
        places = torch.arange(vectors.size(1), device=ends.device).expand(len(ends), -1)
        padding = places > ends.unsqueeze(1)
        vectors = self.standardiser(vectors, ~padding)
        if silver is not None:
            signs = 1 - 2 * (torch.arange(vectors.size(2), device=ends.device) % 2)
            vectors = vectors + (_MARK * silver.view(-1, 1, 1) * signs).to(vectors)
        vectors = self.source_dropout(vectors)
        words, relations = self.input(vectors), distances(places, places, ends)
        for layer in self.word_layers:
            words = layer(words, relations, padding)
        words = self.dropout(self.word_norm(words))

        labels, none = self.label_scores(words).split([2 * self.unfit.size(1), len(SLOTS)], 2)
        # The two slots of a kind are a first and a second, and all kinds share those two tables.
        listed = labels.unflatten(2, (2, -1)).repeat(1, 1, len(self.unfit) // 2, 1)
        listed = listed.masked_fill(self.unfit, IMPOSSIBLE)
        listed[..., NONE] = none[..., OWN_SLOTS:]

        first, last = (candidates.sentence * words.size(1) + end for end in candidates[1:3])
        query, from_first, from_last = self.word_queries(words).flatten(0, 1).chunk(3, 1)
        query = query + self.direct_query(vectors).flatten(0, 1)
        features = self.dropout(self.features(candidates.features, candidates.offsets))
        mixed = features + from_first.index_select(0, first) + from_last.index_select(0, last)
        scores = self.candidate_score(functional.gelu(mixed)).squeeze(1)
        scores = scores + (query.index_select(0, first) * features).sum(1) / query.size(1) ** 0.5
        columns = int(candidates.column.max()) + 1 if len(first) else 1
        own = words.new_full((*words.shape[:2], OWN_SLOTS, columns), IMPOSSIBLE, dtype=scores.dtype)
        own[candidates.sentence, candidates.first, candidates.slot, candidates.column] = scores
        own[..., NONE] = none[..., :OWN_SLOTS]
        return Reading(words, ends, features, own, listed)

    def link(self, reading: Reading, nodes: Nodes) -> Links:
        """Score each ordered pair of nodes."""
        rows = torch.arange(len(nodes.word), device=nodes.word.device).unsqueeze(1)
        chosen = functional.pad(reading.candidates, (0, 0, 1, 0))
        states = (
            functional.embedding(
                rows * reading.words.size(1) + nodes.word, reading.words.flatten(0, 1)
            )
            + self.slots(nodes.slot)
            + self.labels(nodes.label)
            + self.candidate_input(functional.embedding(nodes.candidate + 1, chosen))
        )
        relations = distances(nodes.word, nodes.word, reading.ends)
        for layer in self.node_layers:
            states = layer(states, relations, nodes.padding)
        source, gate, target, value = self.ends(self.dropout(self.node_norm(states))).chunk(4, 2)
        pairs = source.unsqueeze(2) + target.unsqueeze(1) + self.distances(relations)
        pairs = torch.addcmul(pairs, gate.unsqueeze(2), value.unsqueeze(1))
        scores = self.pair_scores(functional.gelu(pairs)).float()
        itself = torch.eye(nodes.word.size(1), dtype=torch.bool, device=scores.device)
        absent = nodes.padding.unsqueeze(1) | itself
        return Links(
            scores[..., 0].masked_fill(absent, IMPOSSIBLE), scores[..., 2:], scores[..., 1]
        )


def edge_normaliser(roles: Tensor) -> Tensor:
    """Log of the summed weights of a pair's edges in both directions, and of none."""
    forward = roles.logsumexp(3)
    return functional.softplus(torch.logaddexp(forward, forward.transpose(1, 2)))
