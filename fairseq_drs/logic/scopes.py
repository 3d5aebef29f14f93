"""A DRS as nested scopes, in which presuppositions have found their places.

docs/logic.md gives the reasons for each choice.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept, names_concept
from fairseq_drs.drs.graph import Graph, Predicate, Role
from fairseq_drs.drs.structure import PRESUPPOSITION, Box, Branch, main_box
from fairseq_drs.text.spans import Span


class Operator(Enum):
    """What a complex condition does with its scopes. `CONTENT` is that of a report or a wish."""

    NOT = auto()
    OR = auto()
    IMPLIES = auto()
    POSSIBLY = auto()
    NECESSARILY = auto()
    CONTENT = auto()


_OPERATORS = {"NOT": Operator.NOT, "POS": Operator.POSSIBLY, "NEC": Operator.NECESSARILY}
_OPERATORS |= {"NEGATION": Operator.NOT, "POSSIBILITY": Operator.POSSIBLY}
_OPERATORS |= {"NECESSITY": Operator.NECESSARILY, "IMP": Operator.IMPLIES, "DIS": Operator.OR}
_ATTITUDES = ("ATTRIBUTION", "SOURCE")
_CONDITIONALS = ("CONSEQUENCE", "PRECONDITION")
_CONTENTS = ("proposition", "question")


class Atom(NamedTuple):
    """A condition without its box."""

    label: str  # A concept, like ``dog.n.01``, or a role.
    terms: tuple[str, ...]

    @property
    def concept(self) -> Concept | None:
        return _concept_of(self.label)

    @property
    def referents(self) -> list[str]:
        return [term for term in self.terms if not is_constant(term)]


@lru_cache(maxsize=1 << 12)
def _concept_of(label: str) -> Concept | None:
    return Concept.of(label) if names_concept(label) else None


class Complex(NamedTuple):
    """A condition that has scopes of its own."""

    operator: Operator
    scopes: list[Scope]
    holder: str | None = None  # The referent whose content the scope is.
    span: Span | None = None
    basis: str = ""  # What inference assumed in adding it.


@dataclass(eq=False)
class Scope:
    """Referents and conditions that hold together."""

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

    def open(
        self, operator: Operator, span: Span | None, count: int = 1, holder: str | None = None
    ) -> list[Scope]:
        scopes = [Scope(self) for _ in range(count)]
        if operator is Operator.IMPLIES:
            scopes.append(Scope(scopes[0]))
        self.complexes.append(Complex(operator, scopes, holder, span))
        return scopes


class Reading:
    """`top` is the outermost scope, and `definites` the presupposed referents that reach it.

    `graph` is one of clauses, and stays as it is. `homes` has the scope of each referent.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.top = Scope()
        self.homes: dict[str, Scope] = {}
        self._presupposed: list[Scope] = []
        self.within: dict[Scope, tuple[Complex, Scope]] = {}
        waiting = [(main_box(graph), self.top)]
        while waiting:
            waiting += reversed(list(self._fill(*waiting.pop())))
        self.definites = self._accommodate()
        self.close()

    def _fill(self, box: Box, outer: Scope) -> Iterator[tuple[Box, Scope]]:
        """Put a box's own content into its scope, and yield a scope for each box below it."""
        scope, places = outer, {}
        choices = [branch for branch in box.branches if branch.operator == "ALTERNATION"]
        for branch in (branch for branch in box.branches if branch.operator in _CONDITIONALS):
            if len(branch.boxes) == 1:
                scope, places[branch.boxes[0]] = scope.open(Operator.IMPLIES, self._span(branch))
        if choices:
            parts = scope.open(Operator.OR, self._span(choices[0]), max(len(choices), 2))
            scope = parts[0] if len(choices) == 1 else scope
            places |= zip((each.boxes[0] for each in choices), parts[-len(choices) :], strict=True)
        for name in (each.name for each in box.referents.values()):
            if name not in self.homes:
                self.homes[name] = scope
                scope.referents.append(name)
        scope.atoms += map(atom_of, box.conditions.values())
        holders = self._holders(box)
        for branch in box.branches:
            if branch.boxes[0] in places:
                yield branch.boxes[0], places[branch.boxes[0]]
            else:
                holder = self._holder(branch, holders) if _is_attitude(branch) else None
                yield from zip(
                    branch.boxes, self._scopes(branch, scope, outer, holder), strict=True
                )

    def _span(self, branch: Branch) -> Span | None:
        return None if branch.node is None else self.graph.nodes[branch.node].span

    def _holders(self, box: Box) -> list[Predicate]:
        """What can hold a box's content: its propositions, or else its events."""
        concepts = [each for each in box.conditions.values() if isinstance(each, Predicate)]
        concepts = [each for each in concepts if not is_constant(each.referent)]
        propositions = [each for each in concepts if each.concept.lemma in _CONTENTS]
        return propositions or [each for each in concepts if each.concept.pos in "va"]

    def _holder(self, branch: Branch, holders: list[Predicate]) -> str | None:
        """PMB 3.0.0 does not say whose content a box is. That of the same words, or the next."""
        if branch.holder or not holders:
            return branch.holder
        same = (n for n, each in enumerate(holders) if each.span == self._span(branch))
        return holders.pop(next(same, 0)).referent

    def _scopes(
        self, branch: Branch, scope: Scope, outer: Scope, holder: str | None
    ) -> list[Scope]:
        if branch.operator == PRESUPPOSITION:
            self._presupposed.append(Scope(scope))
            return self._presupposed[-1:]
        if _is_attitude(branch):
            return scope.open(Operator.CONTENT, self._span(branch), holder=holder)
        if operator := _OPERATORS.get(branch.operator):
            return scope.open(operator, self._span(branch), 1 + (operator is Operator.OR))
        return [scope if branch.operator == "CONDITION" else outer] * len(branch.boxes)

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
            self.absorb(host(each), each)
        for scope in self.top.walk():
            scope.parent = scope.parent and host(scope.parent)
        return {x for each in self._presupposed if host(each) is self.top for x in each.referents}

    def conditions_around(self, name: str) -> Iterator[tuple[Complex, Scope]]:
        """Each complex condition that holds a referent, from the inside out, with that scope."""
        if not self.within:
            found = (
                each for scope in self.top.walk() for each in ((c, scope) for c in scope.complexes)
            )
            self.within = {inner: each for each in found for inner in each[0].scopes}
        scope = self.homes[name]
        while scope in self.within:
            yield self.within[scope][0], scope
            scope = self.within[scope][1]

    def absorb(self, target: Scope, scope: Scope) -> None:
        """Give one scope all the content of another."""
        target.referents += scope.referents
        target.atoms += scope.atoms
        target.complexes += scope.complexes
        self.homes |= dict.fromkeys(scope.referents, target)
        for inner in (inner for each in scope.complexes for inner in each.scopes):
            inner.parent = target if inner.parent is scope else inner.parent

    def close(self) -> None:
        """Move referents and atoms until each referent is bound wherever it is used."""
        for scope in list(self.top.walk()):
            atoms, scope.atoms = scope.atoms, []
            for atom in atoms:
                home = self.homes.get(atom.terms[0], scope)
                (home if home is scope or scope in home.path() else scope).atoms.append(atom)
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


