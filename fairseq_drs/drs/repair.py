"""Making a parser's output well-formed, with the repairs that the published systems use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.clauses import NO_PARSE, SBN, Clause, is_concept
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.sbn.items import repaired as repaired_sbn
from fairseq_drs.drs.syntax import syntax_of
from fairseq_drs.drs.wellformed import fault_in_clauses, segments


def repair(given: Sequence[Clause], release: Release) -> tuple[Clause, ...]:
    """A well-formed DRS close to the given one, or the placeholder if no clause is usable."""
    if release.notation == SBN:
        return repaired_sbn(given) or NO_PARSE[SBN]
    clauses = _readable(given, release)
    # A round that does not finish merges two boxes, so this many are enough.
    for _ in range(3 * len(clauses)):
        clauses = _introduce_referents(list(dict.fromkeys(clauses)), release)
        if release.segmented:
            clauses = _declare_segments(clauses, release)
        if (order := BoxOrder(clauses, release)).loop is not None:
            if not release.segmented:
                clauses = _break_each_tangle(clauses, order.tangles(), release)
            if BoxOrder(clauses, release).loop is not None:
                clauses = _break_loops(clauses, release)
        if fault_in_clauses(clauses, release) is None:
            return tuple(clauses)
        clauses = _connect_loose_box(clauses, release)
    return NO_PARSE[release.notation]


def _readable(clauses: Iterable[Clause], release: Release) -> list[Clause]:
    """The clauses with right syntax. A variable with two types keeps the one it has most."""
    parsed = [(clause, syntax_of(clause, release)) for clause in clauses]
    votes = Counter(box for _, syntax in parsed for box in syntax.boxes)
    votes.subtract(referent for _, syntax in parsed for referent in syntax.referents)
    return [
        clause
        for clause, (fault, boxes, referents) in parsed
        if not fault and all(votes[b] > 0 for b in boxes) and all(votes[x] <= 0 for x in referents)
    ]


def _introduce_referents(clauses: list[Clause], release: Release) -> list[Clause]:
    """Give each unbound referent a REF, in its concept's box or else where it is first used."""
    homes = {clause[3]: clause[0] for clause in reversed(clauses) if is_concept(clause)}
    repaired = list(clauses)
    for referent, index in reversed(BoxOrder(clauses, release).unbound.items()):
        repaired.insert(index, (homes.get(referent, clauses[index][0]), "REF", referent))
    return repaired


def _declare_segments(clauses: list[Clause], release: Release) -> list[Clause]:
    declared, related = segments(clauses, release)
    unused = {(box, "DRS", segment) for box, segment in declared - related}
    missing = [(box, "DRS", segment) for box, segment in sorted(related - declared)]
    return [clause for clause in clauses if clause not in unused] + missing


def _break_each_tangle(
    clauses: list[Clause], tangles: dict[str, int], release: Release
) -> list[Clause]:
    """`_break_loops` takes quadratic time, so it gets only the boxes that are on a loop."""
    sizes, groups = Counter(tangles.values()), defaultdict(list)
    for clause in clauses:
        if sizes[tangles[clause[0]]] > 1:
            groups[tangles[clause[0]]].append(clause)
    dropped = {
        c for group in groups.values() for c in set(group) - set(_break_loops(group, release))
    }
    return [clause for clause in clauses if clause not in dropped]


def _break_loops(clauses: list[Clause], release: Release) -> list[Clause]:
    """Keep the REFs, then each other clause in turn unless it would close a loop."""
    kept = [clause for clause in clauses if clause[1] == "REF"]
    for clause in clauses:
        if clause[1] != "REF":
            trial = [*kept, clause]
            if release.segmented:
                trial = _declare_segments(trial, release) if clause[1] != "DRS" else kept
            if BoxOrder(trial, release).loop is None:
                kept = trial
    position = {clause: index for index, clause in enumerate(clauses)}
    return sorted(kept, key=lambda clause: position.get(clause, len(clauses)))


def _connect_loose_box(clauses: list[Clause], release: Release) -> list[Clause]:
    """Merge the smallest loose box into the largest."""
    order = BoxOrder(clauses, release)
    if order.loop is not None:
        return clauses
    loose = order.main_candidates() if release.segmented else order.islands()
    if len(loose) < 2:
        return clauses
    sizes = Counter(clause[0] for clause in clauses)
    smallest, *_, largest = sorted(loose, key=sizes.__getitem__)
    return [
        tuple(largest if field == smallest and i != 1 else field for i, field in enumerate(clause))
        for clause in clauses
    ]
