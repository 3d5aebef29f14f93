"""Finding the word that each node of a training graph comes from. No anchors need be given.

A node that a word proposes belongs to that word. For the others, such as tense or a pronoun's
concept, expectation maximisation learns which words bring them, within the order of the clauses.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fairseq_drs.pointer.candidates.candidate import Candidate
from fairseq_drs.pointer.graph import SAME, Graph
from fairseq_drs.pointer.labels import PRESUPPOSED, Kind, Label
from fairseq_drs.wordnet.synsets import synset

_ROUNDS = 6
_SMOOTHING = 3.0
# Fixed odds that a word brings a node. Those that are learned lie between 0 and about 10.
_PROPOSED, _NAMED, _PUNCTUATION = 1e3, 1e2, 1e-3
_BACKWARD, _REPEATED = 1e-2, 1e-2
# How fast the odds fall with the distance from the word where a node is expected.
_AWAY = {"role": 0.75, "comparison": 0.05, "box": 0.3}


class Anchor(NamedTuple):
    word: int
    candidate: int | None = None  # The one that spells the node, if one does.


class Document:
    """A sentence with its graph, and what is known about their alignment before any learning."""

    def __init__(
        self, words: Sequence[str], candidates: Sequence[Candidate], graph: Graph, sbn: bool
    ) -> None:
        def canonical(label: Label) -> str:
            """Counter takes any synonym as right, while Smatch wants the very lemma."""
            return synset(label.text) if not sbn and label.kind == Kind.CONCEPT else label.text

        self.graph, self.sbn = graph, sbn
        self.words = [word.lower() for word in words]
        self.shapes = [_shape(word, place) for place, word in enumerate(words)]
        self.kinds = [node.kind for node in graph.nodes]
        spelling = defaultdict(list)
        for number, candidate in enumerate(candidates):
            spelling[canonical(candidate.label)].append(number)
        # For each node, the words that propose it. The longest candidate of a word comes last.
        self.proposed = [
            {candidates[n].first: n for n in spelling.get(canonical(node.label), ())}
            for node in graph.nodes
        ]
        plain = [1.0 if any(c.isalnum() or c in "$£€%" for c in w) else _PUNCTUATION for w in words]
        self.prior = np.tile(plain, (len(graph.nodes), 1))
        self.prior[np.equal(self.kinds, Kind.BOX)] = 1  # Punctuation can open a box.
        for source, _, target, _ in graph.edges:
            if self.kinds[target] == Kind.CONSTANT and not self.proposed[source]:
                self.prior[source, list(self.proposed[target])] *= _NAMED
        concepts = (n for n, kind in enumerate(self.kinds) if kind == Kind.CONCEPT)
        self.concepts = sorted(concepts, key=lambda n: graph.nodes[n].place)


def _shape(word: str, place: int) -> str:
    """What stands in for a rare word."""
    if word[0].isdigit():
        return "digits"
    return "capital" if word[0].isupper() and place else word[-2:].lower()


class Aligner:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._words = Counter(word for document in documents for word in document.words)
        self._shapes = Counter(shape for document in documents for shape in document.shapes)
        self._by_word: dict[tuple[str, str], float] = {}
        self._by_shape: dict[tuple[str, str], float] = {}
        for _ in range(_ROUNDS):
            by_word: dict[tuple[str, str], float] = defaultdict(float)
            by_shape: dict[tuple[str, str], float] = defaultdict(float)
            for document in documents:
                for node, chances in self._chances(document):
                    label, proposed = document.graph.nodes[node].label.text, document.proposed[node]
                    for place, chance in enumerate(chances.tolist()):
                        if chance > 0.01 and place not in proposed:
                            by_word[label, document.words[place]] += chance
                            by_shape[label, document.shapes[place]] += chance
            self._by_word, self._by_shape = by_word, by_shape

    def align(self, document: Document) -> list[Anchor]:
        """Each node's anchor. The main box belongs to the end of the sentence."""
        anchors = [Anchor(len(document.words))] * len(document.graph.nodes)
        for node, chances in self._chances(document):
            word = int(chances.argmax())
            anchors[node] = Anchor(word, document.proposed[node].get(word))
        return anchors

    def _odds(self, document: Document, node: int) -> np.ndarray:
        """For each word, the odds that it brings a node with this label."""
        label, odds = document.graph.nodes[node].label.text, []
        for place, (word, shape) in enumerate(zip(document.words, document.shapes, strict=True)):
            usual = (self._by_shape.get((label, shape), 0) + 0.1) / (self._shapes[shape] + 10)
            count = self._by_word.get((label, word), 0) + _SMOOTHING * usual
            chance = min(count / (self._words[word] + _SMOOTHING), 0.9) if self._by_word else 0.1
            odds.append(_PROPOSED if place in document.proposed[node] else chance / (1 - chance))
        weighted: np.ndarray = document.prior[node] * odds
        return weighted

    def _chances(self, document: Document) -> Iterator[tuple[int, np.ndarray]]:
        """For each node but the main box, a distribution over the words."""
        concepts = dict(zip(document.concepts, self._in_order(document), strict=True))
        yield from concepts.items()
        words = {node: int(chances.argmax()) for node, chances in concepts.items()}
        places = np.arange(len(document.words))
        for node in range(1, len(document.kinds)):
            if node in words:
                continue
            head = _head(document, node)
            if head is not None and document.kinds[node] == Kind.BOX:
                yield node, concepts[head]
                continue
            low, high = _between(document, node, words) if head is None else (words[head],) * 2
            distance = np.maximum(low - places, 0) + np.maximum(places - high, 0)
            odds = self._odds(document, node) * _AWAY[_tie(document, node)] ** np.sqrt(distance)
            yield node, odds / odds.sum()

    def _in_order(self, document: Document) -> list[np.ndarray]:
        """Forward-backward over the concepts, which seldom go back to an earlier word."""
        size = len(document.words)
        step = np.where(np.tri(size, k=-1, dtype=bool), _BACKWARD, 1.0)
        if document.sbn:
            step **= 2
        steps = [
            step if _may_share_a_word(document, *pair) else step - np.eye(size) * (1 - _REPEATED)
            for pair in pairwise(document.concepts)
        ]
        odds = [self._odds(document, node) for node in document.concepts]
        forward, backward = odds[:1], [np.ones(size)]
        for move, emitted in zip(steps, odds[1:], strict=True):
            forward.append((forward[-1] / forward[-1].sum()) @ move * emitted)
        for move, emitted in zip(reversed(steps), reversed(odds[1:]), strict=True):
            backward.append(move @ (backward[-1] / backward[-1].sum() * emitted))
        both = (one * other for one, other in zip(forward, reversed(backward), strict=False))
        return [weights / weights.sum() for weights in both]


