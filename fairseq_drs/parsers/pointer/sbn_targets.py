"""An SBN as the graph that `drs_pointer` learns."""

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.conversion.constants import clause_constant
from fairseq_drs.drs.sbn.items import PROPOSITION, SbnItems, read
from fairseq_drs.parsers.pointer.labels import MAIN, Label
from fairseq_drs.parsers.pointer.target_graph import Edge, TargetGraph, TargetNode


def sbn_to_graph(drs: Drs) -> TargetGraph:
    """As in clauses, an embedded box hangs from the concept that embeds it."""
    sbn, graph = _from_outermost(read(drs.clauses)), TargetGraph([TargetNode(MAIN)])
    for node in sbn.nodes[1:]:
        graph.add(TargetNode(Label.of(node.label), node.item, node.parent or 0))
    for source, role, target, item in sbn.roles:
        if isinstance(target, str):
            constant = Label.of(clause_constant(role, target))
            target = graph.add(TargetNode(constant, item, graph.nodes[source].parent))
        elif (node := sbn.nodes[target]).is_box:
            if target and node.parent is None:
                graph.nodes[target] = TargetNode(Label.of(PROPOSITION), node.item, source)
            continue
        graph.edges.append(Edge(source, role, target))
    return graph


def _from_outermost(sbn: SbnItems) -> SbnItems:
    """In "It rains, Tom said" the box that is written first is within the second. They swap."""
    embedded = {role.target for role in sbn.roles}
    loose = (n for n, node in enumerate(sbn.nodes) if node.parent is None and n not in embedded)
    if 0 not in embedded or (outermost := next(loose, None)) is None:
        return sbn
    numbers = {0: outermost, outermost: 0}
    nodes = [
        node if node.parent is None else node._replace(parent=numbers.get(node.parent, node.parent))
        for node in sbn.nodes
    ]
    roles = [
        role._replace(target=numbers.get(role.target, role.target))
        if isinstance(role.target, int)
        else role
        for role in sbn.roles
    ]
    return SbnItems(nodes, roles)
