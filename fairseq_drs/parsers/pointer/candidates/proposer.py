"""The one place where a sentence gets its candidates, in training and in parsing."""

from typing import NamedTuple

from fairseq_drs.parsers.migration.candidates import OLDER_RULES
from fairseq_drs.parsers.pointer.candidates import bridge, dictionary, english
from fairseq_drs.parsers.pointer.candidates.candidate import (
    NOTHING_HELD_OUT,
    Candidate,
    CandidateRules,
    HeldOut,
)
from fairseq_drs.parsers.pointer.candidates.inventory import Inventory
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.values import values_with_parts

# A model's weights belong to the candidates and features that it was trained with. A change to
# either takes a new version, and `migration` keeps the old one for the models that state it. Only a
# missing candidate, whose features every model knows, is added to all versions.
LATEST_VERSION = 4
_LATEST = CandidateRules(
    values_with_parts,
    frozenset(english.UNITS),
    (english.units, english.with_half),
    respellings=lambda digits: [],
    is_translated=lambda features: "reading" not in features[0],
    lemma_of=dictionary.lemma_of,
    lemmas_at=dictionary.lemmas_at,
    reporting=lambda word, language: dictionary.REPORTING[language].get(word),
)
RULES = {version: _LATEST._replace(**old) for version, old in OLDER_RULES.items()}
RULES[LATEST_VERSION] = _LATEST


class Proposer(NamedTuple):
    """The candidates of one model."""

    version: int
    inventory: Inventory

    def propose(
        self, segment: Segment, near: bridge.Neighbours, held_out: HeldOut = NOTHING_HELD_OUT
    ) -> list[Candidate]:
        """A sentence's candidates. Outside English, `near` has each word's nearest lemmas."""
        found = self.without_glossary(segment, near)
        if segment.language != "en":
            rules = RULES[self.version]
            found += bridge.propose_concepts(segment, near, self.inventory, held_out, rules)
        return found

    def without_glossary(self, segment: Segment, near: bridge.Neighbours) -> list[Candidate]:
        """The candidates that need no glossary, by which training first aligns a sentence."""
        if segment.language == "en":
            return english.propose(segment.words, segment.spaced, RULES[self.version])
        return bridge.propose_constants(segment, near, self.inventory.lemmas, RULES[self.version])
