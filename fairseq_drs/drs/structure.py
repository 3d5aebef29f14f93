"""A graph of clauses as a tree of boxes, for drawing it, reasoning with it and converting it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.graph import BoxLink, Graph, Predicate, Referent, Role
from fairseq_drs.drs.releases import NESTING

PRESUPPOSITION = "PRESUPPOSITION"
# These only say how a box bears on the discourse. What it holds is asserted with the rest.
DISCOURSE = frozenset(
    """BACKGROUND COMMENTARY CONTINUATION CONTRAST ELABORATION EXPLANATION INSTANCE NARRATION
    PARALLEL RESULT TOPIC""".split()
)
MAX_DEPTH = 60


@dataclass(eq=False)
class Box:
    """A box with its nodes, which are kept under their numbers in the graph."""

    name: str
    referents: dict[int, Referent] = field(default_factory=dict)
    conditions: dict[int, Predicate | Role] = field(default_factory=dict)
    branches: list[Branch] = field(default_factory=list)
    references: dict[int, BoxLink] = field(default_factory=dict)  # To boxes that hang elsewhere.


class Branch(NamedTuple):
    """An operator, with the boxes that hang from it."""

    operator: str
    boxes: tuple[Box, ...]
    holder: str | None = None  # The referent whose content the box is.
    node: int | None = None  # PMB 2.2.0 has none for a presupposition.


def main_box(graph: Graph) -> Box:
    """The tree of a graph's boxes. Raises a `DrsError` if they nest too deep."""
    main = _Tree(graph).main
    for box, depth in _walk(main):
        if depth > MAX_DEPTH:
            raise DrsError(f"this DRS is over the limit of {MAX_DEPTH} boxes within each other.")
        box.branches.sort(key=lambda each: (each.operator != PRESUPPOSITION, each.node or 0))
    return main


def _walk(box: Box) -> Iterator[tuple[Box, int]]:
    """Each box with its depth. Discourse relations add none."""
    waiting = [(box, 0)]
    while waiting:
        box, depth = waiting.pop()
        yield box, depth
        for each in box.branches:
            waiting += [(inner, depth + (each.operator not in DISCOURSE)) for inner in each.boxes]


class _Tree:
    def __init__(self, graph: Graph) -> None:
        self._boxes: dict[str, Box] = {}
        self._above: dict[str, str] = {}  # For each box that hangs from another, some box above it.
        links = []
        for number, node in enumerate(graph.nodes):
            for name in (node.box, *(node.boxes if isinstance(node, BoxLink) else ())):
                if name not in self._boxes:
                    self._boxes[name] = Box(name)
            if isinstance(node, BoxLink):
                links.append((number, node))
            elif isinstance(node, Referent):
                self._boxes[node.box].referents[number] = node
            else:
                self._boxes[node.box].conditions[number] = node
        # A box that several nodes link hangs from the one that says most.
        links.sort(key=lambda n: (n[1].operator == PRESUPPOSITION, n[1].operator not in NESTING))
        for number, link in links:
            self._hang(number, link)
        self.main = self._join_roots(graph)

    def _root(self, name: str) -> str:
        passed = []
        while name in self._above:
            passed.append(name)
            name = self._above[name]
        self._above |= dict.fromkeys(passed, name)  # A document is a chain of thousands of boxes.
        return name

    def _hang(self, number: int, link: BoxLink) -> None:
        outer, inner = link.box, link.boxes
        if link.operator == PRESUPPOSITION:
            outer, inner = inner[0], (outer,)
        free = set(inner) - {self._root(outer)}
        if len(free) < len(inner) or any(name in self._above for name in inner):
            self._boxes[link.box].references[number] = link
            return
        self._above |= dict.fromkeys(inner, outer)
        boxes = tuple(self._boxes[name] for name in inner)
        self._boxes[outer].branches.append(Branch(link.operator, boxes, link.holder, number))

    def _join_roots(self, graph: Graph) -> Box:
        """A box that no node links is presupposed by the first that uses its referents."""
        homes = {r.name: box.name for box in self._boxes.values() for r in box.referents.values()}
        for node in graph.nodes if len(self._above) + 1 < len(self._boxes) else ():
            for term in node.terms:
                if not is_constant(term):
                    self._presuppose(self._root(homes[term]), node.box)
        main, *others = (name for name in self._boxes if name not in self._above)
        for name in others:
            self._presuppose(name, main)
        return self._boxes[main]

    def _presuppose(self, root: str, user: str) -> None:
        if root != self._root(user):
            self._above[root] = user
            self._boxes[user].branches.append(Branch(PRESUPPOSITION, (self._boxes[root],)))
