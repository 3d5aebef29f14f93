"""An SBN as the graph that `drs_pointer` learns."""

from __future__ import annotations

from fairseq_drs.codec.graph import MAIN, Edge, Graph, Node
from fairseq_drs.conversion.constants import clause_constant
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.sbn.graph import PROPOSITION, read


def two_digit_sense(concept: str) -> str:
    lemma, pos, number = concept.rsplit(".", 2)
    return f"{lemma}.{pos}.{number[-2:].zfill(2)}"


def sbn_to_graph(drs: Drs) -> Graph:
    """As in clauses, an embedded box hangs from the concept that embeds it."""
    sbn, graph = read(drs), Graph([Node(MAIN)])
    for node in sbn.nodes[1:]:
        label = node.label if node.is_box else two_digit_sense(node.label)
        graph.add(Node(label, node.item, node.parent or 0))
    for source, role, target, item in sbn.roles:
        if isinstance(target, str):
            target = graph.add(
                Node(clause_constant(role, target), item, graph.nodes[source].parent)
            )
        elif (node := sbn.nodes[target]).is_box:
            if target and node.parent is None:
                graph.nodes[target] = Node(PROPOSITION, node.item, source)
            continue
        graph.edges.append(Edge(source, role, target))
    return graph
