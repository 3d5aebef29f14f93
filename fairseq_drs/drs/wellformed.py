"""Whether a DRS is well-formed, by the rules of the Referee tool."""

from collections.abc import Iterable, Sequence

from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.clauses import SBN, Clause, Fault, Written
from fairseq_drs.drs.releases import NESTING, Release
from fairseq_drs.drs.sbn import items as sbn
from fairseq_drs.drs.syntax import syntax_of


def find_fault(drs: Written, release: Release) -> Fault | None:
    """The first thing wrong with a DRS, or None if it is well-formed."""
    if drs.notation == SBN:
        return sbn.fault_of(sbn.read(drs.clauses))
    return fault_in_clauses(drs.clauses, release)


def fault_in_clauses(clauses: Sequence[Clause], release: Release) -> Fault | None:
    """The same for clauses alone."""
    if not clauses:
        return Fault("the DRS has no clauses.")
    boxes: set[str] = set()
    referents: set[str] = set()
    for index, clause in enumerate(clauses):
        fault, clause_boxes, clause_referents = syntax_of(clause, release)
        if fault:
            return Fault(fault, index)
        boxes.update(clause_boxes)
        referents.update(clause_referents)
    if both := boxes & referents:
        return _about(min(both), "{!r} is used both as a box and as a referent.", clauses)
    return _structure_fault(clauses, release)


def _about(variable: str, reason: str, clauses: Sequence[Clause], *others: str) -> Fault:
    """A fault at the first clause with a variable, whose name and the `others` fill in `reason`."""
    index = next(index for index, clause in enumerate(clauses) if variable in clause)
    return Fault(reason.format(variable, *others), index)


def _structure_fault(clauses: Sequence[Clause], release: Release) -> Fault | None:
    order = BoxOrder(clauses, release)
    if order.loop is not None:
        return _about(order.loop, "the boxes form a loop: {!r} is above itself.", clauses)
    for referent, index in order.unbound.items():
        return Fault(f"the referent {referent!r} is unbound: no REF introduces it.", index)
    if release.segmented:
        declared, related = segments(clauses, release)
        for box, segment in sorted(declared ^ related):
            reason = "the segment {!r} needs a DRS clause and a discourse relation in box {!r}."
            return _about(segment, reason, clauses, box)
        first, *rivals = order.main_candidates() or [""]
        if not first:
            return Fault("there is no main box.")
        if rivals:
            reason = "there is no single main box: {!r} and {!r} both could be."
            return _about(rivals[0], reason, clauses, first)
    elif len(islands := order.islands()) > 1:
        return _about(islands[1], "box {!r} is not connected to box {!r}.", clauses, islands[0])
    return None


def segments(
    clauses: Iterable[Clause], release: Release
) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """(box, segment) pairs of PMB 2.2.0: those that DRS clauses declare, and those related."""
    declared, related = set(), set()
    for clause in clauses:
        if clause[1] == "DRS" and len(clause) == 3:
            declared.add((clause[0], clause[2]))
        elif release.argument_types(clause) == "bb" and clause[1] not in NESTING:
            related.update({(clause[0], clause[2]), (clause[0], clause[3])})
    return declared, related
