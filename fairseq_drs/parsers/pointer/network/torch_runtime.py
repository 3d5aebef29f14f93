"""The `Runtime` that runs an ensemble of networks in torch, and averages their scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from fairseq_drs.base.overlap import Later
from fairseq_drs.parsers.pointer.arrays import CandidateBatch, NodeBatch
from fairseq_drs.parsers.pointer.network.lemma_space import LemmaSpace
from fairseq_drs.parsers.pointer.network.passes import FirstPass, SecondPass
from fairseq_drs.parsers.pointer.network.scorer import PointerNetwork
from fairseq_drs.parsers.pointer.runtime import (
    WORDS,
    Allowed,
    LinkNodes,
    Near,
    PairChances,
    SlotChances,
)

Encode = Callable[[Sequence[Sequence[str]]], Sequence[Tensor]]


@dataclass(frozen=True)
class TorchRuntime:
    """The `Runtime` of an ensemble in torch."""

    networks: Sequence[PointerNetwork]
    encode: Encode
    space: LemmaSpace | None = None
    untuned: Encode | None = None  # If `encode` is tuned: the encoder that `space` was made with.
    words_at_once: int = 4000

    def embed(self, sentences: Sequence[Sequence[str]]) -> Later[Sequence[np.ndarray]]:
        return partial(self._embed, sentences)

    @torch.inference_mode()
    def _embed(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        return [as_array(rows) for rows in self.encode(sentences)]

    @torch.inference_mode()
    def nearest(
        self, sentences: Sequence[Sequence[str]], vectors: Sequence[np.ndarray], language: str
    ) -> list[Near]:
        assert self.space is not None
        found = self.untuned(sentences) if self.untuned else map(torch.from_numpy, vectors)
        return self.space.nearest(torch.cat([rows[:-1] for rows in found]), language)

    def read(
        self, vectors: Sequence[np.ndarray], candidates: CandidateBatch, sbn: bool
    ) -> Later[tuple[SlotChances, LinkNodes]]:
        return partial(self._read, vectors, candidates, sbn)

    @torch.inference_mode()
    def _read(
        self, vectors: Sequence[np.ndarray], candidates: CandidateBatch, sbn: bool
    ) -> tuple[SlotChances, LinkNodes]:
        like = self.networks[0].input.weight
        stacked = torch.from_numpy(np.stack(vectors)).to(like)
        ends = torch.tensor([len(rows) - 1 for rows in vectors], device=like.device)
        notations = torch.full_like(ends, sbn)
        table = torch.as_tensor(candidates.table, device=like.device)
        bags = torch.stack([network.bags(candidates) for network in self.networks])
        outputs = list(
            FirstPass(self.networks)(stacked, ends, notations, bags, table, candidates.columns)
        )
        words = outputs.pop(WORDS)
        slots = SlotChances.of(map(as_array, outputs))
        return slots, lambda *chosen: partial(self._link, (words, ends, notations, bags), *chosen)

    @torch.inference_mode()
    def _link(
        self, read: Sequence[Tensor], rows: list[int], nodes: NodeBatch, allowed: Allowed
    ) -> PairChances:
        arrays = np.stack(nodes), allowed.bars, allowed.kinds
        words, ends, notations, bags = read
        read = words[:, rows], ends[rows], notations[rows], bags
        parents, roles, in_target_box = SecondPass(self.networks)(
            *read, *(torch.as_tensor(each, device=read[0].device) for each in arrays)
        )
        return PairChances(as_array(parents), as_array(roles), in_target_box.cpu().numpy())


def as_array(tensor: Tensor) -> np.ndarray:
    """A tensor as a numpy array in 32 bits."""
    return tensor.float().cpu().numpy()