def _may_share_a_word(document: Document, one: int, other: int) -> bool:
    """SBN keeps the order of the words, and within a word it writes a role's source first."""
    nodes, edges = document.graph.nodes, document.graph.edges
    if document.sbn and any((edge.source, edge.target) == (other, one) for edge in edges):
        return False
    return nodes[one].label != nodes[other].label


def _tie(document: Document, node: int) -> str:
    if document.kinds[node] == Kind.BOX:
        return "box"
    label = next(edge.label for edge in document.graph.edges if node in (edge.source, edge.target))
    return "comparison" if label.isupper() else "role"


def _head(document: Document, node: int) -> int | None:
    """The concept that a constant is tied to, or the one that a presupposed box is about."""
    graph, concepts = document.graph, document.concepts
    if document.kinds[node] == Kind.CONSTANT:
        ends = (edge[0] + edge[2] - node for edge in graph.edges if node in (edge[0], edge[2]))
        return next((end for end in ends if end in concepts), None)
    if graph.nodes[node].label != PRESUPPOSED:
        return None
    members = [n for n in concepts if graph.nodes[n].parent == node]

    def rank(member: int) -> tuple[bool, bool]:
        sources = (edge for edge in graph.edges if edge.target == member)
        secondary = any(edge.source in members and edge.label != SAME for edge in sources)
        repeated = any(edge[:2] == (member, SAME) for edge in graph.edges)
        return secondary or repeated, graph.nodes[member].label.pos != "n"

    return min(members, key=rank, default=None)


def _between(document: Document, node: int, words: dict[int, int]) -> tuple[int, int]:
    """The words of the concepts whose clauses come just before and after the node's."""
    nodes = document.graph.nodes
    before = [words[n] for n in document.concepts if nodes[n].place < nodes[node].place]
    after = [words[n] for n in document.concepts if nodes[n].place > nodes[node].place]
    low, high = before[-1] if before else 0, after[0] if after else len(document.words)
    return min(low, high), max(low, high)