def restore_connectives(reading: Reading) -> None:
    """Read nested negations as "every", "if" and "or", for which later releases use them."""
    for scope in list(reading.top.walk()):
        scope.complexes = list(map(_connective, scope.complexes))


def _connective(condition: Complex) -> Complex:
    inner = condition.scopes[0]
    negations = [each for each in inner.complexes if each.operator is Operator.NOT]
    if condition.operator is not Operator.NOT or not negations:
        return condition
    if inner.referents or inner.atoms or len(negations) < len(inner.complexes):
        inner.complexes = [each for each in inner.complexes if each is not negations[-1]]
        return condition._replace(operator=Operator.IMPLIES, scopes=[inner, *negations[-1].scopes])
    if len(negations) == 1:
        return condition
    inner.complexes = []
    alternatives = [each.scopes[0] for each in negations]
    for each in alternatives:
        each.parent = inner.parent
    return condition._replace(operator=Operator.OR, scopes=alternatives)


def _is_attitude(branch: Branch) -> bool:
    return branch.holder is not None or branch.operator in _ATTITUDES


def _common(scopes: list[Scope]) -> Scope:
    return next(s for s in scopes[0].path() if all(s in other.path() for other in scopes))


def atom_of(node: Predicate | Role) -> Atom:
    """``PartOf(a, b)`` is ``Part(b, a)``."""
    if isinstance(node, Predicate):
        return Atom(str(node.concept), node.terms)
    if node.label.endswith("Of") and node.label not in ("Of", "MadeOf"):
        return Atom(node.label.removesuffix("Of"), node.terms[::-1])
    return Atom(node.label, node.terms)
