"""Turning SBN into the triples that Smatch scores, by the rules of the PMB's reference scorer."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from fairseq_drs.drs.clauses import Clause
from fairseq_drs.drs.sbn.items import SbnItems
from fairseq_drs.drs.sbn.tokens import value_of
from fairseq_drs.scoring.facts import Fact, Match, ScoredFacts
from fairseq_drs.scoring.matcher import best_match
from fairseq_drs.scoring.rules import Rules

INSTANCE, MEMBER, BOX = "instance", "member", "box"
_INVERTED = frozenset("AttributeOf ColourOf ContentOf InstanceOf PartOf SubOf".split())
_HEAVIEST = 10_000  # Bounds the work on a constant that both sides repeat without end.

TripleEdges = list[list[tuple[str, int | str]]]  # For each node, its labels and targets as written.


def scored_triples(graph: SbnItems, rules: Rules) -> ScoredFacts:
    """Each triple is shown like ``(c1, Agent, c2)``."""
    edges = _edges(graph, keep_all=rules.corrected)
    depths = dict.fromkeys(range(len(edges)), 0) if rules.corrected else _depths(graph, edges)
    counts = {True: -1, False: 0}
    names = []
    for node in graph.nodes:
        counts[node.is_box] += 1
        names.append(f"{'b' if node.is_box else 'c'}{counts[node.is_box]}")
    facts: list[Fact] = []
    shown: list[Clause] = []
    for number in sorted(depths):
        node, name = graph.nodes[number], names[number]
        label = BOX if node.is_box else node.label
        depth = depths[number] if edges[number] and not rules.ignore_depth else None
        sensed = label.rpartition(".")[0] if rules.ignore_senses else label
        facts.append(Fact((_plain(sensed), depth), (number,)))
        shown.append((name, INSTANCE, label))
        for role, target in edges[number]:
            if target == number:  # An ill-formed DRS may have a loop.
                facts.append(Fact(f"{role.lower()} to itself", (number,)))
                shown.append((name, role, name))
            elif isinstance(target, int):
                ends = (target, number) if role in _INVERTED else (number, target)
                role = role.removesuffix("Of") if role in _INVERTED else role
                facts.append(Fact(role.lower(), ends))
                shown.append((names[ends[0]], role, names[ends[1]]))
            elif rules.corrected or not (role in _INVERTED or role == "TOP"):
                value = value_of(target) if rules.corrected else value_of(target).partition(" ")[0]
                facts.append(Fact(f"{role.lower()} {_plain(value)}", (number,)))
                shown.append((name, role, target))
    if not rules.count_repeats:
        unique = dict(zip(facts, shown, strict=True))
        facts, shown = list(unique), list(unique.values())
    return ScoredFacts(facts, shown, names)


def _plain(text: str) -> str:
    return text.lower().rstrip("_")


def _edges(graph: SbnItems, keep_all: bool) -> TripleEdges:
    """Unless `keep_all`, a pair of nodes keeps only its last label, in the place of its first."""
    edges: list[dict[Hashable, tuple[str, int | str]]] = [{} for _ in graph.nodes]
    for number, node in enumerate(graph.nodes):
        if node.parent is not None:
            edges[node.parent][number] = (node.label if node.is_box else MEMBER, number)
    for place, (source, label, target, _) in enumerate(graph.roles):
        edges[source][-1 - place if keep_all or isinstance(target, str) else target] = label, target
    return [list(outgoing.values()) for outgoing in edges]


def _depths(graph: SbnItems, edges: TripleEdges) -> dict[int, int]:
    """The nodes that the root reaches, each with the depth at which a walk first visits it."""
    targets = {target for outgoing in edges for _, target in outgoing}
    roots = (n for n, node in enumerate(graph.nodes) if node.is_box and n not in targets)
    root = next(roots, 0)  # Only an ill-formed DRS has none.
    depths: dict[int, int] = {}
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if node not in depths:
            depths[node] = depth
            waiting += [(t, depth + 1) for _, t in reversed(edges[node]) if isinstance(t, int)]
    return depths


def match_with_repeats(predicted: Sequence[Fact], gold: Sequence[Fact]) -> Match:
    """The best match when m copies of a fact and n of its partner count as m times n pairs."""
    if len(set(predicted)) == len(predicted) and len(set(gold)) == len(gold):
        return best_match(predicted, gold)
    ours, our_places = _weighted(predicted, gold, 1)
    theirs, their_places = _weighted(gold, predicted, -1)
    match = best_match(ours, theirs)
    return match._replace(pairs=tuple((our_places[i], their_places[j]) for i, j in match.pairs))


def _weighted(
    facts: Sequence[Fact], others: Sequence[Fact], order: int
) -> tuple[list[Fact], list[int]]:
    """Distinct facts that weigh as the repeats do, and the place in `facts` of each."""
    partners = defaultdict(set)
    for fact, copies in Counter(others).items():
        partners[fact.label].add(copies)
    places = {fact: place for place, fact in enumerate(facts)}
    weighted = [
        (fact._replace(label=(fact.label, *(copies, theirs)[::order], pair)), places[fact])
        for fact, copies in Counter(facts).items()
        for theirs in sorted(partners[fact.label])
        for pair in range(min(copies * theirs, _HEAVIEST))
    ]
    return [fact for fact, _ in weighted], [place for _, place in weighted]
