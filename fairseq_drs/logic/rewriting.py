"""What the PMB leaves implicit in its boxes, made explicit in a reading's scopes."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic import word_classes
from fairseq_drs.logic.scopes import Complex, Operator, Reading, Scope

_COMPLEMENTS = frozenset("Theme Topic Stimulus Goal Result Co-Theme".split())


def concepts_of(reading: Reading) -> dict[str, list[Concept]]:
    found: dict[str, list[Concept]] = {}
    for atom in (atom for scope in reading.top.walk() for atom in scope.atoms):
        if concept := atom.concept:
            found.setdefault(atom.terms[0], []).append(concept)
    return found


def restore_connectives(reading: Reading) -> None:
    """Later releases write "every", "if" and "or" with negations alone."""
    for scope in list(reading.top.walk()):
        scope.complexes = list(map(_connective, scope.complexes))


def _connective(condition: Complex) -> Complex:
    inner = condition.scopes[0]
    negations = [each for each in inner.complexes if each.operator is Operator.NOT]
    if condition.operator is not Operator.NOT or not negations:
        return condition
    if inner.referents or inner.atoms or len(negations) < len(inner.complexes):
        inner.complexes = [each for each in inner.complexes if each is not negations[-1]]
        return Complex(Operator.IMPLIES, [inner, *negations[-1].scopes])
    if len(negations) == 1:
        return condition
    inner.complexes = []
    alternatives = [each.scopes[0] for each in negations]
    for each in alternatives:
        each.parent = inner.parent
    return Complex(Operator.OR, alternatives)


def enclose_complements(reading: Reading) -> None:
    """The PMB puts "leave" of "wants to leave" beside "wants", as if it happened too."""
    concepts = concepts_of(reading)
    waiting = list(reading.top.walk())
    tensed = {a.terms[0] for scope in waiting for a in scope.atoms if a.label == "Time"}

    def pos(name: str) -> str:
        return concepts[name][0].pos if name in concepts else ""

    while waiting:
        scope = waiting.pop()
        links = [
            atom
            for atom in scope.atoms
            if atom.label in _COMPLEMENTS
            and pos(atom.terms[1]) == "v"
            and pos(atom.terms[0]) in ("v", "a", "n")
            if atom.terms[1] not in tensed and reading.homes[atom.terms[1]] is scope
        ]
        inner_verbs = {atom.terms[1] for atom in links}
        for link in sorted(links, key=lambda atom: atom.terms[0] in inner_verbs):
            (head, verb), lemma = link.terms, concepts[link.terms[0]][0].lemma
            kept = word_classes.IMPLICATIVE | word_classes.IMPLYING
            if lemma in kept or link not in scope.atoms or reading.homes[verb] is not scope:
                continue
            denied = lemma in word_classes.NEGATIVE_IMPLICATIVE | word_classes.DENYING
            scope.atoms = [atom for atom in scope.atoms if atom != link]
            moved = set(own_phrase(reading, scope, verb, {head}))
            operator = Operator.NOT if denied else Operator.CONTENT
            waiting.append(enclose(reading, scope, moved, operator, head))


def own_phrase(reading: Reading, scope: Scope, head: str, barred: Collection[str]) -> Iterator[str]:
    """A referent, and the indefinites of its scope that the rest reaches only through it."""
    definite = {name for each in reading.definites for name in each.referents}
    local = set(scope.referents) - definite
    neighbours: dict[str, set[str]] = {}
    for atom in (atom for each in scope.walk() for atom in each.atoms):
        for name in atom.referents:
            neighbours.setdefault(name, set()).update(atom.referents)

    def reached(starts: Collection[str], closed: Collection[str]) -> set[str]:
        found, waiting = set(starts), list(starts)
        while waiting:
            news = (neighbours.get(waiting.pop(), set()) & local).difference(found, closed)
            found |= news
            waiting += news
        return found

    return iter(reached([head], reached(barred, [head])))


def enclose(
    reading: Reading, scope: Scope, moved: set[str], operator: Operator, holder: str | None = None
) -> Scope:
    """Put these referents, and all that is said of them, under an operator."""

    def uses(condition: Complex) -> bool:
        atoms = (a for each in condition.scopes for inner in each.walk() for a in inner.atoms)
        return condition.holder in moved or any(moved.intersection(a.terms) for a in atoms)

    complexes = list(filter(uses, scope.complexes))
    scope.complexes = [each for each in scope.complexes if not uses(each)]
    inner = scope.open(operator, holder)
    inner.complexes = complexes
    for condition in complexes:
        for each in condition.scopes:
            each.parent = inner if each.parent is scope else each.parent
    inner.referents = [name for name in scope.referents if name in moved]
    scope.referents = [name for name in scope.referents if name not in moved]
    inner.atoms = [atom for atom in scope.atoms if moved.intersection(atom.terms)]
    scope.atoms = [atom for atom in scope.atoms if not moved.intersection(atom.terms)]
    reading.homes |= dict.fromkeys(inner.referents, inner)
    return inner
