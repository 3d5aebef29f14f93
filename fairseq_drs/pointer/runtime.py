"""What parsing asks of whatever runs the networks. Only numpy arrays pass either way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from fairseq_drs.pointer.arrays import CandidateBatch, NodeBatch

Near = list[tuple[int, float]]  # The numbers of a word's nearest lemmas, with their cosines.


class SlotChances(NamedTuple):
    """For each slot of each word, a distribution over what fills it. Place 0 is nothing."""

    candidates: np.ndarray  # (batch, words + 1, candidate slots, columns)
    listed: np.ndarray  # (batch, words + 1, other slots, labels)
    taken: np.ndarray | None = None  # (batch, words + 1, slots), if they are chosen together.


class PairChances(NamedTuple):
    parents: np.ndarray  # (batch, nodes, nodes): that the second node is the first's parent.
    roles: np.ndarray  # (batch, nodes, nodes, roles): of an edge from the first to the second.
    in_target_box: np.ndarray  # (batch, nodes, nodes): whether its clause is in the second's box.


# Gets the chosen nodes, and which roles each pair may have, (batch, nodes, nodes, roles).
Link = Callable[[NodeBatch, np.ndarray], PairChances]


class Runtime(Protocol):
    def embed(self, sentences: Sequence[Sequence[str]]) -> Sequence[np.ndarray]:
        """Each sentence's vectors, (words + 1, dim). The last stands for the whole."""

    def nearest(
        self, sentences: Sequence[Sequence[str]], vectors: Sequence[np.ndarray], language: str
    ) -> list[Near]:
        """For each of their words in turn, the English lemmas that it may translate."""

    def read(
        self, vectors: Sequence[np.ndarray], candidates: CandidateBatch, sbn: bool
    ) -> tuple[SlotChances, Link]:
        """The first pass over a batch, and the function that runs the second."""
