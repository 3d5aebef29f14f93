"""How a prediction differs from its gold DRS, clause by clause."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fairseq_drs.drs.clauses import Clause, is_constant
from fairseq_drs.drs.sbn.tokens import ROLES
from fairseq_drs.scoring.alignment import Alignment, Side
from fairseq_drs.scoring.breakdown import sense_of
from fairseq_drs.scoring.clause_facts import is_role


class Differences(NamedTuple):
    mapping: dict[str, str]  # Predicted variables to gold ones.
    matched: list[tuple[str, str]]
    only_predicted: list[str]
    only_gold: list[str]


def differences(alignment: Alignment) -> Differences:
    """The clauses that matched, and those that only one side has."""
    predicted, gold, match = alignment
    ours, theirs = predicted.scored, gold.scored
    return Differences(
        {ours.variables[p]: theirs.variables[g] for p, g in sorted(match.mapping.items())},
        [(" ".join(ours.clauses[i]), " ".join(theirs.clauses[j])) for i, j in match.pairs],
        [" ".join(clause) for clause in unmatched(alignment, 0)],
        [" ".join(clause) for clause in unmatched(alignment, 1)],
    )


def unmatched(alignment: Alignment, which: int) -> list[Clause]:
    """The unmatched clauses of the predicted (0) or the gold DRS (1)."""
    side: Side = (alignment.predicted, alignment.gold)[which]
    if side.fault and not side.scored.variables:
        return list(side.drs.clauses)
    matched = {pair[which] for pair in alignment.match.pairs}
    return [clause for index, clause in enumerate(side.scored.clauses) if index not in matched]


def confusions(alignments: Iterable[Alignment]) -> dict[str, Counter[tuple[str, str]]]:
    """(gold, predicted) roles and senses of clauses that are right but for that."""
    found: dict[str, Counter[tuple[str, str]]] = {"roles": Counter(), "senses": Counter()}
    for alignment in alignments:
        if alignment.predicted.fault or alignment.gold.fault:
            continue
        mapping = differences(alignment).mapping
        gold = dict(_places(unmatched(alignment, 1), {name: name for name in mapping.values()}))
        for place, label in _places(unmatched(alignment, 0), mapping):
            if place in gold:
                found[place[0]][gold.pop(place), label] += 1
    return found


def _places(
    clauses: Iterable[Clause], mapping: dict[str, str]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each role and concept as its place in gold's variables, and the role or sense there."""

    def in_gold(*fields: str) -> list[str]:
        return [f if is_constant(f) else mapping.get(f, "unmapped") for f in fields]

    for clause in clauses:
        if sense := sense_of(clause):
            yield ("senses", sense[0], *in_gold(clause[0], *clause[3:])), ".".join(sense)
        elif len(clause) == 3 and clause[1] in ROLES:  # A triple.
            yield ("roles", *sorted(mapping.get(end, f"?{end}") for end in clause[::2])), clause[1]
        elif len(clause) == 4 and is_role(clause):
            box, role, *arguments = clause
            yield ("roles", *in_gold(box), *sorted(in_gold(*arguments))), role
