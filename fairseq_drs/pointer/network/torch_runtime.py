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
)
from fairseq_drs.pointer.runtime import Link, Near, PairChances, SlotChances


@dataclass(frozen=True)
class TorchRuntime:
    networks: Sequence[PointerNetwork]
    encode: Callable[[Sequence[Sequence[str]]], Sequence[Tensor]]
    space: LemmaSpace | None = None

    @torch.inference_mode()
    def embed(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        return [as_array(rows) for rows in self.encode(sentences)]

    @torch.inference_mode()
    def nearest(self, vectors: np.ndarray, language: str) -> list[Near]:
        assert self.space is not None
        return self.space.nearest(torch.from_numpy(vectors), language)

    @torch.inference_mode()
    def read(
        self, vectors: Sequence[np.ndarray], candidates: CandidateBatch
    ) -> tuple[SlotChances, Link]:
        like = self.networks[0].input.weight
        padded = pad_sequence(list(map(torch.from_numpy, vectors)), batch_first=True).to(like)
        ends = torch.tensor([len(rows) - 1 for rows in vectors], device=like.device)
        members = [network.read(padded, ends, candidates) for network in self.networks]
        scores = _means((each.proposed, each.listed) for each in members)
        chances = SlotChances(*(as_array(each.float().softmax(3)) for each in scores))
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


def as_array(tensor: Tensor) -> np.ndarray:
    return tensor.float().cpu().numpy()


def _means(members: Iterable[Sequence[Tensor]]) -> list[Tensor]:
    sums: list[Tensor] = []
    for count, tensors in enumerate(members, 1):  # noqa: B007
        sums = [a.add_(b) for a, b in zip(sums, tensors, strict=True)] if sums else list(tensors)
    return [total.div_(count) for total in sums]
