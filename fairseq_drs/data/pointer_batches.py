"""Candidates and nodes as the tensors that `drs_pointer` reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fairseq_drs.codec.candidates import Candidate
from fairseq_drs.codec.graph import kind_of
from fairseq_drs.codec.inventory import Inventory
from fairseq_drs.modules.pointer import Candidates, Nodes


class Proposals(NamedTuple):
    """One sentence's candidates."""

    table: np.ndarray  # (candidates, 5): first word, last word, slot, column, number of features.
    features: np.ndarray

    @classmethod
    def of(
        cls, candidates: Sequence[Candidate], inventory: Inventory, own: Counter[str]
    ) -> Proposals:
        rows, features = [], []
        filled: dict[tuple[int, int], int] = {}
        for candidate in candidates:
            slot = int(kind_of(candidate.label))
            column = filled[candidate.first, slot] = filled.get((candidate.first, slot), 0) + 1
            numbers = inventory.feature_numbers(candidate, own)
            rows.append((candidate.first, candidate.last, slot, column, len(numbers)))
            features += numbers
        return cls(np.array(rows, np.int16).reshape(-1, 5), np.array(features, np.int32))


def collate_candidates(sentences: Sequence[Proposals], device: torch.device) -> Candidates:
    table = np.concatenate([each.table for each in sentences]).astype(np.int64)
    first, last, slot, column, sizes = table.T
    sentence = np.repeat(np.arange(len(sentences)), [len(each.table) for each in sentences])
    features = np.concatenate([each.features for each in sentences]).astype(np.int64)
    arrays = (sentence, first, last, slot, column, features, sizes.cumsum() - sizes)
    return Candidates(*(torch.tensor(array, device=device) for array in arrays))


def pad(rows: Sequence[np.ndarray], value: int, device: torch.device, width: int = 0) -> Tensor:
    """Arrays (length, ...) -> (batch, longest, ...)."""
    padded = np.full((len(rows), max(width, *map(len, rows)), *rows[0].shape[1:]), value, np.int64)
    for place, row in enumerate(rows):
        padded[place, : len(row)] = row
    return torch.from_numpy(padded).to(device)


def collate_nodes(
    tables: Sequence[np.ndarray], sentences: Sequence[Proposals], device: torch.device
) -> Nodes:
    """Each table is (nodes, 4): word, slot, label, and the sentence's candidate or -1."""
    word, slot, label, candidate = pad(tables, -1, device).unbind(2)
    before = torch.tensor([0, *(len(each.table) for each in sentences[:-1])], device=device)
    in_batch = torch.where(candidate < 0, -1, candidate + before.cumsum(0).unsqueeze(1))
    return Nodes(word.clamp(min=0), slot.clamp(min=0), label.clamp(min=0), in_batch, word < 0)
