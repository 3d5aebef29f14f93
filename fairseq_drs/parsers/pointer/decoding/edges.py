"""Choosing edges: for a pair of nodes, the likeliest roles that their kinds allow, or none."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import Release
from fairseq_drs.parsers.pointer import role_sets
from fairseq_drs.parsers.pointer.arrays import NodeBatch
from fairseq_drs.parsers.pointer.candidates.inventory import SLOTS
from fairseq_drs.parsers.pointer.decoding.assembly import Choice, CoreRoles
from fairseq_drs.parsers.pointer.decoding.choices import Edges, choices_of
from fairseq_drs.parsers.pointer.labels import CONSTANT, SEGMENT, Kind
from fairseq_drs.parsers.pointer.runtime import Allowed, PairChances
from fairseq_drs.parsers.pointer.target_graph import SAME, Edge
from fairseq_drs.parsers.pointer.thresholds import Thresholds

ANAPHORIC = (SAME, "ANA")
_CORE = """Agent Theme Patient Experiencer Stimulus Pivot Causer Recipient Topic Result Location
    Destination Source Goal Manner Instrument Beneficiary""".split()
_CERTAIN = 0.99999  # Above this, rounding errors would decide which of two edges comes first.
# A constant's form in each role of a date. X is an unknown digit, and ? a question.
_FORMS = {
    role: re.compile(rf"{form}|X+|\?")
    for role, form in {
        "ClockTime": r"[\dX]{1,2}(:[\dX]{2})+",
        "DayOfWeek": "[a-z]+day",
        "DayOfMonth": r"0?[1-9]|[12]\d|3[01]",
        "MonthOfYear": "0?[1-9]|1[012]",
        "YearOfCentury": r"-?[\dX]+",
    }.items()
}


def allowed_roles(nodes: NodeBatch, table: np.ndarray) -> Allowed:
    """Which roles may join each pair of nodes, by their kinds."""
    kinds = _kinds(nodes)
    return Allowed(kinds[:, :, None] * (len(Kind) + 1) + kinds[:, None], table)


def role_table(roles: Sequence[str], release: Release) -> np.ndarray:
    """The table of `Allowed`."""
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
    for number, label in enumerate(roles):
        by_kind[..., number] = True
        for _, role, backward, _ in role_sets.split(Edge(1, label, 0)):
            types, fits = release.operators.get(role), np.zeros(by_kind.shape[:2], bool)
            if (types or role == SAME) and types in ends and role != SEGMENT.name:
                fits[ends[types]] = True
            by_kind[..., number] &= fits.T if backward else fits
    return by_kind.reshape(-1, len(roles))


def _kinds(nodes: NodeBatch) -> np.ndarray:
    """Padding is a last kind, which allows nothing."""
    return np.where(nodes.padding, len(Kind), np.array(SLOTS)[nodes.slot])


@lru_cache(maxsize=4)
def _anaphoric_and_others(roles: tuple[str, ...]) -> np.ndarray:
    """(roles, 2): 1 in the column of its group."""
    return np.array([(role in ANAPHORIC, role not in ANAPHORIC) for role in roles], np.float32)


def choose_edges(
    chances: PairChances, nodes: NodeBatch, roles: Sequence[str], thresholds: Thresholds
) -> list[Edges]:
    """Each sentence's edges, the likeliest first."""
    groups = _anaphoric_and_others(tuple(roles))
    sums = chances.roles.reshape(-1, len(roles)) @ groups
    grouped, choices = sums.T.reshape(2, *chances.parents.shape), choices_of(thresholds)
    forward = grouped[0] + grouped[1]
    linked = (forward + forward.swapaxes(1, 2)) * (1 - np.eye(forward.shape[1], dtype=np.float32))
    taken, needed = choices.pairs(linked, grouped, _kinds(nodes), thresholds)
    chances.roles[needed] *= groups[:, 1]
    pairs = np.argwhere(taken)
    rows, sources, targets = pairs.T
    there, back = chances.roles[rows, sources, targets], chances.roles[rows, targets, sources]
    columns = (pairs, there.argmax(1), there.max(1), chances.in_target_box[rows, sources, targets])
    likelier_way = there.max(1) > back.max(1)
    edges: list[Edges] = [[] for _ in forward]
    for (row, source, target), role, chance, in_target_box in zip(
        *(column[likelier_way].tolist() for column in columns), strict=True
    ):
        found = role_sets.split(Edge(source, roles[role], target, in_target_box))
        edges[row] += [(edge, chance) for edge in found]
    return [
        _without_doubtful_repeats(
            choices.revised(found, chances.roles[row], roles, thresholds),
            thresholds.repeated_role,
            needed[row],
        )
        for row, found in enumerate(edges)
    ]


def core_roles(chances: PairChances, roles: Sequence[str]) -> list[CoreRoles]:
    """For each sentence, the likeliest role of a subject or an object for any pair of nodes."""
    columns = [number for number, role in enumerate(roles) if role in _CORE] or [0]
    names = [roles[number] for number in columns]
    core = chances.roles[..., columns]
    tables = zip(core.argmax(3).astype(np.uint8), core.max(3), strict=True)
    return [CoreRoles(names, *table) for table in tables]


def without_impossible_dates(edges: Edges, nodes: Sequence[Choice]) -> Edges:
    """Drop the edges to impossible dates and times, which silver data has taught."""
    return [
        (edge, chance)
        for edge, chance in edges
        if edge.label not in _FORMS
        or (value := nodes[edge.target].label).kind != CONSTANT
        or _FORMS[edge.label].fullmatch(value.name)
    ]


def _without_doubtful_repeats(edges: Edges, threshold: float, needed: np.ndarray) -> Edges:
    """Each pair is scored alone, so a verb can have got two agents."""
    kept, seen = [], set()
    for edge, chance in sorted(edges, key=lambda pair: -pair[1]):
        if edge[:2] not in seen or chance > threshold or needed[edge.source, edge.target]:
            kept.append((edge, chance))
        seen.add(edge[:2])
    return sorted(kept, key=lambda pair: (-min(pair[1], _CERTAIN), pair[0].label, pair[0]))
