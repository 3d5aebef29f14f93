"""What the network should predict for one example."""

from typing import NamedTuple

import numpy as np

from fairseq_drs.parsers.pointer import role_sets
from fairseq_drs.parsers.pointer.arrays import Proposals
from fairseq_drs.parsers.pointer.candidates.candidate import HeldOut
from fairseq_drs.parsers.pointer.candidates.inventory import (
    CANDIDATE_SLOTS,
    NONE,
    ROOT,
    SLOTS,
    Inventory,
)
from fairseq_drs.parsers.pointer.labels import Kind, Label
from fairseq_drs.parsers.pointer.target_graph import Edge, TargetNode
from fairseq_drs.parsers.pointer.training.examples import Example

IGNORED = -100


class FormTarget(NamedTuple):
    """What a tree and its tables say of each word."""

    classes: np.ndarray  # (words, traits), in the order of `TRAITS`.
    happened: np.ndarray  # (words, 2): the weights of no and of yes.
    pointers: np.ndarray  # (words, 3): the first and last word of its phrase, and its head.


class Target(NamedTuple):
    """What a sentence with a whole graph teaches."""

    proposals: Proposals
    choices: np.ndarray  # (words, slots): a candidate's column or a label's number; 0 for none.
    accepted: np.ndarray  # (candidates,): whether it is as right as its slot's choice.
    nodes: np.ndarray  # As `NodeBatch.of` takes them.
    parents: np.ndarray  # (nodes,)
    edges: np.ndarray  # (edges, 4): source, role, target, and whether in the target's box.
    silver: bool
    sbn: bool
    forms: FormTarget | None = None  # From a teacher's tree.


def target_of(example: Example, held_out: HeldOut, inventory: Inventory) -> Target:
    """An aligned graph as arrays."""
    graph, anchors = example.graph, example.anchors
    proposals = Proposals.of(example.candidates, inventory, held_out)
    end = anchors[0].word
    choices = np.zeros((end, len(SLOTS)), np.int32)
    rows = [(end, len(SLOTS) - 1, ROOT, -1)]
    renumbered = {0: 0}
    constants: dict[tuple[int, Label], int] = {}

    def label_number(node: TargetNode) -> int:
        return inventory.label_numbers.get(node.label.text, NONE)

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
        slots = [slot for slot in range(CANDIDATE_SLOTS, len(SLOTS)) if SLOTS[slot] == node.kind]
        slot = next((slot for slot in slots if choices[word, slot] == NONE), slots[-1])
        if label_number(node) != NONE and choices[word, slot] == NONE:
            choices[word, slot] = label_number(node)
        elif node.kind != Kind.BOX and choices[word, node.kind] == NONE:
            choices[word, node.kind] = IGNORED  # The word brings something that cannot be written.
        rows.append((word, slot, label_number(node), -1))

    # The words of a name that no candidate spells must not be taught to bring nothing.
    unspelled = (
        node for node, anchor in zip(graph.nodes, anchors, strict=True) if anchor.candidate is None
    )
    parts = {
        part
        for node in unspelled
        if node.kind == Kind.CONSTANT and label_number(node) == NONE
        for part in node.label.name.split("~")
    }
    for word, text in enumerate(example.sentence.words):
        if text.lower() in parts and not choices[word].any():
            choices[word] = IGNORED

    parents = np.full(len(rows), IGNORED, np.int16)
    for old, node in enumerate(graph.nodes):
        if old and node.kind != Kind.CONSTANT:
            parents[renumbered[old]] = renumbered[node.parent]
    edges = []
    moved = (Edge(renumbered[s], role, renumbered[t], box) for s, role, t, box in graph.edges)
    for pair in role_sets.grouped(moved):
        # Of a set of roles that the inventory lacks, one stays.
        known = (each for each in (role_sets.joined(pair), *pair) if each.label in inventory.roles)
        if edge := next(known, None):
            edges.append((edge.source, inventory.roles.index(edge.label), *edge[2:]))
    table = np.array(edges, np.int16).reshape(-1, 4)
    accepted = np.zeros(len(example.candidates), bool)
    accepted[list(example.accepted)] = True
    nodes = np.array(rows, np.int32)
    return Target(proposals, choices, accepted, nodes, parents, table, example.silver, example.sbn)
