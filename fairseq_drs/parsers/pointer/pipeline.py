"""From sentences to their scored nodes and edges, through the encoder and the two passes.

Sentences go in groups. Each step starts a network for one group, and takes up the next.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from fairseq_drs.base.overlap import Later, ahead
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.forms import Form
from fairseq_drs.drs.releases import Release
from fairseq_drs.parsers.encoders.batching import equal_lengths
from fairseq_drs.parsers.pointer.arrays import CandidateBatch, NodeBatch
from fairseq_drs.parsers.pointer.decoding.assembly import Scored
from fairseq_drs.parsers.pointer.decoding.edges import (
    allowed_roles,
    choose_edges,
    core_roles,
    role_table,
    without_impossible_dates,
)
from fairseq_drs.parsers.pointer.decoding.forms import fields_of, forms_of
from fairseq_drs.parsers.pointer.decoding.nodes import ChosenNodes, choose_nodes
from fairseq_drs.parsers.pointer.decoding.pronouns import give_nodes
from fairseq_drs.parsers.pointer.decoding.slots import slots_of
from fairseq_drs.parsers.pointer.decoding.trees import Tree, trees_of
from fairseq_drs.parsers.pointer.offers import Offer, Offers
from fairseq_drs.parsers.pointer.runtime import LinkNodes, Near, PairChances, Runtime, SlotChances
from fairseq_drs.parsers.pointer.stored import Setup
from fairseq_drs.parsers.pointer.traits import GENDER
from fairseq_drs.text.segments import Segment

# More would not fit a core's cache.
_WORD_PAIRS_AT_ONCE = 4000
_NODE_PAIRS_AT_ONCE = 3000
_PAIRS_AS_A_WORD = 40  # Forty word pairs take as much memory as one word.
_GROUPS_AHEAD = 10  # The encoder has these to work on while Python finishes a window's documents.
_UNKNOWN = np.zeros(0)


@dataclass(slots=True)
class Part:
    """One sentence. `Pipeline` scores it, and gives it vectors unless it has them."""

    segment: Segment
    vectors: np.ndarray = field(default_factory=lambda: _UNKNOWN)
    scored: Scored = Scored((), _UNKNOWN, ())
    tree: Tree | None = None  # None if the model has not learned trees.


_Embedding = tuple[list[Part], Later[Sequence[np.ndarray]]]
_Reading = tuple[list[Part], list[Offer], Later[tuple[SlotChances, LinkNodes]]]
_Linking = tuple[list[tuple[Part, ChosenNodes, list[Form]]], NodeBatch, Later[PairChances]]


class Pipeline:
    """Runs the network over sentences. With `resolving`, pronouns are left to a resolver."""

    def __init__(self, runtime: Runtime, setup: Setup, release: Release, resolving: bool) -> None:
        self._runtime, self._setup, self._resolving = runtime, setup, resolving
        self._offers = Offers(setup.proposer)
        self._role_table = role_table(setup.inventory.roles, release)
        self._sbn = release.notation == SBN

    def score(self, windows: Iterable[Iterable[Part]]) -> Iterator[None]:
        """Score the sentences, and yield after each group. Only one window's share batches."""
        groups = (group for each in windows for group in self._groups(each))
        embedding = ahead(map(self._embed, groups), _GROUPS_AHEAD)
        reading = ahead(list(self._read(*group)) for group in embedding)
        for batches in ahead([e for read in group for e in self._link(*read)] for group in reading):
            while batches:
                self._finish(*batches.pop(0))
            yield

    def _groups(self, window: Iterable[Part]) -> Iterator[list[Part]]:
        group: list[Part] = []
        weight = 0
        for part in sorted(window, key=lambda part: len(part.segment.words)):
            group.append(part)
            weight += (length := len(part.segment.words)) + length**2 // _PAIRS_AS_A_WORD
            if weight >= self._runtime.words_at_once:
                yield group
                group, weight = [], 0
        if group:
            yield group

    def _embed(self, parts: list[Part]) -> _Embedding:
        missing = [part.segment.words for part in parts if part.vectors is _UNKNOWN]
        return parts, self._runtime.embed(missing) if missing else list

    def _read(self, parts: list[Part], embedded: Later[Sequence[np.ndarray]]) -> Iterator[_Reading]:
        # English candidates need no vectors, so they are made while the encoder runs.
        offers = {
            n: self._offers.to(part.segment, ())
            for n, part in enumerate(parts)
            if part.segment.language == "en"
        }
        missing = [part for part in parts if part.vectors is _UNKNOWN]
        for part, vectors in zip(missing, embedded(), strict=True):
            part.vectors = vectors
        for language in {part.segment.language for part in parts} - {"en"}:
            in_language = {
                n: part for n, part in enumerate(parts) if part.segment.language == language
            }
            for n, near in zip(
                in_language, self._neighbours(list(in_language.values()), language), strict=True
            ):
                offers[n] = self._offers.to(parts[n].segment, near)
        lengths = [len(part.segment.words) + 1 for part in parts]
        for batch in equal_lengths(lengths, lambda length: _WORD_PAIRS_AT_ONCE // length**2):
            candidates = CandidateBatch.of([offers[n].proposals for n in batch])
            read = self._runtime.read([parts[n].vectors for n in batch], candidates, self._sbn)
            yield [parts[n] for n in batch], [offers[n] for n in batch], read

    def _neighbours(self, parts: Sequence[Part], language: str) -> list[list[Near]]:
        words, vectors = [each.segment.words for each in parts], [each.vectors for each in parts]
        near = iter(self._runtime.nearest(words, vectors, language))
        return [list(islice(near, len(each))) for each in words]

    def _link(
        self, parts: list[Part], offers: list[Offer], read: Later[tuple[SlotChances, LinkNodes]]
    ) -> Iterator[_Linking]:
        (slots, link), segments = read(), [part.segment for part in parts]
        traits = self._setup.inventory.traits
        if slots.heads is not None and slots.traits is not None:
            for part, tree in zip(parts, trees_of(slots.heads, slots.traits, traits), strict=True):
                part.tree = tree if part.segment.language == "en" or GENDER in traits else None
        filled, proposals = slots_of(slots, offers), [each.proposals for each in offers]
        for each in zip(filled, segments, strict=True) if self._resolving else ():
            give_nodes(*each)
        sentences = zip(segments, offers, filled, (part.tree for part in parts), strict=True)
        chosen = [choose_nodes(*each, self._setup) for each in sentences]
        known = list(zip(parts, chosen, self._forms(segments, chosen, slots), strict=True))
        # Sentences of one length can have twice as many nodes as each other.
        counts = [len(each.choices) for each in chosen]
        for rows in equal_lengths(counts, lambda count: _NODE_PAIRS_AT_ONCE // count**2):
            nodes = NodeBatch.of([chosen[row].table for row in rows], proposals, rows)
            pairs = link(rows, nodes, allowed_roles(nodes, self._role_table))
            yield [known[row] for row in rows], nodes, pairs

    def _finish(
        self,
        known: Sequence[tuple[Part, ChosenNodes, list[Form]]],
        nodes: NodeBatch,
        linked: Later[PairChances],
    ) -> None:
        pairs, setup = linked(), self._setup
        edges = choose_edges(pairs, nodes, setup.inventory.roles, setup.thresholds)
        rows = zip(
            known, pairs.parents, edges, core_roles(pairs, setup.inventory.roles), strict=True
        )
        for (part, chosen, forms), parents, found, core in rows:
            possible = without_impossible_dates(found, chosen.choices)
            part.scored = Scored(chosen.choices, parents, possible, forms, chosen.guessed, core)

    def _forms(
        self, segments: Sequence[Segment], chosen: Sequence[ChosenNodes], slots: SlotChances
    ) -> list[list[Form]]:
        """They are said of other languages only by a model that learned from their trees."""
        if slots.traits is None or slots.phrases is None:
            return [[] for _ in segments]
        traits = self._setup.inventory.traits
        fields, phrases = fields_of(slots.traits, traits), slots.phrases.astype(int).swapaxes(1, 2)
        return [
            list(forms_of([each.span for each in nodes.choices], segment, word_fields, bounds))
            if segment.language == "en" or GENDER in traits
            else []
            for segment, nodes, word_fields, bounds in zip(
                segments, chosen, fields, phrases, strict=True
            )
        ]
