"""The network of `drs_pointer`. Words choose their nodes; then nodes point to each other."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_drs.base.errors import DrsError
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.parsers.encoders.standardiser import Standardiser
from fairseq_drs.parsers.pointer.arrays import CandidateBatch, NodeBatch
from fairseq_drs.parsers.pointer.candidates.inventory import (
    CANDIDATE_SLOTS,
    NONE,
    ROOT,
    SLOTS,
    Inventory,
)
from fairseq_drs.parsers.pointer.labels import Kind, Label
from fairseq_drs.parsers.pointer.network.form_scorer import HEAD, FormScorer, FormScores
from fairseq_drs.parsers.pointer.network.relative_attention import Context, Distances, RelativeLayer
from fairseq_drs.parsers.pointer.patterns import PATTERNS
from fairseq_drs.parsers.pointer.runtime import IMPOSSIBLE
from fairseq_drs.parsers.pointer.traits import SUBTYPE, TRAITS, columns_of
from fairseq_drs.text.wordnet import glosses

_SILVER_MARK = 0.25  # The size of the pattern that tells silver sentences apart.
# The scores of a pair of nodes: as child and parent, for the box of its clause, and for each role.
_PARENT, _IN_TARGET_BOX, FIRST_ROLE = range(3)
LATEST_NETWORK = 3
_EMPTY_AT_FIRST = 6.0  # The score of an empty slot. Untrained words would else fill all of theirs.


@dataclass(frozen=True)
class Sizes:
    """The settings that shape the network."""

    model_dim: int
    ffn_dim: int
    attention_heads: int
    encoder_layers: int
    decoder_layers: int
    pointer_dim: int
    dropout: float
    source_dropout: float
    network_version: int
    distance_bounds: Sequence[int] = (0, 1, 2, 3, 4, 6, 9, 14, 21, 32)  # In words.
    frozen_layers: Sequence[str] = ()


class WordScores(NamedTuple):
    """What the first pass gives."""

    words: Tensor  # (batch, words + 1, dim)
    ends: Tensor  # (batch): the number of words.
    candidates: Tensor  # (candidates, pointer dim)
    proposed: Tensor  # (batch, words + 1, candidate slots, columns): scores; column 0 is none.
    listed: Tensor  # (batch, words + 1, other slots, labels): scores; label 0 is none.
    patterns: Tensor  # (batch, words + 1, patterns): scores for filling just those slots.
    sbn: Tensor  # (batch): 1 where the notation is SBN.

    def rows(self, rows: Tensor) -> WordScores:
        """Some of the sentences, with all the candidates."""
        parts = (self.words, self.ends, self.proposed, self.listed, self.patterns, self.sbn)
        words, ends, *rest = (each[rows] for each in parts)
        return WordScores(words, ends, self.candidates, *rest)


class Links(NamedTuple):
    """What the second pass gives."""

    parents: Tensor  # (batch, nodes, nodes): scores for the second node as the first's parent.
    roles: Tensor  # (batch, nodes, nodes, roles): scores of edges, against 0 for none either way.
    in_target_box: Tensor  # (batch, nodes, nodes): log-odds.


class PointerNetwork(nn.Module):
    """Scores each word's nodes, and then each pair of nodes."""

    def __init__(self, input_dim: int, sizes: Sizes, inventory: Inventory) -> None:
        super().__init__()
        dim, small = sizes.model_dim, sizes.pointer_dim

        if sizes.network_version != LATEST_NETWORK:
            raise DrsError("this model's network needs a newer fairseq-drs.")
        self.buckets = Distances(tuple(sizes.distance_bounds))

        def layers(count: int, context: bool) -> nn.ModuleList:
            shape = (dim, sizes.ffn_dim, sizes.attention_heads, self.buckets.kinds, sizes.dropout)
            return nn.ModuleList(RelativeLayer(*shape, context) for _ in range(count))

        self.standardiser = Standardiser(input_dim)
        self.source_dropout = nn.Dropout(sizes.source_dropout)
        self.dropout = nn.Dropout(sizes.dropout)
        self.input = nn.Linear(input_dim, dim)
        self.word_layers = layers(sizes.encoder_layers, context=False)
        self.word_norm = nn.LayerNorm(dim)

        self.features = nn.EmbeddingBag(len(inventory.features), small, mode="sum")
        self.word_queries = nn.Linear(dim, 3 * small)
        self.direct_query = nn.Linear(input_dim, small)
        self.candidate_score = nn.Linear(small, 1)
        self.label_scores = nn.Linear(dim, 2 * len(inventory.labels) + len(SLOTS))
        nn.init.normal_(self.features.weight, std=0.05)
        nn.init.constant_(self.label_scores.bias[-len(SLOTS) + CANDIDATE_SLOTS :], _EMPTY_AT_FIRST)
        self.glosses = nn.Linear(glosses.DIM, small, bias=False)
        nn.init.normal_(self.glosses.weight, std=0.02)
        traits = inventory.traits
        self.forms = FormScorer(dim, traits, self.buckets.kinds) if traits else None
        kinds = torch.tensor([Label.of(label).kind if label else -1 for label in inventory.labels])
        unfit = kinds != torch.tensor(SLOTS[CANDIDATE_SLOTS:]).unsqueeze(1)
        unfit[:, ROOT] = True
        foreign = [
            [label in inventory.unwritten.get(each, ()) for label in inventory.labels]
            for each in (CLAUSES, SBN)
        ]
        self.unfit: Tensor  # (notations, other slots, labels)
        self.register_buffer("unfit", unfit | torch.tensor(foreign).unsqueeze(1), persistent=False)

        self.labels = nn.Embedding(len(inventory.labels), dim)
        self.slots = nn.Embedding(len(SLOTS), dim)
        self.candidate_input = nn.Linear(small, dim)
        self.node_layers = layers(sizes.decoder_layers, context=True)
        self.node_norm = nn.LayerNorm(dim)
        self.ends = nn.Linear(dim, 4 * small)
        self.distances = nn.Embedding(self.buckets.kinds, small)
        self.pair_scores = nn.Linear(small, FIRST_ROLE + len(inventory.roles))
        for table in (self.labels, self.slots, self.distances):
            nn.init.normal_(table.weight, std=0.5)
        nn.init.constant_(self.pair_scores.bias[FIRST_ROLE:], -5)
        self._relations = columns_of(tuple(traits)).get("relation")
        self.arcs = nn.Linear(len(TRAITS["relation"]), 2 * small) if SUBTYPE in traits else None
        self.notations = nn.Embedding(2, 2 * dim)
        self.pattern_scores = nn.Linear(dim, len(PATTERNS))
        nn.init.normal_(self.notations.weight, std=0.5)
        nn.init.zeros_(self.pattern_scores.weight)
        for name, weight in self.named_parameters():
            weight.requires_grad_(set(name.split(".")).isdisjoint(sizes.frozen_layers))

    def read(
        self,
        vectors: Tensor,
        ends: Tensor,
        batch: CandidateBatch,
        sbn: Tensor,
        silver: Tensor | None = None,
    ) -> WordScores:
        """Score what each word may bring, given its vector (batch, words + 1, input dim).

        A fixed pattern is added to the vectors of `silver` sentences. The network then learns the
        errors of silver data as belonging to that pattern, and leaves them out in parsing.
        """
        table = torch.as_tensor(batch.table, device=ends.device)
        return self.read_bags(vectors, ends, sbn, self.bags(batch), table, batch.columns, silver)

    def bags(self, batch: CandidateBatch) -> Tensor:
        """Each candidate's vector (candidates, pointer dim): its features' sum, and its gloss."""
        like = self.features.weight
        bags: Tensor = self.features(*_tensors((batch.features, batch.offsets), like.device))
        gloss: Tensor = self.glosses(torch.as_tensor(glosses.vectors_of(batch.synsets)).to(like))
        return bags + gloss

    def describe(self, read: WordScores) -> FormScores:
        """Score each word's traits, head and phrase. It needs an inventory with traits."""
        assert self.forms
        places = _places(read.words)
        scores: FormScores = self.forms(
            read.words, self.buckets.between(places, places, read.ends), read.ends
        )
        return scores

    def read_bags(
        self,
        vectors: Tensor,
        ends: Tensor,
        sbn: Tensor,
        bags: Tensor,
        table: Tensor,
        columns: Any,
        silver: Tensor | None = None,
    ) -> WordScores:
        """`bags` has each candidate's summed features, and `table` (5, candidates) its place."""
        sentence, first, last, slot, column = table.unbind()
        size, length = vectors.size(0), vectors.size(1)
        places = _places(vectors)
        padding = places > ends.unsqueeze(1)
        vectors = self.standardiser(vectors)
        if silver is not None:
            signs = 1 - 2 * (torch.arange(vectors.size(2), device=ends.device) % 2)
            vectors = vectors + (_SILVER_MARK * silver.view(-1, 1, 1) * signs).to(vectors)
        vectors = self.source_dropout(vectors)
        words, relations = self.input(vectors), self.buckets.between(places, places, ends)
        words = words + self.notations(sbn).chunk(2, 1)[0].unsqueeze(1)
        for layer in self.word_layers:
            words = layer(words, relations, padding)
        words = self.dropout(self.word_norm(words))

        labels, none = self.label_scores(words).split([2 * self.unfit.size(2), len(SLOTS)], 2)
        # One table scores each kind's first slot, and one its second. A label fits only one kind.
        listed = labels.reshape(size, length, 2, -1).repeat(1, 1, len(Kind), 1)
        listed = listed.masked_fill(self.unfit[sbn].unsqueeze(1), IMPOSSIBLE)
        listed = torch.cat([none[:, :, CANDIDATE_SLOTS:, None], listed[..., NONE + 1 :]], 3)

        start, end = (sentence * words.size(1) + place for place in (first, last))
        query, from_first, from_last = self.word_queries(words).flatten(0, 1).chunk(3, 1)
        query = query + self.direct_query(vectors).flatten(0, 1)
        features = self.dropout(bags)
        mixed = features + from_first.index_select(0, start) + from_last.index_select(0, end)
        scores = self.candidate_score(functional.gelu(mixed)).squeeze(1)
        scores = scores + (query.index_select(0, start) * features).sum(1) / query.size(1) ** 0.5
        proposed = scores.new_full((size * length * CANDIDATE_SLOTS * columns,), IMPOSSIBLE)
        proposed = proposed.scatter(0, (start * CANDIDATE_SLOTS + slot) * columns + column, scores)
        proposed = proposed.reshape(size, length, CANDIDATE_SLOTS, -1)[..., NONE + 1 :]
        proposed = torch.cat([none[:, :, :CANDIDATE_SLOTS, None].to(scores), proposed], 3)
        return WordScores(words, ends, features, proposed, listed, self.pattern_scores(words), sbn)

    def link(self, read: WordScores, nodes: NodeBatch) -> Links:
        """Score each ordered pair of nodes."""
        word, slot, label, candidate, padding = _tensors(nodes, read.ends.device)
        rows = torch.arange(word.size(0), device=word.device).unsqueeze(1)
        chosen = torch.cat([read.candidates.new_zeros(1, read.candidates.size(1)), read.candidates])
        states = (
            functional.embedding(rows * read.words.size(1) + word, read.words.flatten(0, 1))
            + self.slots(slot)
            + self.labels(label)
            + self.candidate_input(functional.embedding(candidate + 1, chosen))
        )
        states = states + self.notations(read.sbn).chunk(2, 1)[1].unsqueeze(1)
        relations, places = self.buckets.between(word, word, read.ends), _places(read.words)
        to_words = self.buckets.between(word, places, read.ends)
        context = Context(read.words, to_words, places > read.ends.unsqueeze(1))
        for layer in self.node_layers:
            states = layer(states, relations, padding, context)
        source, gate, target, value = self.ends(self.dropout(self.node_norm(states))).chunk(4, 2)
        pairs = source.unsqueeze(2) + target.unsqueeze(1) + self.distances(relations)
        pairs = torch.addcmul(pairs, gate.unsqueeze(2), value.unsqueeze(1))
        if self.arcs:
            pairs = self._with_arcs(pairs, read, word)
        scores = self.pair_scores(functional.gelu(pairs)).float()
        numbers = torch.arange(word.size(1), device=scores.device)
        absent = padding.unsqueeze(1) | (numbers == numbers.unsqueeze(1))
        return Links(
            scores[..., _PARENT].masked_fill(absent, IMPOSSIBLE),
            scores[..., FIRST_ROLE:],
            scores[..., _IN_TARGET_BOX],
        )

    def _with_arcs(self, pairs: Tensor, read: WordScores, word: Tensor) -> Tensor:
        """Add to each pair of nodes the relation between their words, as far as it is likely."""
        assert self.arcs
        with torch.no_grad():
            forms, rows = self.describe(read), torch.arange(word.size(0)).to(word).unsqueeze(1)
            heads = forms.pointers[:, HEAD].softmax(2)[rows, word]
            arcs = heads.gather(2, word.unsqueeze(1).expand(-1, word.size(1), -1))
            arcs = arcs.unsqueeze(3).to(pairs)
            relations = forms.traits[..., self._relations].softmax(2)[rows, word]
        upward, downward = self.arcs(relations.to(pairs)).chunk(2, 2)
        pairs = torch.addcmul(pairs, arcs, upward.unsqueeze(2))
        return torch.addcmul(pairs, arcs.transpose(1, 2), downward.unsqueeze(1))


