"""What parsing asks of whatever runs the networks. Only numpy arrays pass either way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from fairseq_drs.base.overlap import Later
from fairseq_drs.parsers.pointer.arrays import CandidateBatch, NodeBatch
from fairseq_drs.parsers.pointer.patterns import likeliest

IMPOSSIBLE = -1e4  # A score that is finite, also in half precision.
WORDS = 3  # The output of the first pass that only the second reads.
Near = list[tuple[int, float]]  # The numbers of a word's nearest lemmas, with their cosines.


class SlotChances(NamedTuple):
    """For each slot of each word, a distribution over its fillers. Index 0 is none."""

    candidates: np.ndarray  # (batch, words + 1, candidate slots, columns)
    listed: np.ndarray  # (batch, words + 1, other slots, labels)
    taken: np.ndarray  # (batch, words + 1, slots): the likeliest pattern.
    traits: np.ndarray | None = None  # (batch, words + 1, classes of all traits): scores.
    phrases: np.ndarray | None = None  # (batch, 2, words + 1): their first and last words.
    heads: np.ndarray | None = None  # (batch, words + 1, words + 1): scores. The end is the root's.

    @classmethod
    def of(cls, outputs: Iterable[np.ndarray]) -> SlotChances:
        """From the outputs of the first pass, without `WORDS`."""
        candidates, listed, patterns, *forms = outputs
        return cls(candidates, listed, likeliest(patterns), *forms)


class Allowed(NamedTuple):
    """Which roles the first node of a pair may have to the second."""

    kinds: np.ndarray  # (batch, nodes, nodes): each pair's row in the table.
    table: np.ndarray  # (pairs of kinds, roles)

    @property
    def bars(self) -> np.ndarray:
        """The table as scores to add."""
        return np.where(self.table, np.float32(0), np.float32(IMPOSSIBLE))


class PairChances(NamedTuple):
    """What a runtime says of each pair of nodes."""

    parents: np.ndarray  # (batch, nodes, nodes): that the second node is the first's parent.
    roles: np.ndarray  # (batch, nodes, nodes, roles): of an edge from the first to the second.
    in_target_box: np.ndarray  # (batch, nodes, nodes): whether its clause is in the second's box.


# Gets some sentences, by their rows in the first pass, with their chosen nodes.
LinkNodes = Callable[[list[int], NodeBatch, Allowed], Later[PairChances]]


class Runtime(Protocol):
    """The networks of a pointer as decoding sees them, with numpy arrays in and out."""

    @property
    def words_at_once(self) -> int:
        """About how many it should be given together."""

    def embed(self, sentences: Sequence[Sequence[str]]) -> Later[Sequence[np.ndarray]]:
        """Each sentence's vectors, (words + 1, dim). The last one stands for the sentence."""

    def nearest(
        self, sentences: Sequence[Sequence[str]], vectors: Sequence[np.ndarray], language: str
    ) -> list[Near]:
        """For each of their words in turn, the English lemmas that it may translate."""

    def read(
        self, vectors: Sequence[np.ndarray], candidates: CandidateBatch, sbn: bool
    ) -> Later[tuple[SlotChances, LinkNodes]]:
        """The first pass over sentences of one length, and the function that runs the second."""
