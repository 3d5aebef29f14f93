"""The constraints of a tree, applied to the nodes that the network chose."""

from collections.abc import Iterator

import numpy as np

from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.parsers.pointer.candidates.inventory import SLOTS, Inventory
from fairseq_drs.parsers.pointer.labels import NOW, PRESUPPOSED, TIME, Kind
from fairseq_drs.parsers.pointer.training.conventions import CONTENTS, OPERATORS
from fairseq_drs.parsers.pointer.training.trees.links import Part
from fairseq_drs.parsers.pointer.training.trees.nesting import ANY, Box, Within
from fairseq_drs.parsers.pointer.training.trees.target import TreeTarget
from fairseq_drs.parsers.pointer.training.trees.words import Need

Walk = tuple[int, np.ndarray, np.ndarray]  # A node, the nodes to reach, and those it may pass.


class Nodes:
    """`table` is as `NodeBatch.of` takes it."""

    def __init__(self, table: np.ndarray, target: TreeTarget, inventory: Inventory) -> None:
        first, slot, label, candidate = table.T
        self._target, self._first = target, first % len(target.brings)  # The main box has none.
        self._labels = [inventory.labels[number] for number in label.tolist()]
        self._kinds = np.array(SLOTS)[slot]
        # The nodes of "Labor Department" stand where the tree has its head.
        heads = np.arange(len(target.brings))
        for start, end in target.proposals.table[candidate[candidate >= 0], :2].tolist():
            heads[start] = min(heads[start], *range(start, end + 1), key=target.depths.__getitem__)
        self._word = heads[self._first]
        self._pairs = np.ix_(self._word, self._word)
        named = np.array([each.need == Need.NAME for each in target.brings])[self._first]
        verbal = target.verbs[self._first]
        self._tense, now = self._labelled(TIME.text) & verbal, self._labelled(NOW.text)
        self._content = self._labelled(*CONTENTS) & ~named
        self._own = slot == Kind.CONCEPT
        name = (slot == Kind.CONSTANT) & named
        self._free = (self._kinds != Kind.BOX) & ~(self._tense | self._content | name | now)
        concept = self._free & (self._kinds == Kind.CONCEPT)
        own_nodes, tense = self._own, self._tense
        self._parts = np.stack(
            [self._free, concept, own_nodes, own_nodes | tense, self._free, tense, now]
        )

    def _labelled(self, *labels: str) -> np.ndarray:
        return np.array([each in labels for each in self._labels])

    def joinable(self) -> tuple[np.ndarray, ...]:
        """Each link, with each pair of a node of its head and one of its dependent."""
        links = self._target.links
        words = np.zeros((len(links), 2, len(self._target.brings)), bool)
        for row, link in enumerate(links):
            words[row, 0, link.head.words] = words[row, 1, link.dependent.words] = True
        parts = np.array([(e.head.part, e.dependent.part) for e in links], int).reshape(-1, 2)
        head, dependent = (words[..., self._word] & self._parts[parts]).swapaxes(0, 1)
        content = words[:, 0, self._word] & self._content & (parts[:, 1:] == Part.CLAUSE)
        dependent = np.where(content.any(1, keepdims=True), content, dependent)
        pairs = head[:, :, None] & dependent[:, None] & ~np.eye(len(self._word), dtype=bool)
        # A date is said of the tense, and never of the verb itself.
        direct = np.outer(self._own, self._kinds == Kind.CONSTANT)
        return np.nonzero(pairs & ~(direct & (parts[:, 0] == Part.DATED)[:, None, None]))

    def unrelated(self, heads: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs that have no role, and those among them that may be anaphoric.

        `heads` and `others` are the pairs of the links.
        """
        free = np.outer(self._free, self._free)
        related = free & self._target.related[self._pairs] | (self._first[:, None] == self._first)
        related[heads, others] = related[others, heads] = True
        terms, pronouns = self._kinds != Kind.BOX, self._target.pronouns[self._word]
        pairs = np.triu(~related & np.outer(terms, terms), 1)
        return pairs, pairs & free & (pronouns[:, None] | pronouns)

    def possible_parents(self) -> np.ndarray:
        """(nodes, nodes): whether the second may be the first one's parent."""
        presupposed = self._labelled(PRESUPPOSED.text)
        of_clause, of_noun = (each[self._pairs] for each in self._target.reaches)
        parents = np.where(presupposed, of_noun, of_clause) & (self._kinds == Kind.BOX)
        parents[:, 0] = True
        governors = (self._first[:, None] == self._first) & self._own
        embedded = self._labelled(PROPOSITION)
        parents[embedded] = governors[embedded] if governors[embedded].any(1).all() else True
        parents[0] = parents[self._kinds == Kind.CONSTANT] = False
        found: np.ndarray = parents
        return found

    def walks(self) -> Iterator[Walk]:
        """The paths from each node to the main box that pass exactly the operators they may."""
        boxes = list(zip(self._first.tolist(), self._labels, strict=True))
        operators = [n for n, label in enumerate(self._labels) if label in OPERATORS]
        outside = self._labelled(PRESUPPOSED.text)  # Its content holds whatever is above it.
        outside[0] = True
        for node in np.flatnonzero(self._kinds != Kind.CONSTANT).tolist()[1:]:
            within, passable = self._within(node, boxes[node]), ~outside
            for each in operators:
                passable[each] = not within.allowed.isdisjoint((boxes[each], (boxes[each][0], ANY)))
            yield node, outside, passable
            for each in operators:
                if boxes[each] in within.required and each != node:
                    yield node, np.arange(len(boxes)) == each, passable

    def _within(self, node: int, box: Box) -> Within:
        """Only a word's own concept, and that of its content, are bound to stay in a box."""
        if box in self._target.boxes_within:
            return self._target.boxes_within[box]
        within = self._target.within[int(self._word[node])]
        if self._own[node] or self._content[node]:
            return within
        # "Every" brings two boxes, of which one holds the other.
        return (
            within.loosened((box[0], ANY)) if self._kinds[node] == Kind.BOX else within.loosened()
        )
