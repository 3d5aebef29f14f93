"""Several roles on one pair of nodes, as one label: ``Agent+Patient``.

A role that points back, from the second node to the first, has a minus sign before it.
"""

from collections import defaultdict
from collections.abc import Iterable

from fairseq_drs.parsers.pointer.target_graph import Edge


def grouped(edges: Iterable[Edge]) -> list[list[Edge]]:
    """The edges of each pair of nodes, with each role once."""
    pairs: dict[frozenset[int], dict[tuple[int, str], Edge]] = defaultdict(dict)
    for edge in edges:
        pairs[frozenset((edge.source, edge.target))].setdefault(edge[:2], edge)
    return [list(each.values()) for ends, each in pairs.items() if len(ends) == 2]


def joined(edges: Iterable[Edge]) -> Edge:
    """The edges between two nodes as one, labelled like ``Agent+-Theme``."""
    first, *others = sorted(edges, key=lambda edge: edge.label)
    more = ("+" + "-" * (each.source != first.source) + each.label for each in others)
    return first._replace(label=first.label + "".join(more))


def split(edge: Edge) -> list[Edge]:
    """The inverse of `joined`."""
    source, label, target, in_target_box = edge
    return [
        Edge(target, part[1:], source, not in_target_box)
        if part[0] == "-"
        else Edge(source, part, target, in_target_box)
        for part in label.split("+")
    ]
