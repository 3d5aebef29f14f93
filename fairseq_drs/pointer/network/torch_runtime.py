"""The `Runtime` that runs an ensemble of networks in torch, and averages their scores."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fairseq_drs.pointer.arrays import CandidateBatch, NodeBatch
from fairseq_drs.pointer.network.lemma_space import LemmaSpace
from fairseq_drs.pointer.network.scorer import (
    IMPOSSIBLE,
    PointerNetwork,
    WordScores,
    edge_normaliser,
    pattern_totals,
)
from fairseq_drs.pointer.patterns import PATTERNS, likeliest
from fairseq_drs.pointer.runtime import Link, Near, PairChances, SlotChances

Encode = Callable[[Sequence[Sequence[str]]], Sequence[Tensor]]


@dataclass(frozen=True)
class TorchRuntime:
    networks: Sequence[PointerNetwork]
    encode: Encode
    space: LemmaSpace | None = None
    untuned: Encode | None = None  # If `encode` is tuned: the encoder that `space` was made with.

    @torch.inference_mode()
    def embed(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        return [as_array(rows) for rows in self.encode(sentences)]

    @torch.inference_mode()
    def nearest(
        self, sentences: Sequence[Sequence[str]], vectors: Sequence[np.ndarray], language: str
    ) -> list[Near]:
        assert self.space is not None
        found = self.untuned(sentences) if self.untuned else map(torch.from_numpy, vectors)
        return self.space.nearest(torch.cat([rows[:-1] for rows in found]), language)

    @torch.inference_mode()
    def read(
        self, vectors: Sequence[np.ndarray], candidates: CandidateBatch, sbn: bool
    ) -> tuple[SlotChances, Link]:
        like = self.networks[0].input.weight
        padded = pad_sequence(list(map(torch.from_numpy, vectors)), batch_first=True).to(like)
        ends = torch.tensor([len(rows) - 1 for rows in vectors], device=like.device)
        notations = torch.full_like(ends, sbn)
        members = [network.read(padded, ends, candidates, notations) for network in self.networks]
        scores = _means((each.proposed, each.listed, each.patterns) for each in members)
        if self.networks[0].version > 1:
            chances = _joint_chances(*scores)
        else:
            chances = SlotChances(*(as_array(each.float().softmax(3)) for each in scores[:2]))
        return chances, partial(self._link, members)

    @torch.inference_mode()
    def _link(
        self, members: Sequence[WordScores], nodes: NodeBatch, allowed: np.ndarray
    ) -> PairChances:
        pairs = zip(self.networks, members, strict=True)
        parents, roles, in_target_box = _means(net.link(read, nodes) for net, read in pairs)
        roles = roles.masked_fill(torch.as_tensor(~allowed, device=roles.device), IMPOSSIBLE)
        chances = (roles - edge_normaliser(roles).unsqueeze(3)).exp_()
        return PairChances(
            as_array(parents.softmax(2)), as_array(chances), as_array(in_target_box) > 0
        )


def _joint_chances(proposed: Tensor, listed: Tensor, patterns: Tensor) -> SlotChances:
    chances = as_array(pattern_totals(proposed, listed, patterns).softmax(2))
    marginals = np.split(chances @ PATTERNS.astype(np.float32), [proposed.size(2)], 2)
    slots = []
    for scores, filled in zip((proposed, listed), marginals, strict=True):
        fillers = as_array(scores[..., 1:].float().softmax(3)) * filled[..., None]
        slots.append(np.concatenate([1 - filled[..., None], fillers], 3))
    return SlotChances(slots[0], slots[1], likeliest(chances))


def as_array(tensor: Tensor) -> np.ndarray:
    return tensor.float().cpu().numpy()


def _means(members: Iterable[Sequence[Tensor]]) -> list[Tensor]:
    sums: list[Tensor] = []
    for count, tensors in enumerate(members, 1):  # noqa: B007
        sums = [a.add_(b) for a, b in zip(sums, tensors, strict=True)] if sums else list(tensors)
    return [total.div_(count) for total in sums]
