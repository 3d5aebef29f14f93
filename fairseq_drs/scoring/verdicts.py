"""Which clauses of a parse are right."""

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.sbn.items import read
from fairseq_drs.scoring.alignment import align, side
from fairseq_drs.scoring.rules import Rules
from fairseq_drs.scoring.sbn_facts import BOX, INSTANCE, MEMBER


def verdicts(predicted: Drs, gold: Drs, release: Release) -> dict[int, bool]:
    """Whether each scored clause is right. An SBN item is right only with all its roles."""
    rules = Rules.usual(release, release.notation == SBN, False)
    found = align(side(predicted, rules), side(gold, rules))
    if found.gold.fault:
        return {}
    matched, scored = {fact for fact, _ in found.match.pairs}, found.predicted.scored
    if predicted.notation != SBN:
        places = {clause: place for place, clause in enumerate(predicted.clauses)}
        return {places[clause]: fact in matched for fact, clause in enumerate(scored.clauses)}
    graph, right = read(predicted.clauses), dict[int, bool]()
    written = {(role.source, role.label, role.target) for role in graph.roles}
    for fact, (_, label, value) in enumerate(scored.clauses):
        first, *second = scored.facts[fact].variables
        if label != MEMBER and (label, value) != (INSTANCE, BOX):
            # A link belongs to the box that it opens, and a reversed role to its other end.
            is_written = not second or (first, label, second[0]) in written
            item = graph.nodes[first if is_written else second[0]].item
            right[item] = right.get(item, True) and fact in matched
    return right
