"""The one graph that decoding makes, and that anaphora, writers, drawings, tables and logic read.

Each node has the span of its words and its confidence, where those are known. Nodes stand in the
order in which they are written. For "Tom sleeps" they include:

    Referent("b1", "x1", span=(0, 3))
    Role("b1", "Name", "x1", '"tom"', span=(0, 3))
    BoxLink("b1", "PRESUPPOSITION", ("b2",), span=(0, 3))
    Predicate("b2", Concept("sleep", "v", "01"), "e1", span=(4, 10))
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.clauses import CLAUSES, Clause, is_concept
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.forms import Form
from fairseq_drs.drs.releases import Release
from fairseq_drs.text.spans import Span
from fairseq_drs.text.words import Text


class Referent(NamedTuple):
    """A box introduces a referent."""

    box: str
    name: str
    span: Span | None = None
    confidence: float | None = None

    @property
    def clause(self) -> Clause:
        return self.box, "REF", self.name

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.name,)


class Predicate(NamedTuple):
    """A concept holds of a referent."""

    box: str
    concept: Concept
    referent: str
    span: Span | None = None
    confidence: float | None = None

    @property
    def clause(self) -> Clause:
        return self.box, *self.concept.fields, self.referent

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.referent,)


class Role(NamedTuple):
    """A role or a comparison between two terms. A term is a referent, or a constant in quotes."""

    box: str
    label: str
    source: str
    target: str
    span: Span | None = None
    confidence: float | None = None

    @property
    def clause(self) -> Clause:
        return self.box, self.label, self.source, self.target

    @property
    def terms(self) -> tuple[str, ...]:
        return self.source, self.target


class BoxLink(NamedTuple):
    """An operator or a discourse relation. A `holder` is the referent whose content a box is."""

    box: str
    operator: str
    boxes: tuple[str, ...]
    holder: str | None = None
    span: Span | None = None
    confidence: float | None = None

    @property
    def clause(self) -> Clause:
        return self.box, self.operator, *self.terms, *self.boxes

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.holder,) if self.holder else ()


Node = Referent | Predicate | Role | BoxLink


class Link(NamedTuple):
    """Two spans of a text that refer to one thing, and the probability that they do."""

    anaphor: Span
    antecedent: Span
    confidence: float


@dataclass(frozen=True)
class Graph:
    """A well-formed DRS with its text.

    The PMB's two notations also differ in what they say: only clauses mark presuppositions, and
    only SBN gives an anaphor a referent of its own. `conversion` turns one kind into the other.
    """

    nodes: tuple[Node, ...]
    notation: str = CLAUSES
    text: Text = Text("")
    confidence: float | None = None
    links: tuple[Link, ...] = ()
    uncovered: tuple[Span, ...] = ()  # The content words that got no node, or no sure translation.
    forms: tuple[Form, ...] = ()

    @property
    def predicates(self) -> Iterator[Predicate]:
        return (node for node in self.nodes if isinstance(node, Predicate))

    @property
    def roles(self) -> Iterator[Role]:
        return (node for node in self.nodes if isinstance(node, Role))

    @property
    def box_links(self) -> Iterator[BoxLink]:
        return (node for node in self.nodes if isinstance(node, BoxLink))


def node_of(
    clause: Clause, release: Release, span: Span | None = None, confidence: float | None = None
) -> Node:
    """The node of a clause whose syntax is right in this release."""
    box, label, first, *others = clause
    if is_concept(clause):
        return Predicate(box, Concept(label, first[1], first[3:-1]), others[0], span, confidence)
    types = release.operators[label]
    if types == "x":
        return Referent(box, first, span, confidence)
    if types == "xb":
        return BoxLink(box, label, tuple(others), first, span, confidence)
    if "b" in types:
        return BoxLink(box, label, (first, *others), None, span, confidence)
    return Role(box, label, first, others[0], span, confidence)


class Scaffold:
    """The subordination of a graph's boxes, kept to test new conditions for loops."""

    def __init__(self, nodes: Sequence[Node], release: Release) -> None:
        self._release = release
        self._homes = {node.name: node.box for node in nodes if type(node) is Referent}
        self._links = tuple([node.clause for node in nodes if type(node) is BoxLink])
        self._uses = self._uses_of(nodes)

    def _uses_of(self, nodes: Iterable[Node]) -> frozenset[tuple[str, str]]:
        home = self._homes.get
        pairs = {(node.box, home(term)) for node in nodes for term in node.terms}
        return frozenset([(box, other) for box, other in pairs if other and other != box])

    @property
    def has_loop(self) -> bool:
        """Whether a box is above itself."""
        return _has_loop(self._links, self._uses, self._release)

    def admits(self, node: Node) -> bool:
        """Add a condition and return True, unless it would close a loop of boxes."""
        links = (*self._links, node.clause) if type(node) is BoxLink else self._links
        uses = self._uses | self._uses_of([node])
        if fits := not _has_loop(links, uses, self._release):
            self._links, self._uses = links, uses
        return fits


@lru_cache(maxsize=256)
def _has_loop(links: Sequence[Clause], uses: Iterable[tuple[str, str]], release: Release) -> bool:
    return BoxOrder(links, release, uses).loop is not None


def mean_confidence(nodes: Sequence[Node]) -> float:
    """The mean confidence of nodes. A referent repeats its concept's, and is left out."""
    scored = [node for node in nodes if node.confidence is not None]
    counted = [n.confidence or 0 for n in scored if type(n) is not Referent or len(scored) < 2]
    return math.fsum(counted) / len(counted)
