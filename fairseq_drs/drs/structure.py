"""A DRS in clauses as a tree of boxes, for drawing it, reasoning with it and converting it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.detection import detect_release
from fairseq_drs.drs.releases import NESTING, RELEASES, Release
from fairseq_drs.drs.syntax import syntax_of
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.errors import DrsError

PRESUPPOSITION = "PRESUPPOSITION"
# These only say how a box bears on the discourse. What it holds is asserted with the rest.
DISCOURSE = frozenset(
    """BACKGROUND COMMENTARY CONTINUATION CONTRAST ELABORATION EXPLANATION INSTANCE NARRATION
    PARALLEL RESULT TOPIC""".split()
)
MAX_DEPTH = 60


@dataclass(eq=False)
class Box:
    """Its contents are the numbers of clauses."""

    name: str
    referents: list[int] = field(default_factory=list)
    conditions: list[int] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    references: list[int] = field(default_factory=list)  # To boxes that hang elsewhere.


class Link(NamedTuple):
    operator: str
    boxes: tuple[Box, ...]
    referent: str | None = None  # Whose content the box is.
    clause: int | None = None  # PMB 2.2.0 has none for a presupposition.


def fitting_release(drs: Drs) -> Release:
    """A release in which the DRS is well-formed. If there is none, raises a `DrsError`."""
    for name in ("3.0.0", "4.0.0", "2.2.0"):
        if find_fault(drs, RELEASES[name]) is None:
            return RELEASES[name]
    fault = find_fault(drs, detect_release([drs]))
    raise DrsError(f"this DRS is ill-formed: {fault.reason if fault else ''}")


def main_box(drs: Drs) -> Box:
    """Every clause stands once in the tree. Raises a `DrsError` if the DRS is ill-formed."""
    return _Tree(drs, fitting_release(drs)).main


def walk(box: Box) -> Iterator[tuple[Box, int]]:
    """Each box before those that hang from it, with its depth. Discourse relations add none."""
    waiting = [(box, 0)]
    while waiting:
        yield (found := waiting.pop())
        for link in reversed(found[0].links):
            depth = found[1] + (link.operator not in DISCOURSE)
            waiting += [(inner, depth) for inner in reversed(link.boxes)]


class _Tree:
    def __init__(self, drs: Drs, release: Release) -> None:
        self._clauses, self._release = drs.clauses, release
        self._syntax = [syntax_of(clause, release) for clause in drs.clauses]
        self._boxes = {name: Box(name) for each in self._syntax for name in each.boxes}
        self._parents: dict[str, str] = {}
        linking = []
        for number, (clause, syntax) in enumerate(zip(drs.clauses, self._syntax, strict=True)):
            box = self._boxes[clause[0]]
            if len(syntax.boxes) > 1:
                linking.append(number)
            else:
                (box.referents if clause[1:] == ("REF", clause[2]) else box.conditions).append(
                    number
                )
        for number in sorted(linking, key=self._rank):
            self._link(number)
        self.main = self._join_roots()
        for box, depth in walk(self.main):
            if depth > MAX_DEPTH:
                raise DrsError(
                    f"this DRS is over the limit of {MAX_DEPTH} boxes within each other."
                )
            box.links.sort(key=lambda link: (link.operator != PRESUPPOSITION, link.clause or 0))

    def _rank(self, number: int) -> tuple[bool, bool]:
        """A box that several clauses link hangs from the one that says most."""
        operator = self._clauses[number][1]
        return operator == PRESUPPOSITION, operator not in NESTING

    def _root(self, name: str) -> str:
        while name in self._parents:
            name = self._parents[name]
        return name

    def _link(self, number: int) -> None:
        operator, (_, (outer, *inner), referents) = self._clauses[number][1], self._syntax[number]
        if operator == PRESUPPOSITION:
            outer, inner = inner[0], [outer]
        free = set(inner) - {self._root(outer)}
        if len(free) < len(inner) or any(name in self._parents for name in inner):
            self._boxes[self._clauses[number][0]].references.append(number)
            return
        self._parents |= dict.fromkeys(inner, outer)
        boxes = tuple(self._boxes[name] for name in inner)
        self._boxes[outer].links.append(Link(operator, boxes, next(iter(referents), None), number))

    def _join_roots(self) -> Box:
        """A box that no clause links is presupposed by the first that uses its referents."""
        homes = {self._clauses[n][2]: b.name for b in self._boxes.values() for n in b.referents}
        for syntax in self._syntax if len(self._parents) + 1 < len(self._boxes) else ():
            for referent in syntax.referents:
                self._presuppose(self._root(homes[referent]), syntax.boxes[0])
        main, *others = (name for name in self._boxes if name not in self._parents)
        for name in others:
            self._presuppose(name, main)
        return self._boxes[main]

    def _presuppose(self, root: str, user: str) -> None:
        if root != self._root(user):
            self._parents[root] = user
            self._boxes[user].links.append(Link(PRESUPPOSITION, (self._boxes[root],)))
