"""What `drs_pointer` should predict for the documents of a data folder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from torch import Tensor

from fairseq_drs.codec import bridge
from fairseq_drs.codec.anchoring import Aligner, Anchor, Document
from fairseq_drs.codec.candidates import Candidate, propose
from fairseq_drs.codec.graph import MAIN, Graph, Kind, Node, to_graph
from fairseq_drs.codec.inventory import NONE, OWN_SLOTS, ROOT, SLOTS, Inventory
from fairseq_drs.codec.sbn_graph import sbn_to_graph
from fairseq_drs.data import bridged
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.pointer_batches import Proposals
from fairseq_drs.data.sentences import Sentence
from fairseq_drs.data.sources import ContextualVectors
from fairseq_drs.drs.clauses import PLACEHOLDER, SBN, Drs
from fairseq_drs.drs.sbn.tokens import items_of
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.modules.lemma_space import LemmaSpace

IGNORED = -100
_SAMPLE = 30_000  # The most training documents from which alignment and inventory are learned.


class Target(NamedTuple):
    proposals: Proposals
    choices: np.ndarray  # (words, slots): a candidate's column or a label's number; 0 for none.
    accepted: np.ndarray  # (candidates,): whether it is as right as its slot's choice.
    nodes: np.ndarray  # As `collate_nodes` takes them.
    parents: np.ndarray  # (nodes,)
    edges: np.ndarray  # (edges, 4): source, role, target, and whether in the target's box.
    silver: bool


class _Entry(NamedTuple):
    sentence: Sentence
    drs: str  # As text, a silver set takes a tenth of the memory.
    silver: bool  # Not gold, in a language that has gold.


class _Example(NamedTuple):
    """Outside English, the candidates for concepts are added once the glossary is known."""

    sentence: Sentence
    graph: Graph
    silver: bool
    candidates: Sequence[Candidate]
    near: bridge.Neighbours = ()
    anchors: Sequence[Anchor] = ()
    accepted: Sequence[int] = ()

    @property
    def translated(self) -> list[int]:
        return [] if self.sentence.language == "en" else bridged.translated_nodes(self.graph)

    @property
    def senses(self) -> Counter[str]:
        if self.sentence.language != "en":
            return Counter(self.graph.nodes[n].label for n in self.translated if not self.silver)
        labels = (self.candidates[n].label for _, n in set(self.anchors) if n is not None)
        return Counter(label for label in labels if label[0] != '"')

    @property
    def glosses(self) -> bridge.Glosses:
        weight = 1 if self.silver else bridge.GOLD_WEIGHT
        return bridged.glosses_of(self.sentence, self.graph, self.anchors, weight)

    def completed(self, inventory: Inventory, counted: bool) -> _Example:
        """`counted` says that the inventory was learned from this very document."""
        words, language = self.sentence.words, self.sentence.language
        if language == "en":
            return self
        own: tuple[bridge.Glosses, Counter[str]]
        own = (self.glosses, self.senses) if counted else ({}, Counter())
        found = [
            *self.candidates,
            *bridge.propose_concepts(words, language, self.near, inventory, *own),
        ]
        anchors, accepted = bridged.with_candidates(
            self.graph, self.anchors, found, not self.silver
        )
        return self._replace(candidates=found, near=(), anchors=anchors, accepted=accepted)


class PointerTargets:
    """Each target is made when first asked for, so parsing never pays for alignment."""

    def __init__(self, folder: DataFolder, source: ContextualVectors, most_lemmas: int) -> None:
        self._folder, self._source, self._most_lemmas = folder, source, most_lemmas
        self._entries = cache(self._read_entries)
        self._vectors = cache(self._open_vectors)
        self._targets: dict[tuple[str, int], Target] = {}

    def _read_entries(self, split: str) -> list[_Entry]:
        train = self._folder.manifest.splits["train"].parts
        with_gold = {part.language for part in train if part.name == "gold"}
        columns = self._folder.sentences(split), self._folder.stream_gold(split)
        return [
            _Entry(sentence.readable, str(drs), split == "train" and silver)
            for sentence, drs, part in zip(*columns, self._folder.parts(split), strict=True)
            for silver in [part.name != "gold" and part.language in with_gold]
        ]

    def _open_vectors(self, split: str) -> Callable[[int], Tensor]:
        read = self._source.reader([" ".join(e.sentence.words) for e in self._entries(split)])
        return lambda index: read(index)[:-1]

    @cached_property
    def _sample(self) -> list[int]:
        """Gold documents first, and the languages in turn."""
        seen: Counter[tuple[bool, str]] = Counter()
        ranked = []
        for index, (sentence, _, silver) in enumerate(self._entries("train")):
            seen[silver, sentence.language] += 1
            ranked.append((silver, seen[silver, sentence.language], index))
        return sorted(index for *_, index in sorted(ranked)[:_SAMPLE])

    def _graph(self, entry: _Entry) -> Graph:
        release = self._folder.release
        if not entry.sentence.words:
            return Graph([Node(MAIN)])
        if release.notation == SBN:
            drs = Drs(tuple(items_of(entry.drs.split())), notation=SBN)
            return Graph([Node(MAIN)]) if find_fault(drs, release) else sbn_to_graph(drs)
        drs = Drs(tuple(tuple(line.split(" ")) for line in entry.drs.split("\n")))
        return to_graph(PLACEHOLDER if find_fault(drs, release) else drs, release)

    @cached_property
    def _bridge(self) -> tuple[list[str], dict[str, int], LemmaSpace]:
        entries = [self._entries("train")[index] for index in self._sample]
        sentences = (
            (entry.sentence.language, self._vectors("train")(index))
            for index, entry in zip(self._sample, entries, strict=True)
            if entry.sentence.language != "en"
        )
        graphs = map(self._graph, entries)
        lemmas, space = bridged.fit_space(graphs, sentences, self._source, self._most_lemmas)
        return lemmas, {lemma: number for number, lemma in enumerate(lemmas)}, space

    def space(self) -> LemmaSpace | None:
        """A copy, which a model may move to its device."""
        if self._folder.languages == ["en"]:
            return None
        space = LemmaSpace(len(self._bridge[0]), self._source.model.dimensions)
        space.load_state_dict(self._bridge[2].state_dict())
        return space

    def _read(self, split: str, index: int) -> tuple[_Example, Document]:
        sentence, _, silver = entry = self._entries(split)[index]
        words, graph = sentence.words, self._graph(entry)
        sbn = self._folder.release.notation == SBN
        if sentence.language == "en":
            candidates = propose(words, sentence.spaced)
            document = Document(words, candidates, graph, sbn)
            return _Example(sentence, graph, silver, candidates), document
        lemmas, numbers, space = self._bridge
        vectors = self._vectors(split)(index)
        near = space.nearest(vectors, sentence.language)
        candidates = bridge.propose_constants(words, sentence.spaced, near, lemmas)
        document = Document(words, candidates, graph, sbn)
        document.prior *= bridged.affinity(sentence, graph, vectors, space, numbers)
        return _Example(sentence, graph, silver, candidates, near), document

    @cached_property
    def _learned(self) -> tuple[Aligner, Inventory, dict[int, _Example]]:
        """The inventory has only its senses and its bridge so far."""
        read = [self._read("train", index) for index in self._sample]
        aligner = Aligner([document for _, document in read])
        examples = [example._replace(anchors=aligner.align(each)) for example, each in read]
        senses = Counter(sense for each in examples for sense in each.senses.elements())
        foreign = [each for each in examples if each.sentence.language != "en"]
        glossary = bridged.glossary_of(each.glosses for each in foreign)
        lemmas = self._bridge[0] if foreign else []
        inventory = Inventory((), (), (), dict(sorted(senses.items())), glossary, lemmas)
        completed = (each.completed(inventory, counted=True) for each in examples)
        return aligner, inventory, dict(zip(self._sample, completed, strict=True))

    def inventory(self) -> Inventory:
        _, inventory, sample = self._learned
        labels: Counter[str] = Counter()
        for each in sample.values():
            translated = each.translated
            labels.update(
                node.label
                for n, (node, anchor) in enumerate(zip(each.graph.nodes, each.anchors, strict=True))
                if anchor.candidate is None and n not in translated
                if not each.silver or node.kind == Kind.BOX
            )
        roles = (edge.label for each in sample.values() for edge in each.graph.edges)
        return inventory.completed(
            labels, roles, ((e.candidates, e.senses) for e in sample.values())
        )

    def target(self, split: str, index: int, inventory: Inventory) -> Target:
        if (split, index) not in self._targets:
            aligner, _, sample = self._learned
            if split == "train" and index in sample:
                example, own = sample[index], sample[index].senses
            else:
                example, document = self._read(split, index)
                example = example._replace(anchors=aligner.align(document))
                example, own = example.completed(inventory, counted=False), Counter()
            self._targets[split, index] = _target(example, own, inventory)
        return self._targets[split, index]


def _target(example: _Example, own: Counter[str], inventory: Inventory) -> Target:
    graph, anchors = example.graph, example.anchors
    proposals = Proposals.of(example.candidates, inventory, own)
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
    accepted = np.zeros(len(example.candidates), bool)
    accepted[list(example.accepted)] = True
    nodes = np.array(rows, np.int32)
    return Target(proposals, choices, accepted, nodes, parents, table, example.silver)