def _places(words: Tensor) -> Tensor:
    return torch.arange(words.size(1), device=words.device).expand(words.size(0), words.size(1))


def _tensors(arrays: Iterable[np.ndarray | Tensor], device: torch.device) -> list[Tensor]:
    return [a if isinstance(a, Tensor) else torch.as_tensor(a, device=device) for a in arrays]


def pattern_totals(proposed: Tensor, listed: Tensor, patterns: Tensor) -> Tensor:
    """For each pattern of filled slots, the log of the summed weights of its fillers."""
    empty = torch.cat([proposed[..., NONE], listed[..., NONE]], -1).float()
    filled = torch.cat([_any_filler(proposed), _any_filler(listed)], -1)
    with torch.autocast(patterns.device.type, enabled=False):
        slots = torch.as_tensor(PATTERNS.T, dtype=torch.float32, device=patterns.device)
        return patterns.float() + filled @ slots + empty @ (1 - slots)


def _any_filler(scores: Tensor) -> Tensor:
    fillers = torch.cat([torch.full_like(scores[..., :1], IMPOSSIBLE), scores[..., 1:]], -1).float()
    if torch.is_grad_enabled():
        return fillers.logsumexp(-1)
    return fillers.amax(-1) - fillers.log_softmax(-1).amax(-1)  # The same, and quicker in a graph.


def edge_normaliser(roles: Tensor) -> Tensor:
    """Log of the summed weights of a pair's edges in both directions, and of none."""
    forward = roles.logsumexp(3)
    return functional.softplus(torch.stack([forward, forward.transpose(1, 2)], 3).logsumexp(3))
