"""An SBN as numbered items with their roles: reading it, which also checks it, and writing it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from fairseq_drs.drs.clauses import Clause, Fault
from fairseq_drs.drs.sbn.tokens import CONCEPT, LABELS, OPERATORS, SEPARATORS
from fairseq_drs.text.spans import Span

_INDEX = re.compile(r"([-+<>])([0-9]{1,9})")
PROPOSITION = "Proposition"


class SbnNode(NamedTuple):
    """A concept, whose parent is its box, or a box, whose parent is the box that links to it."""

    label: str  # A concept, or a separator. The first box has none.
    parent: int | None
    item: int = 0
    span: Span | None = None
    confidence: float | None = None  # That it is right, with all its roles.

    @property
    def is_box(self) -> bool:
        return "." not in self.label


class SbnRole(NamedTuple):
    """A role or an operator, written after the concept `source`."""

    source: int
    label: str
    target: int | str  # A node, or a constant as it is written.
    item: int = 0


@dataclass
class SbnItems:
    """An SBN's nodes and roles in their written order. Node 0 is the first box."""

    nodes: list[SbnNode] = field(default_factory=lambda: [SbnNode("", None)])
    roles: list[SbnRole] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # What these are about was left out.

    def add(self, node: SbnNode) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def successors(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.nodes]
        for number, node in enumerate(self.nodes):
            if node.parent is not None:
                found[node.parent].append(number)
        for source, _, target, _ in self.roles:
            if isinstance(target, int):
                found[source].append(target)
        return found


class Acyclic:
    """Adds roles to the items, but none that would close a cycle."""

    def __init__(self, items: SbnItems) -> None:
        self._items = items
        self._successors = items.successors()

    def add(self, role: SbnRole) -> bool:
        if isinstance(role.target, int):
            seen, waiting = {role.target}, [role.target]
            while waiting:
                news = set(self._successors[waiting.pop()]) - seen
                seen |= news
                waiting += news
            if role.source in seen:
                return False
            self._successors[role.source].append(role.target)
        self._items.roles.append(role)
        return True


def read(clauses: Sequence[Clause], any_role: bool = False) -> SbnItems:
    """All that can be read, with the faults of the rest. It may have cycles.

    With `any_role`, a capitalised label that no release has is read as a role.
    """
    items = SbnItems()
    boxes: list[int] = [0]
    concepts: list[int] = []
    links, roles = [], []

    def fault(reason: str, item: int) -> None:
        items.faults.append(Fault(reason, item))

    for item, fields in enumerate(clauses):
        if concept := CONCEPT.match(fields[0]):
            if '"' in fields[0]:
                fault(f"{fields[0][:60]} is a concept with quotes. Remove them.", item)
            name = _without_quotes(concept[0])
            concepts.append(items.add(SbnNode(name, boxes[-1], item)))
        for label, argument in _pairs(fields[1:] if concept else fields, any_role):
            if not _is_label(label, any_role):
                fault(_unknown(label), item)
            elif argument is None:
                fault(f"{label!r} needs an argument.", item)
            elif argument[0] == '"' != argument[-1]:
                fault(f"the name {argument[:60]} has no closing quote.", item)
            elif label in SEPARATORS:
                if _INDEX.match(argument):
                    links.append((len(boxes), argument))
                    boxes.append(items.add(SbnNode(label, None, item)))
            elif not concepts:
                fault(f"{label!r} comes before any concept.", item)
            else:
                roles.append((len(concepts) - 1, len(boxes) - 1, label, argument, item))

    for place, argument in links:
        node, index = items.nodes[boxes[place]], _INDEX.fullmatch(argument)
        if not index or (origin := max(place + _offset(index), 0)) >= len(boxes):
            fault(f"{node.label} {argument} points to no box.", node.item)
        elif origin != place:
            items.nodes[boxes[place]] = node._replace(parent=boxes[origin])
    for concept_place, box_place, label, argument, item in roles:
        target: int | str = argument
        if index := _INDEX.match(argument):
            to_box = index[1] in "<>"
            kind, among = ("box", boxes) if to_box else ("concept", concepts)
            place = (box_place if to_box else concept_place) + _offset(index)
            if to_box and label in OPERATORS:
                fault(f"the operator {label!r} cannot take a box.", item)
                continue
            if not 0 <= place < len(among) or (to_box and index[0] != argument):
                fault(f"{label} {argument[:60]} points to no {kind}.", item)
                continue
            target = among[place]
        items.roles.append(SbnRole(concepts[concept_place], label, target, item))
    return items


