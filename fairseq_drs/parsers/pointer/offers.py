"""A sentence's numbered candidates. Those that depend on one word are cached by it."""

from array import array
from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fairseq_drs.parsers.pointer.arrays import Proposals, synset_of
from fairseq_drs.parsers.pointer.candidates import english
from fairseq_drs.parsers.pointer.candidates.bridge import Neighbours, is_guess
from fairseq_drs.parsers.pointer.candidates.candidate import NOTHING_HELD_OUT
from fairseq_drs.parsers.pointer.candidates.proposer import RULES, Proposer
from fairseq_drs.parsers.pointer.labels import CONCEPT, CONSTANT
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.wordnet.glosses import NO_SYNSET

_REMEMBERED = 1 << 13  # Words. A bound keeps the memory level in a long run.
_NAME = "name"  # The feature.
_COLUMNS = 6  # Those of `Proposals.table`, and the synset.


class Offer(NamedTuple):
    """A sentence's candidates. The sets have their numbers."""

    labels: Sequence[str]
    proposals: Proposals
    names: Container[int] = ()
    guesses: Container[int] = ()  # The concepts that nothing surely translates a word as.


class _Senses(NamedTuple):
    """The concepts that a word proposes by itself, as if it came first in its sentence."""

    labels: tuple[str, ...]
    rows: bytes
    features: bytes


class Offers:
    """Gives each sentence's candidates, as `Proposals.of` would, from a cache by word."""

    def __init__(self, proposer: Proposer) -> None:
        self._proposer, self._inventory = proposer, proposer.inventory
        self._senses = lru_cache(_REMEMBERED)(self._senses_of)
        self._constant = lru_cache(_REMEMBERED)(self._inventory.numbers_of)

    def to(self, segment: Segment, near: Neighbours) -> Offer:
        if segment.language == "en":
            return self._in_english(segment)
        found = self._proposer.propose(segment, near)
        proposals = Proposals.of(found, self._inventory, NOTHING_HELD_OUT)
        names = {n for n, each in enumerate(found) if _NAME in each.features}
        guesses = {n for n, each in enumerate(found) if is_guess(each)}
        return Offer([each.label.text for each in found], proposals, names, guesses)

    def _senses_of(self, word: str) -> _Senses:
        found, features = english.own_concepts(word).values(), []
        rows: list[int] = []
        for column, (label, named) in enumerate(found, 1):
            features.append(numbers := self._inventory.number(label, named))
            rows += (0, 0, CONCEPT, column, len(numbers) // 4, synset_of(label))
        labels = tuple([label.text for label, _ in found])
        return _Senses(labels, array("i", rows).tobytes(), b"".join(features))

    def _in_english(self, segment: Segment) -> Offer:
        labels: list[str] = []
        rows, features, counts, names = array("i"), [], [], set()
        beside = english.in_context(segment.words, segment.spaced, RULES[self._proposer.version])
        for word, others in zip(segment.words, beside, strict=True):
            senses = self._senses(word.lower())
            labels += senses.labels
            rows.frombytes(senses.rows)
            features.append(senses.features)
            columns = [len(senses.labels), 0]
            for (more, text), (label, named) in others.items():
                if (kind := label.kind) == CONSTANT:
                    numbers, synset = self._constant(named), NO_SYNSET
                    if _NAME in named:
                        names.add(len(labels))
                elif more or text not in senses.labels:
                    numbers, synset = self._inventory.number(label, named), synset_of(label)
                else:
                    continue
                columns[kind] += 1
                rows.extend((0, more, kind, columns[kind], len(numbers) // 4, synset))
                labels.append(text)
                features.append(numbers)
            counts.append(columns[0] + columns[1])
        table = np.frombuffer(rows, np.int32).reshape(-1, _COLUMNS)
        table[:, :2] += np.arange(len(counts), dtype=np.int32).repeat(counts)[:, None]
        numbered = np.frombuffer(b"".join(features), np.int32)
        return Offer(labels, Proposals(table[:, :-1], numbered, table[:, -1]), names)
