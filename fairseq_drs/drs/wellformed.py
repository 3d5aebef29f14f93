"""Whether a DRS is well-formed, by the rules of the Referee tool."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.clauses import Clause, Drs
from fairseq_drs.drs.releases import CONCEPT_TYPES, NESTING, RELEASES, Release

_TYPE_NAMES = {"b": "a box", "x": "a referent", "c": "a constant"}


class Fault(NamedTuple):
    """Why a DRS is ill-formed, and the index of the clause that shows it."""

    reason: str
    clause: int = 0


def find_fault(drs: Drs, release: Release) -> Fault | None:
    """The first thing wrong with a DRS, or None if it is well-formed."""
    if not drs.clauses:
        return Fault("the DRS has no clauses.")
    variable_types: dict[str, str] = {}
    for index, clause in enumerate(drs.clauses):
        if reason := clause_fault(clause, release, variable_types):
            return Fault(reason, index)
    return _structure_fault(drs.clauses, release)


def clause_fault(clause: Clause, release: Release, variable_types: dict[str, str]) -> str | None:
    """What is wrong with one clause. Records the types of the variables that it meets."""
    if not 3 <= len(clause) <= 4:
        return f"a clause has 3 or 4 fields, but {' '.join(clause)[:60]!r} has {len(clause)}."
    operator = clause[1]
    types = release.argument_types(clause)
    if types is None:
        return _unknown_operator(clause, release)
    if len(types) != len(clause) - 2:
        return f"{operator!r} takes {len(types)} argument(s) in PMB {release.name}."
    if types is CONCEPT_TYPES and not release.segmented:
        if not (operator[0].isalnum() or operator[0] in ".'"):
            return f"the lemma {operator!r} must start with a letter, a digit, . or '."
    for kind, argument in zip("b" + types, (clause[0], *clause[2:]), strict=True):
        if '"' in argument:
            if (
                len(argument) < 3
                or argument[0] != '"'
                or argument.find('"', 1) + 1 != len(argument)
            ):
                return f"{argument!r} is neither a variable nor a constant in double quotes."
            if kind in "bx":
                return f"{operator!r} needs {_TYPE_NAMES[kind]} where {argument} stands."
        elif kind == "c":
            return f"{operator!r} needs a constant in double quotes where {argument!r} stands."
        else:
            kind = "b" if kind == "b" else "x"
            if variable_types.setdefault(argument, kind) != kind:
                return f"{argument!r} is used both as a box and as a referent."
    return None


def _unknown_operator(clause: Clause, release: Release) -> str:
    import difflib  # Only damaged files pay for this import.

    operator = clause[1]
    if operator[0].islower() and len(clause) == 4 and '"' in clause[2]:
        return f'the concept {operator!r} needs a sense such as "n.01", not {clause[2]!r}.'
    kind = "an operator" if operator.isupper() else "a role"
    reason = f"{operator!r} is not {kind} of PMB {release.name}."
    if others := [other.name for other in RELEASES.values() if operator in other.operators]:
        return f"{reason} It belongs to {' and '.join(others)}."
    close = difflib.get_close_matches(operator[:40], release.operators, n=1, cutoff=0.75)
    return f"{reason} Did you mean {close[0]!r}?" if close else reason


def _structure_fault(clauses: Sequence[Clause], release: Release) -> Fault | None:
    def about(box: str, reason: str) -> Fault:
        return Fault(reason, next(i for i, clause in enumerate(clauses) if box in clause))

    order = BoxOrder(clauses, release)
    if order.loop is not None:
        return about(order.loop, f"the boxes form a loop: {order.loop!r} is above itself.")
    for referent, index in order.unbound.items():
        return Fault(f"the referent {referent!r} is unbound: no REF introduces it.", index)
    if release.segmented:
        declared, related = segments(clauses, release)
        for box, segment in sorted(declared ^ related):
            need = "both a DRS clause and a discourse relation"
            return about(segment, f"the segment {segment!r} needs {need} in box {box!r}.")
        if len(candidates := order.main_candidates()) != 1:
            if not candidates:
                return Fault("there is no main box.")
            rivals = f"{candidates[0]!r} and {candidates[1]!r}"
            return about(candidates[1], f"there is no single main box: {rivals} both could be.")
    elif len(islands := order.islands()) > 1:
        return about(islands[1], f"box {islands[1]!r} is not connected to box {islands[0]!r}.")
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
