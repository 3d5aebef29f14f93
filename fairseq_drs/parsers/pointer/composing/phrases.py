"""A stretch of text with its graph, and the ways to cut and join such stretches."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from fairseq_drs.parsers.pointer.labels import MAIN, PRESUPPOSED, TIME, Kind, Label
from fairseq_drs.parsers.pointer.target_graph import SAME, Edge, TargetGraph, TargetNode

GENDERS = {"male.n.02": "he him his himself", "female.n.02": "she her hers herself"}


class Phrase(NamedTuple):
    """A stretch of text with its graph. It has no final full stop and no initial capital."""

    text: str
    graph: TargetGraph

    @property
    def concepts(self) -> list[int]:
        """The phrase's concepts, in the order of their words."""
        nodes = self.graph.nodes
        found = (n for n, node in enumerate(nodes) if node.kind == Kind.CONCEPT)
        return sorted(found, key=lambda n: nodes[n].place)

    @property
    def operators(self) -> set[str]:
        """The labels of its boxes, but for the main one and presupposed ones."""
        boxes = (node.label for node in self.graph.nodes[1:] if node.kind == Kind.BOX)
        return {label.text for label in boxes if label != PRESUPPOSED}

    @property
    def event(self) -> tuple[int, int] | None:
        """The verb and its tense, if there is one of each, and nothing else is said of the time."""
        nodes, edges = self.graph.nodes, self.graph.edges
        times = [n for n, node in enumerate(nodes) if node.label == TIME]
        verbs = [n for n, node in enumerate(nodes) if node.label.pos == "v"]
        if len(times) != 1 or len(verbs) != 1:
            return None
        about = [edge for edge in edges if times[0] in (edge.source, edge.target)]
        tensed = len(about) == 2 and any(e[:3] == (verbs[0], "Time", times[0]) for e in about)
        return (verbs[0], times[0]) if tensed else None

    def names(self) -> Iterator[tuple[int, int, re.Match[str]]]:
        """Each bearer of a name that stands once in the text, with the name's node and place."""
        for bearer, role, name, _ in self.graph.edges:
            if role == "Name" and (label := self.graph.nodes[name].label).kind == Kind.CONSTANT:
                found = list(_pattern(label.name).finditer(self.text))
                if len(found) == 1 and found[0][0][:1].isupper():
                    yield bearer, name, found[0]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(name.replace('~', ' '))}(?![\w-])", re.IGNORECASE)


class Noun(NamedTuple):
    """The noun phrase that a statement starts with."""

    node: int
    end: int  # Of its last word, in the text.
    named: bool


def subject_of(phrase: Phrase) -> Noun | None:
    """The first words, if they are a name, "he", "she", or "the" and a noun in the singular."""
    text, nodes, found = phrase.text, phrase.graph.nodes, None
    for bearer, _, place in phrase.names():
        if place.start() == 0:
            found = Noun(bearer, place.end(), True)
    first, *second = text.split(" ")[:2]
    for node in phrase.concepts[:2]:
        label = nodes[node].label
        if found is None and first in GENDERS.get(label.text, "").split()[:1]:
            found = Noun(node, len(first), False)
        elif found is None and [first, *second] == ["the", label.name] and label.pos == "n":
            found = Noun(_bearer(phrase, node), len(f"the {label.name}"), False)
    if found is None or not re.match(r" (?!and |or |of |who |that )[a-z]", text[found.end :]):
        return None
    links = [edge for edge in phrase.graph.edges if found.node in (edge.source, edge.target)]
    ends = {nodes[edge.source + edge.target - found.node].label.pos for edge in links}
    # A noun that it points to, as in "the car door", makes the phrase longer.
    longer = any(
        e.source == found.node and e.label not in ("Name", "Role", "Attribute") for e in links
    )
    return found if ends & {"v", "a"} and not longer else None


def object_of(phrase: Phrase) -> Noun | None:
    """The last words, if they are a name or a noun in the singular."""
    for bearer, _, place in phrase.names():
        if place.end() == len(phrase.text) and place.start():
            return Noun(bearer, place.end(), True)
    last = phrase.text.rpartition(" ")[2]
    for node in phrase.concepts[-2:]:
        label = phrase.graph.nodes[node].label
        if (label.name, label.pos) == (last, "n") and last != "time":
            return Noun(_bearer(phrase, node), len(phrase.text), False)
    return None


def _bearer(phrase: Phrase, node: int) -> int:
    """A teacher is a person with that role, and the person is what verbs point to."""
    return next((e.source for e in phrase.graph.edges if e[1:3] == ("Role", node)), node)


class Builder:
    """Collects a graph from parts, which are given in the order of their words."""

    def __init__(self) -> None:
        self.graph = TargetGraph([TargetNode(MAIN)])
        self._place = 0

    def node(self, label: str, parent: int = 0) -> int:
        self._place += 1
        return self.graph.add(TargetNode(Label.of(label), self._place, parent))

    def edge(self, source: int, role: str, target: int) -> None:
        self.graph.edges.append(Edge(source, role, target))

    def value(self, source: int, role: str, value: str) -> None:
        self.edge(source, role, self.node(f'"{value}"', self.graph.nodes[source].parent))

    def bearer(self, noun: str, box: int = 0) -> int:
        """The person who has the role that a noun such as ``farmer.n.01`` names."""
        person = self.node("person.n.01", box)
        self.edge(person, "Role", self.node(noun, box))
        return person

    def move_before(self, moved: Sequence[int], other: int) -> None:
        """Say that these nodes' words come, in this order, just before the other's."""
        for node in self.graph.nodes:
            node.place *= len(moved) + 1
        for distance, n in enumerate(reversed(moved), 1):
            self.graph.nodes[n].place = self.graph.nodes[other].place - distance
        self._place *= len(moved) + 1

    def copy(
        self,
        graph: TargetGraph,
        box: int = 0,
        merged: Mapping[int, int] | None = None,
        dropped: Collection[int] = (),
    ) -> dict[int, int]:
        """Copy a graph into `box`. Returns its nodes' new numbers.

        A node in `merged` becomes one that is here already. It loses its name and its role noun.
        """
        merged = merged or {}
        own = (e.target for e in graph.edges if e.source in merged and e.label in ("Name", "Role"))
        gone = {*dropped, *merged, *own}
        gone |= {
            e.target
            for e in graph.edges
            if e.source in dropped and graph.nodes[e.target].kind == Kind.CONSTANT
        }
        filled = {node.parent for n, node in enumerate(graph.nodes) if n not in gone}
        gone |= {
            n for n, node in enumerate(graph.nodes) if node.label == PRESUPPOSED and n not in filled
        }
        numbers = {0: box}
        for n, node in enumerate(graph.nodes):
            if n and n not in gone:
                numbers[n] = self.graph.add(replace(node, place=self._place + 1 + node.place))
        for n, new in numbers.items():
            if n:
                self.graph.nodes[new].parent = numbers.get(graph.nodes[n].parent, box)
        self._place += 1 + max(node.place for node in graph.nodes)
        numbers |= merged
        for source, role, target, in_target_box in graph.edges:
            if source in numbers and target in numbers and (role != SAME or source not in merged):
                self.graph.edges.append(Edge(numbers[source], role, numbers[target], in_target_box))
        return numbers

    def move_to_end(self, nodes: Collection[int]) -> None:
        """Say that these nodes' words come after all that was added so far."""
        for n in nodes:
            self.graph.nodes[n].place += self._place
        self._place *= 2
