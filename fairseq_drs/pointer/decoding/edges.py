"""Choosing edges: for a pair of nodes, the likeliest that their kinds allow, or none."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import Release
from fairseq_drs.pointer.arrays import NodeBatch
from fairseq_drs.pointer.candidates.inventory import SLOTS
from fairseq_drs.pointer.graph import SAME, Edge
from fairseq_drs.pointer.labels import SEGMENT, Kind
from fairseq_drs.pointer.runtime import PairChances
from fairseq_drs.pointer.thresholds import Thresholds

Edges = list[tuple[Edge, float]]  # With their chances.


def allowed_roles(nodes: NodeBatch, roles: Sequence[str], release: Release) -> np.ndarray:
    """(batch, nodes, nodes, roles): whether the first node may have that role to the second."""
    by_kind = np.zeros((len(Kind) + 1, len(Kind) + 1, len(roles)), bool)
    terms = slice(Kind.CONCEPT, Kind.CONSTANT + 1)
    ends: dict[str | None, tuple[slice | int, slice | int]] = {
        "tt": (terms, terms),
        "tc": (terms, Kind.CONSTANT),
        "b": (Kind.BOX, Kind.BOX),
        None: (Kind.CONCEPT, Kind.CONCEPT),
    }
    if release.notation == SBN:
        ends = {"tt": (Kind.CONCEPT, terms)}
    for number, role in enumerate(roles):
        types = release.operators.get(role)
        if (types or role == SAME) and types in ends and role != SEGMENT.name:
            by_kind[(*ends[types], number)] = True
    # Padding is a last kind, which allows nothing.
    kinds = np.where(nodes.padding, len(Kind), np.array(SLOTS)[nodes.slot])
    allowed: np.ndarray = by_kind[kinds[:, :, None], kinds[:, None]]
    return allowed


def choose_edges(chances: PairChances, roles: Sequence[str], thresholds: Thresholds) -> list[Edges]:
    """Each sentence's edges, the likeliest first."""
    forward = chances.roles.sum(3)
    linked = (forward + forward.swapaxes(1, 2)) * (1 - np.eye(forward.shape[1], dtype=np.float32))
    only = (linked == linked.max(2, keepdims=True)) & (linked > thresholds.only_edge)
    pairs = np.argwhere((linked > thresholds.edge) | only | only.swapaxes(1, 2))
    rows, sources, targets = pairs.T
    there, back = chances.roles[rows, sources, targets], chances.roles[rows, targets, sources]
    columns = (pairs, there.argmax(1), there.max(1), chances.in_target_box[rows, sources, targets])
    likelier_way = there.max(1) > back.max(1)
    edges: list[Edges] = [[] for _ in forward]
    for (row, source, target), role, chance, in_target_box in zip(
        *(column[likelier_way].tolist() for column in columns), strict=True
    ):
        edges[row].append((Edge(source, roles[role], target, in_target_box), chance))
    return [_without_doubtful_repeats(each, thresholds.repeated_role) for each in edges]


def _without_doubtful_repeats(edges: Edges, threshold: float) -> Edges:
    """Each pair is scored alone, so a verb can have got two agents."""
    kept, seen = [], set()
    for edge, chance in sorted(edges, key=lambda pair: -pair[1]):
        if (edge.source, edge.label) not in seen or chance > threshold:
            kept.append((edge, chance))
        seen.add((edge.source, edge.label))
    return kept
