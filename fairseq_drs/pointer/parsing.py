"""Parsing with `drs_pointer`: two passes of the network, with no search, and then assembly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, islice, pairwise

import numpy as np

from fairseq_drs.anaphora.resolver import Resolver
from fairseq_drs.corpus.value import PLACEHOLDERS, Drs, drs_of
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.forms import Form
from fairseq_drs.drs.graph import Graph, Link
from fairseq_drs.drs.releases import Release
from fairseq_drs.encoders.batching import equal_lengths
from fairseq_drs.pointer.arrays import CandidateBatch, NodeBatch, Proposals
from fairseq_drs.pointer.candidates.candidate import NOTHING_HELD_OUT
from fairseq_drs.pointer.decoding.assembly import Scored
from fairseq_drs.pointer.decoding.coverage import uncovered
from fairseq_drs.pointer.decoding.documents import assemble
from fairseq_drs.pointer.decoding.edges import allowed_roles, choose_edges, role_table
from fairseq_drs.pointer.decoding.forms import fields_of, forms_of
from fairseq_drs.pointer.decoding.nodes import ChosenNodes, choose_nodes
from fairseq_drs.pointer.decoding.pronouns import give_nodes, without_clashes, without_guesses
from fairseq_drs.pointer.decoding.slots import slots_of
from fairseq_drs.pointer.runtime import Near, Runtime, SlotChances
from fairseq_drs.pointer.stored import Setup
from fairseq_drs.pointer.traits import GENDER
from fairseq_drs.text.segments import Segment, segments_of
from fairseq_drs.text.sentences import Sentence
from fairseq_drs.text.words import Text

# More would not fit a core's cache.
_WORD_PAIRS_AT_ONCE = 4000
_NODE_PAIRS_AT_ONCE = 3000


@dataclass(frozen=True)
class PointerParser:
    """From words to a graph for each sentence, to one for the document, to its `Drs`."""

    runtime: Runtime
    setup: Setup
    release: Release
    resolver: Resolver | None = None

    @cached_property
    def _role_table(self) -> np.ndarray:
        return role_table(self.setup.inventory.roles, self.release)

    def parse(self, documents: Sequence[Sentence], cached: np.ndarray | None = None) -> list[Drs]:
        """`cached` has the padded vectors of the whole documents, if they are at hand."""
        longest = self.setup.thresholds.longest_segment
        owners, parts = [], []
        for number, document in enumerate(documents):
            for part in segments_of(document.readable, longest):
                owners.append(number)
                parts.append(part)
        vectors = {
            n: cached[owner, : len(part.words) + 1]
            for n, (owner, part) in enumerate(zip(owners, parts, strict=True))
            if cached is not None and part.words == documents[owner].words
        }
        if missing := [n for n in range(len(parts)) if n not in vectors]:
            embedded = self.runtime.embed([parts[n].words for n in missing])
            vectors.update(zip(missing, embedded, strict=True))
        rows = [vectors[n] for n in range(len(parts))]
        scored = self._score_all(parts, rows, self.resolver is not None)
        ends = list(accumulate(map(Counter(owners).__getitem__, range(len(documents))), initial=0))
        return [
            self._document(each, parts[first:last], rows[first:last], scored[first:last])
            for each, (first, last) in zip(documents, pairwise(ends), strict=True)
        ]

    def unresolved(
        self, document: Sentence, parts: Sequence[Segment], vectors: Sequence[np.ndarray]
    ) -> Graph:
        """The graph that a resolver would get, for one to learn from."""
        return self._graph(document, parts, self._score_all(parts, vectors, True), True)

    def _score_all(
        self, parts: Sequence[Segment], vectors: Sequence[np.ndarray], resolving: bool
    ) -> list[Scored]:
        scored: dict[int, Scored] = {}
        lengths = [len(part.words) + 1 for part in parts]
        for batch in equal_lengths(lengths, lambda length: _WORD_PAIRS_AT_ONCE // length**2):
            found = self._score([parts[n] for n in batch], [vectors[n] for n in batch], resolving)
            scored.update(zip(batch, found, strict=True))
        return [scored[n] for n in range(len(parts))]

    def _graph(
        self,
        document: Sentence,
        parts: Sequence[Segment],
        scored: Sequence[Scored],
        resolving: bool,
    ) -> Graph:
        guesses: Sequence[list[Link]] = ()
        scored = list(map(without_clashes, scored, parts))
        if resolving:
            scored, guesses = zip(*map(without_guesses, scored, parts), strict=True)
        text = Text(document.text, document.language, document.words)
        forms = tuple(form for each in scored for form in each.forms)
        graph = assemble(scored, text, self.release)
        graph = replace(graph, forms=forms, links=tuple(chain(*guesses)))
        calibration = self.setup.calibrations.get(self.release.notation)
        return calibration.applied(graph) if calibration else graph

    def _document(
        self,
        document: Sentence,
        parts: Sequence[Segment],
        vectors: Sequence[np.ndarray],
        scored: Sequence[Scored],
    ) -> Drs:
        if not parts:
            return PLACEHOLDERS[self.release.notation]
        graph = self._graph(document, parts, scored, self.resolver is not None)
        if self.resolver:
            graph = self.resolver.resolve(graph, parts, vectors, self.release)
        doubtful = {*uncovered(parts, graph), *(span for each in scored for span in each.guessed)}
        graph = replace(graph, uncovered=tuple(sorted(doubtful)))
        return drs_of(graph, old_style=self.release.name == "4.0.0")

    def _neighbours(
        self, parts: Sequence[Segment], vectors: Sequence[np.ndarray]
    ) -> list[list[Near]]:
        near: dict[str, Iterator[Near]] = {"en": iter(())}
        for language in {part.language for part in parts} - {"en"}:
            own = [n for n, part in enumerate(parts) if part.language == language]
            words, rows = [parts[n].words for n in own], [vectors[n] for n in own]
            near[language] = iter(self.runtime.nearest(words, rows, language))
        return [list(islice(near[part.language], len(part.words))) for part in parts]

    def _score(
        self, parts: Sequence[Segment], vectors: Sequence[np.ndarray], resolving: bool
    ) -> list[Scored]:
        setup, inventory = self.setup, self.setup.inventory
        candidates = list(map(setup.proposer.propose, parts, self._neighbours(parts, vectors)))
        proposals = [Proposals.of(each, inventory, NOTHING_HELD_OUT) for each in candidates]
        sbn = self.release.notation == SBN
        slots, link = self.runtime.read(vectors, CandidateBatch.of(proposals), sbn)
        filled = slots_of(slots, candidates, proposals)
        for each in zip(filled, parts, strict=True) if resolving else ():
            give_nodes(*each)
        sentences = zip(parts, candidates, proposals, filled, strict=True)
        chosen = [choose_nodes(*each, setup) for each in sentences]
        forms, scored = self._forms(parts, chosen, slots), {}
        # Sentences of one length can have twice as many nodes as each other.
        counts = [len(each.choices) for each in chosen]
        for rows in equal_lengths(counts, lambda count: _NODE_PAIRS_AT_ONCE // count**2):
            nodes = NodeBatch.of([chosen[row].table for row in rows], proposals, rows)
            pairs = link(rows, nodes, allowed_roles(nodes, self._role_table))
            edges = choose_edges(pairs, nodes, inventory.roles, setup.thresholds)
            for row, parents, found in zip(rows, pairs.parents, edges, strict=True):
                own = chosen[row]
                scored[row] = Scored(own.choices, parents, found, forms[row], own.guessed)
        return [scored[row] for row in range(len(parts))]

    def _forms(
        self, parts: Sequence[Segment], chosen: Sequence[ChosenNodes], slots: SlotChances
    ) -> list[list[Form]]:
        """They are said of other languages only by a model that learned from their trees."""
        if slots.traits is None or slots.phrases is None:
            return [[] for _ in parts]
        fields = fields_of(slots.traits, self.setup.inventory.traits)
        phrases = slots.phrases.astype(int).swapaxes(1, 2)
        return [
            list(forms_of((each.span for each in nodes.choices), part.spans, own, bounds))
            if part.language == "en" or GENDER in self.setup.inventory.traits
            else []
            for part, nodes, own, bounds in zip(parts, chosen, fields, phrases, strict=True)
        ]
