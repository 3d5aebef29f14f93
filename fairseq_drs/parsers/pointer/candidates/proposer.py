"""The one place where a sentence gets its candidates, in training and in parsing."""

from typing import NamedTuple

from fairseq_drs.parsers import migration
from fairseq_drs.parsers.pointer.candidates import bridge, english
from fairseq_drs.parsers.pointer.candidates.candidate import (
    NOTHING_HELD_OUT,
    Candidate,
    CandidateRules,
    HeldOut,
)
from fairseq_drs.parsers.pointer.candidates.inventory import Inventory
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.values import values_at, values_with_parts

# A model's weights belong to the candidates and features that it was trained with. A change to
# either takes a new version, and the old ones stay for the models that state them.
RULES = {
    1: CandidateRules(migration.values_at, unit_signs=False, translates_values=True),
    2: CandidateRules(values_at),
    3: CandidateRules(values_at, split_values=True),
    4: CandidateRules(values_with_parts, split_values=True, wordnets=True),
}
LATEST_VERSION = max(RULES)


class Proposer(NamedTuple):
    """The candidates of one model."""

    version: int
    inventory: Inventory

    def propose(
        self, segment: Segment, near: bridge.Neighbours, held_out: HeldOut = NOTHING_HELD_OUT
    ) -> list[Candidate]:
        """`near` has each word's nearest English lemmas, unless the words are English."""
        found = self.without_glossary(segment, near)
        if segment.language != "en":
            wordnets = RULES[self.version].wordnets
            found += bridge.propose_concepts(segment, near, self.inventory, held_out, wordnets)
        return found

    def without_glossary(self, segment: Segment, near: bridge.Neighbours) -> list[Candidate]:
        """The start of `propose`'s list. Training aligns by these, and then learns the glossary."""
        if segment.language == "en":
            return english.propose(segment.words, segment.spaced, RULES[self.version])
        return bridge.propose_constants(segment, near, self.inventory.lemmas, RULES[self.version])
