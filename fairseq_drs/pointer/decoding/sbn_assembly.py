"""From scored choices to an SBN. Boxes form a tree, and no role is taken that closes a cycle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from fairseq_drs.conversion.constants import sbn_constant
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.sbn.graph import (
    PROPOSITION,
    Acyclic,
    Role,
    SbnGraph,
    SbnNode,
    write,
    written_order,
)
from fairseq_drs.pointer.decoding.assembly import SENTENCE_LINK_CHANCE, Scored, likeliest_tree
from fairseq_drs.pointer.labels import Kind
from fairseq_drs.text.characters import plain

_NEXT = "CONTINUATION"


def assemble_sbn(sentences: Sequence[Scored], text: str, release: Release) -> Drs:
    """Each sentence of the document continues the one before it."""
    graph, main = SbnGraph(), 0
    roles: list[Role] = []
    chances: list[float] = []
    # That a node and all its roles are right.
    of_items: dict[int, float] = defaultdict(lambda: 1.0)
    for count, scored in enumerate(sentences):
        main = graph.add(SbnNode(_NEXT, main)) if count else 0
        of_items[main] = SENTENCE_LINK_CHANCE if count else 1.0
        numbers = _add_nodes(graph, main, scored)
        chances += [scored.nodes[n].chance for n in numbers if n]
        for n in filter(None, numbers):
            of_items[numbers[n]] *= scored.nodes[n].chance
        for (source, label, target, _), chance in scored.edges:
            constant, span, sure = scored.nodes[target]
            spelled = plain(text[slice(*span)]).text if span else ""
            end = numbers.get(target) or sbn_constant(label, constant.text, spelled)
            roles.append(Role(numbers[source], label, end))
            chances.append(chance * sure * scored.nodes[source].chance)
            of_items[numbers[source]] *= chance * sure
    acyclic = Acyclic(graph)
    for role in dict.fromkeys(roles):
        acyclic.add(role)
    graph.roles.sort(key=lambda role: role.target if isinstance(role.target, int) else -1)
    confidences = tuple(of_items[node] for node in written_order(graph))
    drs = write(graph, release.name == "4.0.0")
    return replace(drs, confidence=fmean(chances), confidences=confidences)


def _add_nodes(graph: SbnGraph, main: int, scored: Scored) -> dict[int, int]:
    """Add the concepts, and the boxes with any below them. Returns their numbers in `graph`."""
    nodes = scored.nodes
    embedded = [node.label.text == PROPOSITION for node in nodes]
    parents = likeliest_tree(nodes, scored.parents.tolist(), embedded)

    def below(parent: int) -> Iterator[int]:
        children = sorted(
            (n for n in parents if parents[n] == parent),
            key=lambda n: (nodes[n].label.kind, nodes[n].span, _rank(n, scored)),
        )
        for child in children:
            rest = list(below(child))
            if rest or nodes[child].label.kind == Kind.CONCEPT:
                yield from (child, *rest)

    numbers = {0: main}
    for n in below(0):
        label, parent = nodes[n].label.text, numbers[parents[n]]
        if not embedded[n]:
            numbers[n] = graph.add(SbnNode(label, parent, span=nodes[n].span))
        elif graph.nodes[parent].is_box:
            numbers[n] = parent
        else:
            numbers[n] = graph.add(SbnNode(_NEXT, None, span=nodes[n].span))
            graph.roles.append(Role(parent, PROPOSITION, numbers[n]))
    return numbers


def _rank(node: int, scored: Scored) -> int:
    """Of two concepts of one word, the PMB writes first the one that points to the other."""
    span = scored.nodes[node].span
    return sum(e.target == node and scored.nodes[e.source].span == span for e, _ in scored.edges)
