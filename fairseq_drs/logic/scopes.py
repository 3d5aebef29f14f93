"""A DRS as nested scopes, in which presuppositions have found their places.

docs/logic.md gives the reasons for each choice.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from fairseq_drs.conversion.notations import in_notation
from fairseq_drs.drs.clauses import CLAUSES, PLACEHOLDERS, Clause, Drs, is_concept, is_constant
from fairseq_drs.drs.concepts import Concept, names_concept
from fairseq_drs.drs.structure import PRESUPPOSITION, Box, Link, main_box
from fairseq_drs.errors import DrsError


class Operator(Enum):
    NOT = auto()
    OR = auto()
    IMPLIES = auto()
    POSSIBLY = auto()
    NECESSARILY = auto()
    CONTENT = auto()


_UNARY = {"NOT": Operator.NOT, "POS": Operator.POSSIBLY, "NEC": Operator.NECESSARILY}
_UNARY |= {"NEGATION": Operator.NOT, "POSSIBILITY": Operator.POSSIBLY}
_UNARY |= {"NECESSITY": Operator.NECESSARILY}
_ATTITUDES = ("ATTRIBUTION", "SOURCE")
_CONDITIONALS = ("CONSEQUENCE", "PRECONDITION")


class Atom(NamedTuple):
    label: str  # A concept, like ``dog.n.01``, or a role.
    terms: tuple[str, ...]

    @property
    def concept(self) -> Concept | None:
        return Concept.of(self.label) if names_concept(self.label) else None

    @property
    def referents(self) -> list[str]:
        return [term for term in self.terms if not is_constant(term)]


class Complex(NamedTuple):
    operator: Operator
    scopes: list[Scope]
    holder: str | None = None  # The referent whose content the scope is.


@dataclass(eq=False)
class Scope:
    parent: Scope | None = None  # That of a consequent is its antecedent.
    referents: list[str] = field(default_factory=list)
    atoms: list[Atom] = field(default_factory=list)
    complexes: list[Complex] = field(default_factory=list)

    def path(self) -> list[Scope]:
        """This scope, then each from which it may use referents."""
        return [self, *(self.parent.path() if self.parent else ())]

    def walk(self) -> Iterator[Scope]:
        yield self
        for each in self.complexes:
            yield from (scope for inner in each.scopes for scope in inner.walk())

    def open(self, operator: Operator, holder: str | None = None) -> Scope:
        self.complexes.append(Complex(operator, [Scope(self)], holder))
        return self.complexes[-1].scopes[0]

    def open_conditional(self) -> tuple[Scope, Scope]:
        antecedent = self.open(Operator.IMPLIES)
        self.complexes[-1].scopes.append(consequent := Scope(antecedent))
        return antecedent, consequent

    def open_alternatives(self, count: int) -> list[Scope]:
        self.complexes.append(Complex(Operator.OR, [Scope(self) for _ in range(count)]))
        return self.complexes[-1].scopes


class Reading:
    """`top` is the outermost scope, and `definites` the presupposed referents that reach it.

    `drs` is in clauses, and `homes` has the scope that introduces each referent.
    """

    def __init__(self, drs: Drs) -> None:
        if drs == PLACEHOLDERS[drs.notation]:
            raise DrsError("this is the placeholder for a text with no parse, and says nothing.")
        drs = in_notation(drs, CLAUSES)
        self.drs, self._clauses = drs, drs.clauses
        self.top = Scope()
        self.homes: dict[str, Scope] = {}
        self._presupposed: list[Scope] = []
        waiting = [(main_box(drs), self.top)]
        while waiting:
            waiting += reversed(list(self._fill(*waiting.pop())))
        self.definites = self._accommodate()
        self.close()

    def _fill(self, box: Box, outer: Scope) -> Iterator[tuple[Box, Scope]]:
        """Put a box's own content into its scope, and yield a scope for each box below it."""
        scope, places = outer, {}
        alternatives = [link.boxes[0] for link in box.links if link.operator == "ALTERNATION"]
        for link in (link for link in box.links if link.operator in _CONDITIONALS):
            if len(link.boxes) == 1:
                scope, places[link.boxes[0]] = scope.open_conditional()
        if len(alternatives) == 1:
            scope, places[alternatives[0]] = scope.open_alternatives(2)
        elif alternatives:
            places |= zip(alternatives, scope.open_alternatives(len(alternatives)), strict=True)
        for name in (self._clauses[n][2] for n in box.referents):
            if name not in self.homes:
                self.homes[name] = scope
                scope.referents.append(name)
        scope.atoms += [atom_of(self._clauses[n]) for n in box.conditions]
        holders = iter(self._holders(box))
        for link in box.links:
            if link.boxes[0] in places:
                yield link.boxes[0], places[link.boxes[0]]
            else:
                holder = link.referent or next(holders, None) if _is_attitude(link) else None
                yield from zip(link.boxes, self._scopes(link, scope, outer, holder), strict=True)

    def _holders(self, box: Box) -> list[str]:
        """PMB 3.0.0 does not say whose content a box is: a proposition's, or else an event's."""
        concepts = [c for n in box.conditions if is_concept(c := self._clauses[n])]
        concepts = [clause for clause in concepts if not is_constant(clause[3])]
        propositions = [clause[3] for clause in concepts if clause[1] == "proposition"]
        return propositions or [clause[3] for clause in concepts if clause[2][1] in "va"]

    def _scopes(self, link: Link, scope: Scope, outer: Scope, holder: str | None) -> list[Scope]:
        if link.operator == PRESUPPOSITION:
            self._presupposed.append(Scope(scope))
            return self._presupposed[-1:]
        if _is_attitude(link):
            return [scope.open(Operator.CONTENT, holder)]
        if link.operator in _UNARY:
            return [scope.open(_UNARY[link.operator])]
        if link.operator == "IMP":
            return list(scope.open_conditional())
        if link.operator == "DIS":
            return scope.open_alternatives(2)
        return [scope if link.operator == "CONDITION" else outer] * len(link.boxes)

    def _accommodate(self) -> set[str]:
        """Lift each presupposition until a referent that it uses stops it, and merge it there."""
        floating = set(self._presupposed)

        def host(scope: Scope) -> Scope:
            while scope in floating and scope.parent:
                scope = scope.parent
            return scope

        needs = {}
        for each in self._presupposed:
            inside = list(each.walk())
            used = (self.homes[x] for s in inside for atom in s.atoms for x in atom.referents)
            needs[each] = [home for home in used if each not in home.path()]
        lifted = True
        while lifted:
            lifted = False
            for each, homes in needs.items():
                while (above := host(each).parent) and host(each) not in map(host, homes):
                    each.parent, lifted = above, True
        for each in self._presupposed:
            target = host(each)
            target.referents += each.referents
            target.atoms += each.atoms
            target.complexes += each.complexes
            self.homes |= dict.fromkeys(each.referents, target)
        for scope in self.top.walk():
            scope.parent = scope.parent and host(scope.parent)
        return {x for each in self._presupposed if host(each) is self.top for x in each.referents}

    def close(self) -> None:
        """Bind the referents that the PMB lets a box use though it does not lie within theirs."""
        for scope in list(self.top.walk()):
            for atom in list(scope.atoms):
                home = self.homes.get(atom.terms[0], scope)
                if home is not scope and scope in home.path() and atom in scope.atoms:
                    scope.atoms.remove(atom)
                    home.atoms.append(atom)
        for scope in list(self.top.walk()):
            used = [x for atom in scope.atoms for x in atom.referents]
            for name in used + [each.holder for each in scope.complexes if each.holder]:
                if self.homes[name] not in scope.path():
                    self._move(name, _common([scope, self.homes[name]]))

    def _move(self, name: str, target: Scope) -> None:
        """Move a referent, with the conditions of its scope that are about it alone."""
        home, self.homes[name] = self.homes[name], target
        about = [atom for atom in home.atoms if set(atom.referents) == {name}]
        home.referents.remove(name)
        home.atoms = [atom for atom in home.atoms if atom not in about]
        target.referents.append(name)
        target.atoms += about


def _is_attitude(link: Link) -> bool:
    return link.referent is not None or link.operator in _ATTITUDES


def _common(scopes: list[Scope]) -> Scope:
    return next(s for s in scopes[0].path() if all(s in other.path() for other in scopes))


def atom_of(clause: Clause) -> Atom:
    """``PartOf(a, b)`` is ``Part(b, a)``."""
    _, label, *terms = clause
    if is_concept(clause):
        return Atom(f"{label}.{terms[0][1:-1]}", (terms[1],))
    if label.endswith("Of") and label not in ("Of", "MadeOf"):
        return Atom(label.removesuffix("Of"), tuple(reversed(terms)))
    return Atom(label, tuple(terms))
