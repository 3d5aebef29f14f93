"""One sentence's nodes, boxes and edges, in a form that rules can edit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.parsers.pointer.decoding.assembly import Choice, Scored, likeliest_tree
from fairseq_drs.parsers.pointer.labels import BOX, CONCEPT, SOMETHING, TIME, Label
from fairseq_drs.parsers.pointer.target_graph import Edge
from fairseq_drs.text.spans import Span
from fairseq_drs.text.words import Text, Token

RULE_CHANCE = 0.9  # A rule is as sure as the tree, which has about nine heads in ten right.


class Draft:
    """Nodes keep their numbers until `scored`. Node 0 is the main box.

    `parents` has the box of each concept and box, and `edges` each edge with its probability.
    """

    def __init__(self, scored: Scored, text: Text, sentence: int, is_sbn: bool) -> None:
        self._scored, self.text, self.is_sbn = scored, text, is_sbn
        self.words = text.sentences[sentence]
        self.nodes: dict[int, Choice] = dict(enumerate(scored.nodes))
        embedded = [node.label.text == PROPOSITION for node in scored.nodes]
        self.parents = likeliest_tree(scored.nodes, scored.parents.tolist(), embedded)
        self.edges = dict(scored.edges)
        self._before = dict(self.nodes), dict(self.parents), dict(self.edges)
        self._count = len(self.nodes)
        self._origins: dict[int, int] = {}
        self._word: dict[int, Token] = {}
        self._at: dict[Token, list[int]] = defaultdict(list)
        for number in self.nodes:
            self._place(number)

    def _place(self, number: int) -> None:
        span = self.nodes[number].span
        self._word[number] = self.text.head_of(span) if span else self.text.nothing
        self._at[self._word[number]].append(number)

    # Reading

    def word(self, node: int) -> Token:
        """The head of the words that brought a node."""
        return self._word[node]

    def label(self, node: int) -> Label:
        return self.nodes[node].label

    def at(self, *words: Token) -> list[int]:
        return [node for word in words for node in self._at[word] if node in self.nodes]

    def things(self, word: Token) -> list[int]:
        """A word's nouns, of which "farmer" has the person and not the role."""
        nouns = [n for n in self.at(word) if self.label(n).pos == "n" and self.label(n) != TIME]
        described = {e.target for e in self.edges if e.label in ("Role", "Title") and nouns[1:]}
        return [node for node in nouns if node not in described]

    def events(self, clause: Token) -> list[int]:
        """The verbs of a predicate and its copula, or else its adjectives."""
        nodes = self.at(clause, *clause.dependents("cop"))
        verbs = [node for node in nodes if self.label(node).pos == "v"]
        return verbs or [node for node in nodes if self.label(node).pos in ("a", "r")]

    def boxes(self, *labels: str) -> list[int]:
        return [number for number, node in self.nodes.items() if node.label.text in labels]

    def above(self, node: int) -> Iterator[int]:
        """The boxes around a node, from the inside out."""
        while (node := self.parents.get(node, -1)) >= 0:
            yield node

    def leaving(self, node: int) -> list[Edge]:
        return [edge for edge in self.edges if edge.source == node]

    def entering(self, node: int) -> list[Edge]:
        return [edge for edge in self.edges if edge.target == node]

    def likeliest_role(self, event: int, filler: int) -> tuple[str, float] | None:
        """The core role that the network would give this pair, and its probability."""
        pair, core = (self._origins.get(event, event), filler), self._scored.core_roles
        if not core or max(pair) >= len(self._scored.nodes):
            return None
        return core.names[core.numbers[pair]], float(core.chances[pair])

    # Editing

    def add(self, label: str, span: Span | None, parent: int = 0) -> int:
        number, self._count = self._count, self._count + 1
        self.nodes[number] = Choice(Label.of(label), span, RULE_CHANCE)
        if self.label(number).kind in (CONCEPT, BOX):
            self.parents[number] = parent
        self._place(number)
        return number

    def copy(self, node: int) -> int:
        """Adds a node like this one, without its edges."""
        number = self.add(self.label(node).text, self.nodes[node].span, self.parents[node])
        self._origins[number] = node
        return number

    def relabel(self, node: int, label: str) -> None:
        self.nodes[node] = self.nodes[node]._replace(label=Label.of(label))

    def link(self, source: int, role: str, target: int, chance: float = RULE_CHANCE) -> None:
        self.edges.setdefault(Edge(source, role, target), chance)

    def unlink(self, edges: Iterable[Edge]) -> None:
        for edge in list(edges):
            self.edges.pop(edge, None)

    def move(self, edge: Edge, **ends: int) -> None:
        """Gives an edge another `source` or `target`."""
        chance, moved = self.edges.pop(edge), edge._replace(**ends)  # type: ignore[arg-type]
        if moved.source != moved.target:
            self.edges.setdefault(moved, chance)

    def redirect(self, edge: Edge, target: int) -> None:
        """Gives an edge another target, or drops it if its source is linked to that already."""
        if any(each.source == edge.source for each in self.entering(target)):
            self.unlink([edge])
        else:
            self.move(edge, target=target)

    def remove(self, nodes: Collection[int]) -> None:
        """Removes nodes with their edges. What a box held goes to the box around it."""
        for node in nodes:
            heir = next((box for box in self.above(node) if self.label(box).kind == BOX), 0)
            self.parents = {
                n: heir if p == node else p for n, p in self.parents.items() if n != node
            }
            del self.nodes[node]
        self.unlink(edge for edge in self.edges if edge.source in nodes or edge.target in nodes)

    def enclose(self, label: str, span: Span, outer: int, words: Collection[Token]) -> int:
        """Puts what these words brought to a box into a new box within it."""
        inside = [n for n, p in self.parents.items() if p == outer and self._word[n] in words]
        box = self.add(label, span, outer)
        self.parents |= dict.fromkeys(inside, box)
        return box

    def scored(self) -> Scored:
        """The sentence as assembly takes it."""
        if (self.nodes, self.parents, self.edges) == self._before:
            return self._scored
        if all(node.label.kind != CONCEPT for node in self.nodes.values()):
            # A DRS needs a referent. As in decoding, this one says nothing and has no confidence.
            number = self.add(SOMETHING.text, (self.words[0].span[0], self.words[-1].span[1]))
            self.nodes[number] = self.nodes[number]._replace(chance=0.0)
        numbers = {node: number for number, node in enumerate(self.nodes)}
        parents = np.zeros((len(numbers),) * 2, np.float32)
        for node, parent in self.parents.items():
            kept = self._before[1].get(node) == parent
            chance = self._scored.parents[node, parent] if kept else RULE_CHANCE
            parents[numbers[node], numbers[parent]] = max(chance, 1e-6)
        edges = [
            (edge._replace(source=numbers[edge.source], target=numbers[edge.target]), chance)
            for edge, chance in self.edges.items()
        ]
        return self._scored._replace(nodes=list(self.nodes.values()), parents=parents, edges=edges)
