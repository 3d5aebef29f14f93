"""A sentence's candidates as parsing needs them. Most depend on one word, and are kept by it."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fairseq_drs.pointer.arrays import Proposals, synset_of
from fairseq_drs.pointer.candidates import english
from fairseq_drs.pointer.candidates.bridge import Neighbours
from fairseq_drs.pointer.candidates.candidate import NOTHING_HELD_OUT, Proposal
from fairseq_drs.pointer.candidates.proposer import RULES, Proposer
from fairseq_drs.pointer.labels import CONCEPT, CONSTANT
from fairseq_drs.text.segments import Segment
from fairseq_drs.wordnet.glosses import NO_SYNSET

_REMEMBERED = 1 << 11  # A bound keeps the memory level in a long run.
_COLUMNS = 6  # Those of `Proposals.table`, and the synset.


class Offer(NamedTuple):
    """Each candidate's label and features, and the arrays of all."""

    candidates: Sequence[Proposal]
    proposals: Proposals


class _Senses(NamedTuple):
    """The concepts that a word proposes by itself, as if it came first in its sentence."""

    candidates: english.Found
    rows: bytes
    features: bytes


class Offers:
    """Gives what `Proposals.of` makes of a proposer's candidates."""

    def __init__(self, proposer: Proposer) -> None:
        self._proposer, self._inventory = proposer, proposer.inventory
        self._senses = lru_cache(_REMEMBERED)(self._senses_of)
        self._constant = lru_cache(_REMEMBERED)(self._inventory.numbers_of)

    def to(self, segment: Segment, near: Neighbours) -> Offer:
        if segment.language == "en":
            return self._in_english(segment)
        found = self._proposer.propose(segment, near)
        proposals = Proposals.of(found, self._inventory, NOTHING_HELD_OUT)
        return Offer([each[2:] for each in found], proposals)

    def _senses_of(self, word: str) -> _Senses:
        found, rows, features = english.own_concepts(word), [], []
        for column, (label, named) in enumerate(found.values(), 1):
            features.append(numbers := self._inventory.number(label, named))
            rows += (0, 0, CONCEPT, column, len(numbers) // 4, synset_of(label))
        return _Senses(found, array("i", rows).tobytes(), b"".join(features))

    def _in_english(self, segment: Segment) -> Offer:
        candidates: list[Proposal] = []
        rows, features, counts = array("i"), [], []
        beside = english.in_context(segment.words, segment.spaced, RULES[self._proposer.version])
        for word, others in zip(segment.words, beside, strict=True):
            own = self._senses(word.lower())
            candidates += own.candidates.values()
            rows.frombytes(own.rows)
            features.append(own.features)
            columns = [len(own.candidates), 0]
            for key, proposal in others.items():
                if key in own.candidates:
                    continue
                label, named = proposal
                if label.kind == CONSTANT:
                    numbers, synset = self._constant(named), NO_SYNSET
                else:
                    numbers, synset = self._inventory.number(label, named), synset_of(label)
                columns[label.kind] += 1
                rows.extend((0, key[0], label.kind, columns[label.kind], len(numbers) // 4, synset))
                candidates.append(proposal)
                features.append(numbers)
            counts.append(sum(columns))
        table = np.frombuffer(rows, np.int32).reshape(-1, _COLUMNS)
        table[:, :2] += np.arange(len(counts), dtype=np.int32).repeat(counts)[:, None]
        numbered = np.frombuffer(b"".join(features), np.int32)
        return Offer(candidates, Proposals(table[:, :-1], numbered, table[:, -1]))
