"""A graph in the other notation. Its nodes keep their words and their confidences."""

from dataclasses import replace

from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.conversion.to_clauses import RELEASE, to_clauses
from fairseq_drs.drs.conversion.to_sbn import to_sbn
from fairseq_drs.drs.graph import Graph, node_of
from fairseq_drs.drs.sbn.items import written_order
from fairseq_drs.drs.sbn_nodes import items_of_graph, nodes_of

Origins = list[int | None]  # For each new clause or item, the number of the one that it comes from.


def in_clauses(graph: Graph) -> tuple[Graph, Origins]:
    """A graph of SBN as one of clauses. What repair adds gets the lowest confidence."""
    items = items_of_graph(graph)
    least = min(
        (each.confidence for each in items.nodes if each.confidence is not None), default=None
    )
    known = {each.item: (each.span, each.confidence) for each in items.nodes[1:]}
    found = to_clauses(items)
    nodes = (node_of(c, RELEASE, *((None, least) if n is None else known[n])) for c, n in found)
    return replace(graph, nodes=tuple(nodes), notation=CLAUSES), [item for _, item in found]


def in_sbn(graph: Graph, text: str, old_style: bool) -> tuple[Graph, Origins]:
    """A graph of clauses as one of SBN. Names are spelled as in `text`."""
    items = to_sbn(graph, text, old_style)
    for number, item in enumerate(items.nodes):
        origin = graph.nodes[item.item]
        items.nodes[number] = item._replace(span=origin.span, confidence=origin.confidence)
    origins: Origins = [items.nodes[number].item for number in written_order(items)]
    return replace(graph, nodes=tuple(nodes_of(items)), notation=SBN), origins
