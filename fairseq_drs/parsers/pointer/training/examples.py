"""A training sentence with its graph, its candidates and their alignment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fairseq_drs.parsers.pointer.candidates import bridge
from fairseq_drs.parsers.pointer.candidates.candidate import NOTHING_HELD_OUT, Candidate, HeldOut
from fairseq_drs.parsers.pointer.candidates.proposer import RULES, Proposer
from fairseq_drs.parsers.pointer.labels import Kind
from fairseq_drs.parsers.pointer.target_graph import TargetGraph
from fairseq_drs.parsers.pointer.training import bridging
from fairseq_drs.parsers.pointer.training.anchoring import Anchor
from fairseq_drs.parsers.pointer.training.foreign_anchors import by_convention
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import Sentence


class Example(NamedTuple):
    """Outside English, the candidates for concepts are added once the glossary is known."""

    sentence: Sentence
    graph: TargetGraph
    silver: bool
    sbn: bool
    candidates: Sequence[Candidate]
    near: bridge.Neighbours = ()
    anchors: Sequence[Anchor] = ()
    accepted: Sequence[int] = ()

    @property
    def translated(self) -> list[int]:
        return [] if self.sentence.language == "en" else bridging.translated_nodes(self.graph)

    @property
    def senses(self) -> Counter[str]:
        if self.sentence.language != "en":
            return Counter(
                self.graph.nodes[n].label.text for n in self.translated if not self.silver
            )
        if self.silver:
            return Counter()
        labels = (self.candidates[n].label for _, n in set(self.anchors) if n is not None)
        return Counter(label.text for label in labels if label.kind == Kind.CONCEPT)

    def with_any_sense(self) -> Example:
        """The example, with every sense of each concept's lemma as right as its own."""

        def lemma_of(each: Candidate) -> tuple[int, int, str, str]:
            return each.first, each.last, each.label.name, each.label.pos

        chosen = {lemma_of(self.candidates[n]) for _, n in self.anchors if n is not None}
        found = (n for n, e in enumerate(self.candidates) if e.label.pos and lemma_of(e) in chosen)
        return self._replace(accepted=sorted({*self.accepted, *found}))

    def glosses(self, version: int) -> bridge.Glosses:
        """The pairs of a word and a concept that this example adds to the glossary."""
        weight = 1 if self.silver else bridge.GOLD_WEIGHT
        return bridging.glosses_of(self.sentence, self.graph, self.anchors, weight, RULES[version])

    def anchored(self, anchors: Sequence[Anchor]) -> Example:
        if (language := self.sentence.language) != "en":
            anchors = by_convention(self.graph, anchors, self.sentence.words, language)
        return self._replace(anchors=anchors)

    def completed(self, proposer: Proposer, counted: bool) -> Example:
        """The example with all its candidates. With `counted`, the inventory has seen it."""
        if self.sentence.language == "en":
            return self
        held_out = (
            HeldOut(self.senses, self.glosses(proposer.version)) if counted else NOTHING_HELD_OUT
        )
        found = proposer.propose(Segment.whole(self.sentence), self.near, held_out)
        anchors, accepted = bridging.with_candidates(
            self.graph, self.anchors, found, not self.silver
        )
        return self._replace(candidates=found, near=(), anchors=anchors, accepted=accepted)
