"""Putting resolved anaphora into a graph, as the PMB writes it. No link makes it ill-formed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fairseq_drs.anaphora.discourse import ANAPHORIC, Discourse, Thing
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.graph import BoxLink, Graph, Link, Node, Predicate, Referent, Role, has_loop
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.sbn.items import Acyclic, SbnRole
from fairseq_drs.drs.sbn_nodes import items_of_graph, nodes_of, number_of
from fairseq_drs.drs.structure import PRESUPPOSITION
from fairseq_drs.text.spans import Span

_GENDERED = ("male.n.02", "female.n.02")


class Coreference(NamedTuple):
    """What the resolver found for one word. `first` began the chain of its `antecedent`."""

    link: Link
    anaphor: Thing | None  # None for a pronoun whose roles the parser gave to its antecedent.
    antecedent: Thing
    first: Thing
    written: bool = False  # Whether the parser has put it into the graph already.


def linked(
    graph: Graph,
    found: Sequence[Coreference],
    discourse: Discourse,
    starts: Sequence[int],
    release: Release,
) -> Graph:
    """`starts` has the offset of each sentence."""
    editor = (
        _Pointing(graph, discourse)
        if graph.notation == SBN
        else _Sharing(graph, discourse, starts, release)
    )
    links = tuple(each.link for each in found if each.written or editor.add(each))
    return replace(graph, nodes=tuple(editor.nodes()), links=links) if links else graph


class _Pointing:
    """In SBN an anaphor keeps its referent, and points to its antecedent."""

    def __init__(self, graph: Graph, discourse: Discourse) -> None:
        self._items, self._discourse = items_of_graph(graph), discourse
        self._acyclic = Acyclic(self._items)

    def add(self, found: Coreference) -> bool:
        link, anaphor, antecedent, first, _ = found
        if anaphor is None:
            return False
        name = self._discourse.names.get(anaphor.referent)
        if name is not None and name == self._discourse.names.get(antecedent.referent):
            return True  # In the PMB an equal name is link enough.
        # The chain's first mention is the one that is known to be within reach.
        target = first if self._discourse.boxes.path(antecedent.box) else antecedent
        source, nodes = number_of(anaphor.referent), self._items.nodes
        if added := self._acyclic.add(SbnRole(source, ANAPHORIC, number_of(target.referent))):
            chance = (nodes[source].confidence or 0) * link.confidence
            nodes[source] = nodes[source]._replace(confidence=chance)
        return added

    def nodes(self) -> Iterator[Node]:
        return nodes_of(self._items)


class _Sharing:
    """In clauses an anaphor gives up its referent, and says what it says of its antecedent's."""

    def __init__(
        self, graph: Graph, discourse: Discourse, starts: Sequence[int], release: Release
    ) -> None:
        self._discourse, self._starts, self._release = discourse, starts, release
        self._sentences: list[list[Node]] = [[] for _ in starts]
        number = 0
        for node in reversed(graph.nodes):  # A node without a span joins the next sentence.
            number = self._sentence(node.span) if node.span else number
            self._sentences[number].insert(0, node)

    def _sentence(self, span: Span) -> int:
        return bisect_right(self._starts, span[0]) - 1

    def _home(self, thing: Thing) -> str:
        own = self._sentences[self._sentence(thing.span)]
        return next(n.box for n in own if isinstance(n, Referent) and n.name == thing.referent)

    def add(self, found: Coreference) -> bool:
        (span, _, chance), anaphor, _, first, _ = found
        number, home, concept = self._sentence(span), self._home(first), Concept.of(first.concept)
        if anaphor is None:
            self._sentences[number].append(Predicate(home, concept, first.referent, span, chance))
            return True
        # "He" says that a known person is male, but does not narrow "every farmer" to men.
        narrows = self._discourse.boxes.path(first.box) and not self._discourse.is_presupposed(
            first
        )
        concept = (
            Concept.of(anaphor.concept) if anaphor.concept in _GENDERED and not narrows else concept
        )
        nodes: list[Node] = []
        users = {self._home(anaphor)}
        for node in self._sentences[number]:
            if anaphor.referent not in node.terms:
                nodes.append(node)
            elif isinstance(node, Predicate):
                nodes.append(Predicate(home, concept, first.referent, node.span, chance))
            elif isinstance(node, BoxLink):
                users.add(node.box)
                nodes.append(node._replace(holder=first.referent))
            elif isinstance(node, Role):
                source, target = (
                    first.referent if t == anaphor.referent else t for t in node.terms
                )
                users.add(box := home if node.label == "Name" else node.box)
                nodes.append(node._replace(box=box, source=source, target=target))
        users.discard(home)
        nodes = _dissolved(nodes, users - {n.box for n in nodes if not _presupposes(n)})
        # "His dog" cannot be presupposed by the very box that brings in its owner.
        for option in (nodes, _dissolved(nodes, users)):
            if not has_loop((node for node in option if node.span), self._release):
                self._sentences[number] = option
                return True
        return False

    def nodes(self) -> Iterator[Node]:
        for own in self._sentences:
            yield from sorted(own, key=lambda node: node.span or (-1, -1))


def _presupposes(node: Node) -> bool:
    return isinstance(node, BoxLink) and node.operator == PRESUPPOSITION


def _dissolved(nodes: list[Node], boxes: set[str]) -> list[Node]:
    """Each of these boxes that is presupposed leaves its content to the box that it hangs from."""
    for box in sorted(boxes):
        if own := [n for n in nodes if isinstance(n, BoxLink) and n.box == box and _presupposes(n)]:
            nodes = [_moved(node, box, own[0].boxes[0]) for node in nodes if node not in own]
    return nodes


def _moved(node: Node, box: str, host: str) -> Node:
    if isinstance(node, BoxLink):
        node = node._replace(boxes=tuple(host if each == box else each for each in node.boxes))
    return node._replace(box=host) if node.box == box else node
