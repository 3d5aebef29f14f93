"""One predicted DRS matched against its gold DRS."""

from typing import NamedTuple

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import SBN, Fault
from fairseq_drs.drs.sbn import items as sbn
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.scoring.clause_facts import scored_form
from fairseq_drs.scoring.counts import Counts
from fairseq_drs.scoring.facts import Fact, Match, ScoredFacts
from fairseq_drs.scoring.matcher import best_match
from fairseq_drs.scoring.rules import Rules
from fairseq_drs.scoring.sbn_facts import match_with_repeats, scored_triples

# An ill-formed DRS is one clause that matches nothing. Counter books it as a noun.
_STAND_IN = ("b1", "ill_formed", '"n.00"', "x1")


class Side(NamedTuple):
    """A DRS, what is wrong with it if anything, and the form in which it is scored."""

    drs: Drs
    fault: Fault | None
    scored: ScoredFacts

    @property
    def is_failure(self) -> bool:
        """Whether it is ill-formed, or is the placeholder that a parser writes for such a DRS."""
        return bool(self.fault) or self.drs.is_placeholder


class Alignment(NamedTuple):
    """A prediction and its gold, with their best match."""

    predicted: Side
    gold: Side
    match: Match

    @property
    def counts(self) -> Counts:
        return Counts(
            len(self.match.pairs), len(self.predicted.scored.facts), len(self.gold.scored.facts)
        )


def side(drs: Drs, rules: Rules) -> Side:
    """A DRS as the facts that are scored, or with the fault for which it scores zero."""
    if rules.smatch:
        graph = sbn.read(drs.clauses)
        fault = sbn.fault_of(graph)
        if fault and rules.score_ill_formed:
            graph = sbn.read(drs.clauses, any_role=True)
        scored = len(graph.nodes) > 1 and (rules.score_ill_formed or not fault)
        return Side(drs, fault, scored_triples(graph, rules) if scored else ScoredFacts([], [], []))
    return _side(drs, find_fault(drs, rules.release), rules)


def rescored(checked: Side, rules: Rules) -> Side:
    """The same DRS under other rules of the same release."""
    return side(checked.drs, rules) if rules.smatch else _side(checked.drs, checked.fault, rules)


def _side(drs: Drs, fault: Fault | None, rules: Rules) -> Side:
    if fault and not rules.score_ill_formed:
        return Side(drs, fault, ScoredFacts([Fact(object(), ())], [_STAND_IN], []))
    return Side(drs, fault, scored_form(drs, rules))


def align(predicted: Side, gold: Side) -> Alignment:
    """Find the best match."""
    match = match_with_repeats if gold.drs.notation == SBN else best_match
    return Alignment(predicted, gold, match(predicted.scored.facts, gold.scored.facts))
