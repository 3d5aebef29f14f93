"""From scored choices to a DRS. A choice is taken only if the DRS stays well-formed with it.

Boxes form a tree, each referent is introduced in the box of its concept, and a condition goes
into a box from which its referents can be reached without closing a loop.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_drs.drs.forms import Form
from fairseq_drs.drs.graph import BoxLink, Node, Predicate, Referent, Role, Scaffold
from fairseq_drs.drs.releases import NESTING, Release
from fairseq_drs.parsers.pointer.labels import (
    BARE,
    BOX,
    CONCEPT,
    CONSTANT,
    PRESUPPOSED,
    SEGMENT,
    Label,
)
from fairseq_drs.parsers.pointer.target_graph import SAME, Edge
from fairseq_drs.text.spans import Span

# The network reads one sentence at a time, so how two of them relate is a guess.
SENTENCE_LINK_CHANCE = 0.5
_Condition = tuple[Node, str]  # With the box where it could stand instead.


class Choice(NamedTuple):
    """A node with its span and probability. The first of a sentence is its main box."""

    label: Label
    span: Span | None
    chance: float


class CoreRoles(NamedTuple):
    """For each pair of nodes, linked or not, the likeliest role of a subject or an object."""

    names: Sequence[str]
    numbers: np.ndarray  # (nodes, nodes) of places in `names`.
    chances: np.ndarray  # (nodes, nodes).


class Scored(NamedTuple):
    """What the network made of one sentence."""

    nodes: Sequence[Choice]
    parents: np.ndarray  # (nodes, nodes) of chances.
    edges: Sequence[tuple[Edge, float]]  # With their chances, the likeliest first.
    forms: Sequence[Form] = ()
    guessed: Sequence[Span] = ()  # Words of another language that nothing surely translates.
    core_roles: CoreRoles | None = None


def likeliest_tree(
    nodes: Sequence[Choice], chances: Sequence[Sequence[float]], embedded: Sequence[bool]
) -> dict[int, int]:
    """The parent of each concept and box. An `embedded` box hangs from a concept, if it can."""
    boxes = [n for n, node in enumerate(nodes) if node.label.kind == BOX]
    concepts = [n for n, node in enumerate(nodes) if node.label.kind == CONCEPT]
    parents = {n: max(boxes, key=chances[n].__getitem__) for n in concepts}
    options = [
        (-chances[box][parent], box, parent)
        for box in boxes[1:]
        for parent in ([*concepts, 0] if embedded[box] else boxes)
    ]
    for _, box, parent in sorted(options):
        if box not in parents and box not in _path_from(parent, parents):
            parents[box] = parent
    return parents


def _path_from(node: int | None, parents: dict[int, int]) -> Iterator[int]:
    while node is not None:
        yield node
        node = parents.get(node)


class Assembly:
    """Writes one sentence's nodes to `written`. `names` counts the document's variables."""

    def __init__(self, scored: Scored, release: Release, names: dict[str, int]) -> None:
        nodes, parents, edges, *_ = scored
        self._nodes, self._chances, self._release = nodes, parents.tolist(), release
        self._kinds = [node.label.kind for node in nodes]
        self._boxes = [n for n, kind in enumerate(self._kinds) if kind == BOX]
        self._concepts = [n for n, kind in enumerate(self._kinds) if kind == CONCEPT]
        embedded = [kind == BOX and self._types(n) == "xb" for n, kind in enumerate(self._kinds)]
        self._parent = likeliest_tree(nodes, self._chances, embedded)
        self._dissolve_unwritable_boxes()
        self._referent = {n: n for n in self._concepts}
        for (source, label, target, _), _ in edges:
            if label == SAME and self._referent[target] == target:
                self._referent = {
                    n: target if r == source else r for n, r in self._referent.items()
                }
        self._sure = [float(node.chance) for node in nodes]  # That it is there, and in its box.
        for node, parent in self._parent.items():
            self._sure[node] *= self._chances[node][parent]
        self._names: dict[int, str] = {}
        self._counts = names
        self.written = self._write(edges)
        self.main = self._name(0)

    def _types(self, box: int) -> str | None:
        return self._release.operators.get(self._nodes[box].label.name)

    def _dissolve_unwritable_boxes(self) -> None:
        """A box that the release cannot write leaves its content to the box that it hangs from."""
        while box := next((box for box in self._boxes[1:] if not self._is_writable(box)), None):
            heir = next(n for n in _path_from(self._parent[box], self._parent) if n in self._boxes)
            self._boxes.remove(box)
            del self._parent[box]
            self._parent = {n: heir if p == box else p for n, p in self._parent.items()}

    def _is_writable(self, box: int) -> bool:
        label, parent = self._nodes[box].label, self._parent[box]
        children = [n for n, p in self._parent.items() if p == box]
        if label == PRESUPPOSED:
            return any(self._kinds[child] == CONCEPT for child in children)
        if label.second:
            return bool(children) and self._continues(label, parent)
        if self._types(box) == "bb" or label == SEGMENT:
            return any(self._continues(self._nodes[child].label, box) for child in children)
        return bool(children) and (self._types(box) == "xb") == (parent in self._concepts)

    def _continues(self, label: Label, first: int) -> bool:
        """Whether a box with this label can be the second of a clause whose first is `first`."""
        other = self._nodes[first].label
        if not label.second or label.name in NESTING:
            return label.second and other.text == label.name
        return other.name not in NESTING - {SEGMENT.name} and (other == SEGMENT or other.second)

    def _name(self, node: int) -> str:
        return self._names.get(node) or self._new_name(node)

    def _new_name(self, node: int) -> str:
        label, referent = self._nodes[node].label, self._referent.get(node, node)
        if label.kind == CONSTANT:
            name = label.text
        elif referent != node:
            name = self._name(referent)
        else:
            letter = "b" if label.kind == BOX else label.concept.variable_letter
            self._counts[letter] = count = self._counts.get(letter, 0) + 1
            name = f"{letter}{count}"
        self._names[node] = name
        return name

    def _links(self, box: int) -> Iterator[BoxLink]:
        (label, span, _), parent, name = self._nodes[box], self._parent[box], self._name
        operator, known = label.name, (span, self._sure[box])
        if label == PRESUPPOSED:
            link = BoxLink(name(box), operator, (name(parent),), None, *known)
            yield from [link] * (operator in self._release.operators)
        elif label.second:
            outer = (n for n in _path_from(box, self._parent) if not self._nodes[n].label.second)
            holder = name(self._parent[next(outer)])
            segment = BoxLink(holder, SEGMENT.name, (name(box),), None, *known)
            yield from [segment] * (operator not in NESTING)
            yield BoxLink(holder, operator, (name(parent), name(box)), None, *known)
        elif self._types(box) == "xb":
            outside, referent = name(self._parent[self._referent[parent]]), name(parent)
            yield BoxLink(outside, operator, (name(box),), referent, *known)
        else:
            link = BoxLink(name(parent), operator, (name(box),), None, *known)
            yield from [link] * (self._types(box) == "b")

    def _write(self, edges: Sequence[tuple[Edge, float]]) -> list[Node]:
        frame: list[Node] = []
        conditions: list[_Condition] = []
        name, parent, referent = self._name, self._parent, self._referent
        for span, kind, _, n in sorted(
            [(self._nodes[n].span, self._kinds[n], place, n) for place, n in enumerate(parent)]
        ):
            if kind == BOX:
                frame += self._links(n)
                continue
            box, other = name(parent[n]), name(parent[referent[n]])
            label, variable, chance = self._nodes[n].label, name(n), self._sure[n]
            if referent[n] == n:
                frame.append(Referent(box, variable, span, chance))
            if label != BARE:
                conditions.append((Predicate(box, label.concept, variable, span, chance), other))
        conditions += filter(None, [self._placed(*each) for each in edges if each[0][1] != SAME])
        nodes = frame + [node for node, _ in conditions]
        if Scaffold(nodes, self._release).has_loop:
            nodes, admits = frame, Scaffold(frame, self._release).admits
            for node, other in conditions:
                if admits(node) or admits(node := node._replace(box=other)):
                    nodes.append(node)
        unique: dict[object, Node] = {}
        for node in nodes:
            unique.setdefault(node[:-2], node)
        return sorted(unique.values(), key=lambda node: node.span or (0, 0))

    def _placed(self, edge: Edge, chance: float) -> _Condition | None:
        (source, label, target, in_target_box), name = edge, self._name
        chance *= self._sure[source] * self._sure[target]
        if self._kinds[source] == BOX:
            if source not in self._boxes or target not in self._boxes:
                return None
            one, other = (source, target) if label == PRESUPPOSED.name else (target, source)
            span = self._nodes[source].span
            return BoxLink(name(one), label, (name(other),), None, span, chance), name(one)
        terms = name(source), name(target)
        span = self._nodes[target if self._kinds[target] == CONSTANT else source].span
        ends = (target, source) if in_target_box else (source, target)
        boxes = [name(self._parent[end]) for end in ends if end in self._parent] or [name(0)]
        role = Role(boxes[0], label, *terms, span, chance)
        return (role, boxes[-1]) if terms[0] != terms[1] else None
