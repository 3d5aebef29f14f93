"""What `drs_pointer` should predict for the documents of a data folder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from fairseq_drs.codec.anchoring import Aligner, Anchor, Document
from fairseq_drs.codec.candidates import Candidate, propose
from fairseq_drs.codec.graph import Graph, Kind, Node, to_graph
from fairseq_drs.codec.inventory import NONE, OWN_SLOTS, ROOT, SLOTS, Inventory
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.pointer_batches import Proposals
from fairseq_drs.data.sentences import Sentence
from fairseq_drs.drs import files
from fairseq_drs.drs.clauses import PLACEHOLDER, Drs
from fairseq_drs.drs.releases import get_release
from fairseq_drs.drs.wellformed import find_fault

IGNORED = -100
_SAMPLE = 20_000  # The first training documents, from which alignment and inventory are learned.


class Target(NamedTuple):
    proposals: Proposals
    choices: np.ndarray  # (words, slots): a candidate's column or a label's number; 0 for none.
    nodes: np.ndarray  # As `collate_nodes` takes them.
    parents: np.ndarray  # (nodes,)
    edges: np.ndarray  # (edges, 4): source, role, target, and whether in the target's box.


class _Aligned(NamedTuple):
    candidates: Sequence[Candidate]
    graph: Graph
    anchors: Sequence[Anchor]

    @property
    def senses(self) -> Counter[str]:
        labels = (self.candidates[n].label for _, n in set(self.anchors) if n is not None)
        return Counter(label for label in labels if label[0] != '"')


class PointerTargets:
    """Each target is made when first asked for, so parsing never pays for alignment."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._release = get_release(folder.manifest.release)
        self._splits: dict[str, tuple[list[Sentence], list[str]]] = {}
        self._targets: dict[tuple[str, int], Target] = {}

    def _read(self, split: str, index: int) -> tuple[list[Candidate], Document]:
        if split not in self._splits:
            # As text, a silver set takes a tenth of the memory.
            texts = [str(drs) for drs in files.stream(self._folder.file(split, "clf"))]
            self._splits[split] = self._folder.sentences(split), texts
        sentence, text = (column[index] for column in self._splits[split])
        assert isinstance(sentence, Sentence) and isinstance(text, str)
        drs = Drs(tuple(tuple(line.split(" ")) for line in text.split("\n")))
        graph = to_graph(PLACEHOLDER if find_fault(drs, self._release) else drs, self._release)
        sentence = sentence.readable
        candidates = propose(sentence.words, sentence.spaced)
        if not sentence.words:
            graph = Graph(graph.nodes[:1])
        return candidates, Document(sentence.words, candidates, graph)

    @cached_property
    def _learned(self) -> tuple[Aligner, list[_Aligned]]:
        indices = islice(range(len(self._folder.manifest.splits["train"])), _SAMPLE)
        read = [self._read("train", index) for index in indices]
        aligner = Aligner([document for _, document in read])
        return aligner, [_Aligned(own, each.graph, aligner.align(each)) for own, each in read]

    def inventory(self) -> Inventory:
        labels: Counter[str] = Counter()
        senses: Counter[str] = Counter()
        sample = self._learned[1]
        for each in sample:
            nodes = zip(each.graph.nodes, each.anchors, strict=True)
            labels.update(node.label for node, anchor in nodes if anchor.candidate is None)
            senses.update(each.senses)
        roles = (edge.label for each in sample for edge in each.graph.edges)
        return Inventory.of(labels, roles, senses, ((e.candidates, e.senses) for e in sample))

    def target(self, split: str, index: int, inventory: Inventory) -> Target:
        if (split, index) not in self._targets:
            aligner, sample = self._learned
            if split == "train" and index < len(sample):
                aligned, own = sample[index], sample[index].senses
            else:
                candidates, document = self._read(split, index)
                aligned = _Aligned(candidates, document.graph, aligner.align(document))
                own = Counter()
            self._targets[split, index] = _target(aligned, own, inventory)
        return self._targets[split, index]


def _target(aligned: _Aligned, own: Counter[str], inventory: Inventory) -> Target:
    graph, anchors = aligned.graph, aligned.anchors
    proposals = Proposals.of(aligned.candidates, inventory, own)
    end = anchors[0].word
    choices = np.zeros((end, len(SLOTS)), np.int32)
    rows = [(end, len(SLOTS) - 1, ROOT, -1)]
    renumbered = {0: 0}
    constants: dict[tuple[int, str], int] = {}

    def label_number(node: Node) -> int:
        return inventory.label_numbers.get(node.label, NONE)

    for old in sorted(range(1, len(anchors)), key=lambda n: label_number(graph.nodes[n])):
        node, (word, candidate) = graph.nodes[old], anchors[old]
        if node.kind == Kind.CONSTANT:
            renumbered[old] = constants.setdefault((word, node.label), len(rows))
        if renumbered.setdefault(old, len(rows)) < len(rows):
            continue
        if candidate is not None and choices[word, node.kind] <= NONE:
            choices[word, node.kind] = proposals.table[candidate, 3]
            rows.append((word, node.kind, NONE, candidate))
            continue
        slots = [slot for slot in range(OWN_SLOTS, len(SLOTS)) if SLOTS[slot] == node.kind]
        slot = next((slot for slot in slots if choices[word, slot] == NONE), slots[-1])
        if label_number(node) != NONE and choices[word, slot] == NONE:
            choices[word, slot] = label_number(node)
        elif node.kind != Kind.BOX and choices[word, node.kind] == NONE:
            choices[word, node.kind] = IGNORED  # The word brings something that cannot be written.
        rows.append((word, slot, label_number(node), -1))

    parents = np.full(len(rows), IGNORED, np.int16)
    for old, node in enumerate(graph.nodes):
        if old and node.kind != Kind.CONSTANT:
            parents[renumbered[old]] = renumbered[node.parent]
    edges = {}  # A pair of nodes has room for one.
    for source, role, target, in_target_box in reversed(graph.edges):
        ends = renumbered[source], renumbered[target]
        if role in inventory.roles and ends[0] != ends[1]:
            edges[frozenset(ends)] = (ends[0], inventory.roles.index(role), ends[1], in_target_box)
    table = np.array(list(edges.values()), np.int16).reshape(-1, 4)
    return Target(proposals, choices, np.array(rows, np.int32), parents, table)
