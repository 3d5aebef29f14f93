"""From the numbered items of a well-formed SBN to the nodes of a `Graph`, and back.

A box is named like ``b3`` and a concept's referent like ``c4``, by their places among the items.
A constant keeps its own spelling, within one more pair of quotes. A box that only a role leads to
is linked to itself, as SBN writes it with ``<0``.
"""

from collections import defaultdict
from collections.abc import Iterator

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.graph import BoxLink, Graph, Node, Predicate, Role
from fairseq_drs.drs.sbn.items import SbnItems, SbnNode, SbnRole, written_order


def nodes_of(items: SbnItems) -> Iterator[Node]:
    """Each item in written order, followed by its roles."""
    order, roles = [0, *written_order(items)], defaultdict(list)
    names = {n: f"{'b' if items.nodes[n].is_box else 'c'}{place}" for place, n in enumerate(order)}
    for role in items.roles:
        roles[role.source].append(role)
    for number in order[1:]:
        item, name = items.nodes[number], names[number]
        box = name if item.parent is None else names[item.parent]
        if item.is_box:
            yield BoxLink(box, item.label, (name,), None, item.span, item.confidence)
            continue
        yield Predicate(box, Concept(*item.label.rsplit(".", 2)), name, item.span, item.confidence)
        for _, label, target, _ in roles[number]:
            if isinstance(target, int) and items.nodes[target].is_box:
                yield BoxLink(box, label, (names[target],), name)
            else:
                yield Role(
                    box, label, name, f'"{target}"' if isinstance(target, str) else names[target]
                )


def items_of_graph(graph: Graph) -> SbnItems:
    """The inverse of `nodes_of`."""
    items = SbnItems()
    for node in graph.nodes:
        if isinstance(node, Role):
            target = node.target[1:-1] if is_constant(node.target) else number_of(node.target)
            items.roles.append(SbnRole(number_of(node.source), node.label, target))
        elif isinstance(node, BoxLink) and node.holder:
            items.roles.append(
                SbnRole(number_of(node.holder), node.operator, number_of(node.boxes[0]))
            )
        elif isinstance(node, BoxLink | Predicate):
            label = node.operator if isinstance(node, BoxLink) else str(node.concept)
            parent = None if (box := number_of(node.box)) == len(items.nodes) else box
            items.add(SbnNode(label, parent, len(items.nodes) - 1, node.span, node.confidence))
    return items


def number_of(name: str) -> int:
    """The place, among the items, of the box or the referent with this name."""
    return int(name[1:])