def _without_quotes(concept: str) -> str:
    bare = concept.replace('"', "")
    return bare if CONCEPT.match(bare) else "entity.n.01"


def _is_label(token: str, any_role: bool) -> bool:
    return token in LABELS or (any_role and token[0].isupper())


def _pairs(fields: Clause, any_role: bool) -> Iterator[tuple[str, str | None]]:
    """Each label with its argument. An unknown label takes none, so that reading can go on."""
    remaining = iter(fields)
    for label in remaining:
        yield label, next(remaining, None) if _is_label(label, any_role) else None


def _offset(index: re.Match[str]) -> int:
    return int(index[2]) * (1 if index[1] in "+>" else -1)


def _unknown(label: str) -> str:
    import difflib  # Only damaged files pay for this import.

    reason = f"{label[:60]!r} is not a concept, a role, an operator or a separator."
    close = difflib.get_close_matches(label[:40], LABELS, n=1, cutoff=0.75)
    return f"{reason} Did you mean {close[0]!r}?" if close else reason


def fault_of(items: SbnItems) -> Fault | None:
    """The first thing wrong with items that were read, or None if it is well-formed."""
    if items.faults:
        return min(items.faults, key=lambda fault: fault.clause)
    if len(items.nodes) == 1:
        return Fault("the DRS is empty.")
    try:
        TopologicalSorter(dict(enumerate(items.successors()))).prepare()
    except CycleError as error:
        node = items.nodes[max(error.args[1])]
        return Fault(f"the edges form a cycle, through {node.label}.", node.item)
    return None


def written_order(items: SbnItems) -> list[int]:
    """The nodes as SBN writes them: each box but the first, followed by its concepts."""
    keys = [
        (n, -1) if node.is_box else (node.parent or 0, node.item)
        for n, node in enumerate(items.nodes)
    ]
    return sorted(range(1, len(keys)), key=keys.__getitem__)


def write(items: SbnItems, old_style: bool = False) -> tuple[Clause, ...]:
    """The fields of each item. `old_style` is that of PMB 4.0.0."""
    nodes, order = items.nodes, written_order(items)
    places = {0: 0}
    places |= {n: place for place, n in enumerate((n for n in order if nodes[n].is_box), 1)}
    places |= {n: place for place, n in enumerate(n for n in order if not nodes[n].is_box)}

    def index(origin: int, target: int) -> str:
        offset = places[target] - places[origin]
        signs = "<>" if nodes[target].is_box and not old_style else "-+"
        return f"{signs[offset > 0]}{abs(offset)}"

    fields = [[node.label] for node in nodes]
    for number, node in enumerate(nodes):
        if number and node.is_box:
            fields[number].append(index(number, number if node.parent is None else node.parent))
    for source, label, target, _ in items.roles:
        if isinstance(target, int):
            box = nodes[source].parent or 0
            if old_style and nodes[target].is_box and nodes[target].parent is None and target:
                fields[target] = ["ATTRIBUTION", index(target, box)]
            target = index(box if nodes[target].is_box else source, target)
        fields[source] += [label, target]
    return tuple(tuple(fields[n]) for n in order)


def repaired(clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """An SBN without its unreadable parts and its cycles. The result may be empty."""
    items = read(clauses)
    if fault_of(items) is None:
        return tuple(clauses)
    for number, node in enumerate(items.nodes):
        if node.is_box and (node.parent or 0) > number:
            items.nodes[number] = node._replace(parent=0)
    roles, items.roles = items.roles, []
    acyclic = Acyclic(items)
    for role in roles:
        acyclic.add(role)
    return write(items)
