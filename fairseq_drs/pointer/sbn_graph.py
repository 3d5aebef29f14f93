"""An SBN as the graph that `drs_pointer` learns."""

from __future__ import annotations

from fairseq_drs.conversion.constants import clause_constant
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.sbn.graph import PROPOSITION, read
from fairseq_drs.pointer.graph import Edge, Graph, Node
from fairseq_drs.pointer.labels import MAIN, Label


def sbn_to_graph(drs: Drs) -> Graph:
    """As in clauses, an embedded box hangs from the concept that embeds it."""
    sbn, graph = read(drs), Graph([Node(MAIN)])
    for node in sbn.nodes[1:]:
        graph.add(Node(Label.of(node.label), node.item, node.parent or 0))
    for source, role, target, item in sbn.roles:
        if isinstance(target, str):
            constant = Label.of(clause_constant(role, target))
            target = graph.add(Node(constant, item, graph.nodes[source].parent))
        elif (node := sbn.nodes[target]).is_box:
            if target and node.parent is None:
                graph.nodes[target] = Node(Label.of(PROPOSITION), node.item, source)
            continue
        graph.edges.append(Edge(source, role, target))
    return graph
