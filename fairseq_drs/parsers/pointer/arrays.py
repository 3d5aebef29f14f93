"""Candidates and nodes as the numpy arrays that the network reads."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.parsers.pointer.candidates.candidate import Candidate, HeldOut
from fairseq_drs.parsers.pointer.candidates.inventory import Inventory
from fairseq_drs.parsers.pointer.labels import Label
from fairseq_drs.text.wordnet import lexicon
from fairseq_drs.text.wordnet.glosses import NO_SYNSET


class Proposals(NamedTuple):
    """One sentence's candidates."""

    table: np.ndarray  # (candidates, 5): first word, last word, slot, column, number of features.
    features: np.ndarray
    synsets: np.ndarray  # (candidates,): each one's row among the glosses.

    @classmethod
    def of(
        cls, candidates: Sequence[Candidate], inventory: Inventory, held_out: HeldOut
    ) -> Proposals:
        numbered = inventory.numbered(candidates, held_out.senses)
        rows: list[int] = []
        filled: dict[tuple[int, int], int] = {}
        for (first, last, label, _), numbers in zip(candidates, numbered, strict=True):
            place = first, label.kind
            column = filled[place] = filled.get(place, 0) + 1
            rows += (first, last, label.kind, column, len(numbers) // 4)
        table = np.frombuffer(array("h", rows), np.int16).reshape(-1, 5)
        synsets = np.array([synset_of(each.label) for each in candidates], np.int32)
        return cls(table, np.frombuffer(b"".join(numbered), np.int32), synsets)


def synset_of(label: Label) -> int:
    """A candidate's row among the glosses."""
    senses, rank = (
        (lexicon.senses(label.name, label.pos), int(label.sense)) if label.pos else ((), 0)
    )
    return senses[rank - 1].synset if 0 < rank <= len(senses) else NO_SYNSET


class CandidateBatch(NamedTuple):
    """All candidates of a batch in one list, with their features in another."""

    sentence: np.ndarray
    first: np.ndarray
    last: np.ndarray
    slot: np.ndarray
    column: np.ndarray  # Among those for the same slot of the same word, from 1.
    features: np.ndarray
    offsets: np.ndarray  # Of each candidate's first feature.
    synsets: np.ndarray

    @property
    def table(self) -> np.ndarray:
        """(5, candidates): the places."""
        return np.stack(self[:5])

    @property
    def columns(self) -> int:
        return int(self.column.max(initial=0)) + 1

    @classmethod
    def of(cls, sentences: Sequence[Proposals]) -> CandidateBatch:
        table = np.concatenate([each.table for each in sentences]).astype(np.int64)
        first, last, slot, column, sizes = table.T.copy()
        sentence = np.repeat(np.arange(len(sentences)), [len(each.table) for each in sentences])
        features = np.concatenate([each.features for each in sentences]).astype(np.int64)
        synsets = np.concatenate([each.synsets for each in sentences])
        return cls(sentence, first, last, slot, column, features, sizes.cumsum() - sizes, synsets)


class NodeBatch(NamedTuple):
    """The chosen nodes of a batch. Each array is (batch, nodes)."""

    word: np.ndarray
    slot: np.ndarray
    label: np.ndarray
    candidate: np.ndarray  # Its place in the `CandidateBatch`, or -1.
    padding: np.ndarray

    @classmethod
    def of(
        cls, tables: Sequence[np.ndarray], sentences: Sequence[Proposals], rows: Sequence[int] = ()
    ) -> NodeBatch:
        """Each table is (nodes, 4): word, slot, label, and the sentence's candidate or -1.

        If only some sentences have a table, `rows` says which.
        """
        word, slot, label, candidate = pad(tables, -1).transpose(2, 0, 1)
        before = np.cumsum([0, *(len(each.table) for each in sentences[:-1])])
        before = before[list(rows)] if rows else before
        in_batch = np.where(candidate < 0, -1, candidate + before[:, None])
        return cls(word.clip(0), slot.clip(0), label.clip(0), in_batch, word < 0)


def pad(rows: Sequence[np.ndarray], value: int, width: int = 0) -> np.ndarray:
    """Arrays (length, ...) -> (batch, longest, ...)."""
    padded = np.full((len(rows), max(width, *map(len, rows)), *rows[0].shape[1:]), value, np.int64)
    for place, row in enumerate(rows):
        padded[place, : len(row)] = row
    return padded
