"""A DRS as a graph, which `drs_pointer` learns: concepts, constants and boxes are its nodes.

A concept is labelled like ``dog.n.01``, and its parent is its box. A box is labelled with the
operator that brings it in, and its parent is the box that it hangs from. Node 0 is the main box.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.clauses import Clause, is_concept, is_constant
from fairseq_drs.drs.releases import NESTING, Release
from fairseq_drs.parsers.pointer.labels import BARE, MAIN, PRESUPPOSED, SEGMENT, Kind, Label

SAME = "="  # An edge from a further concept of a referent to its first.


@dataclass
class TargetNode:
    """A concept, a constant or a box, with the box that it stands in."""

    label: Label
    place: int = 0  # The number of its clause, which in the PMB follows the order of the words.
    parent: int = 0

    @property
    def kind(self) -> Kind:
        return self.label.kind


class Edge(NamedTuple):
    """A role between two nodes. Its clause stands in the source's box or in the target's."""

    source: int
    label: str
    target: int
    in_target_box: bool = False  # Otherwise the clause stands in the source's box.


@dataclass
class TargetGraph:
    """A DRS in the form that the pointer predicts."""

    nodes: list[TargetNode] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    def add(self, node: TargetNode) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1


class _Hanging(NamedTuple):
    box: str
    label: Label
    parent: str
    place: int


def to_graph(drs: Drs, release: Release) -> TargetGraph:
    """The graph of a well-formed DRS. Each use of a constant is a node of its own."""
    graph = TargetGraph([TargetNode(MAIN)])
    order = BoxOrder(drs.clauses, release)
    links: dict[str, _Hanging] = {}
    further = []
    for link in _links(drs.clauses, release):
        if links.setdefault(link.box, link) is not link:
            further.append(link)
    roots = order.main_candidates() if release.segmented else list(order.boxes)
    main = next((box for box in roots if box not in links), roots[0])
    index = {main: 0}
    for box in order.boxes:
        if box != main:
            link = links.setdefault(box, _presupposed(box, main, drs.clauses))
            index[box] = graph.add(TargetNode(link.label, link.place))
    _add_referents(graph, index, drs.clauses)
    for box in order.boxes.keys() - {main}:
        graph.nodes[index[box]].parent = index[links[box].parent]
    for link in further:
        if release.operators.get(link.label.text) == "b" and link.label != SEGMENT:
            graph.edges.append(Edge(index[link.box], link.label.text, index[link.parent]))
    _add_conditions(graph, index, drs.clauses, release)
    return graph


def _links(clauses: Sequence[Clause], release: Release) -> Iterator[_Hanging]:
    for place, clause in enumerate(clauses):
        types, (box, operator, *arguments) = release.argument_types(clause), clause
        if operator == PRESUPPOSED.name:
            yield _Hanging(box, PRESUPPOSED, arguments[0], place)
        elif types == "b" and operator != SEGMENT.name:
            yield _Hanging(arguments[0], Label.of(operator), box, place)
        elif types == "xb":
            yield _Hanging(arguments[1], Label.of(operator), arguments[0], place)
        elif types == "bb":
            first = Label.of(operator) if operator in NESTING else SEGMENT
            yield _Hanging(arguments[0], first, box, place)
            yield _Hanging(arguments[1], Label.second_box(operator), arguments[0], place)


def _presupposed(box: str, main: str, clauses: Sequence[Clause]) -> _Hanging:
    """A box that no clause links, as in PMB 2.2.0, hangs from the first that uses its referents."""
    referents = {clause[2] for clause in clauses if clause[:2] == (box, "REF")}
    users = (c[0] for c in clauses if c[0] != box and referents.intersection(c[2:]))
    place = next(place for place, clause in enumerate(clauses) if box in clause)
    return _Hanging(box, PRESUPPOSED, next(users, main), place)


def _add_referents(graph: TargetGraph, index: dict[str, int], clauses: Sequence[Clause]) -> None:
    for place, clause in enumerate(clauses):
        if is_concept(clause) and not is_constant(clause[3]):
            label = Label.of(f"{clause[1]}." + clause[2].strip('"'))
            node = graph.add(TargetNode(label, place, index[clause[0]]))
            if index.setdefault(clause[3], node) != node:
                graph.edges.append(Edge(node, SAME, index[clause[3]]))
    for place, clause in enumerate(clauses):
        if len(clause) == 3 and clause[1] == "REF" and clause[2] not in index:
            index[clause[2]] = graph.add(TargetNode(BARE, place, index[clause[0]]))


def _add_conditions(
    graph: TargetGraph, index: dict[str, int], clauses: Sequence[Clause], release: Release
) -> None:
    for place, clause in enumerate(clauses):
        if release.argument_types(clause) in ("tt", "tc") and clause[2] != clause[3]:
            box = index[clause[0]]
            source, target = (
                graph.add(TargetNode(Label.of(term), place, box))
                if is_constant(term)
                else index[term]
                for term in clause[2:]
            )
            graph.edges.append(Edge(source, clause[1], target, graph.nodes[source].parent != box))
