"""What the PMB leaves implicit in its boxes, made explicit in a reading's scopes."""

from __future__ import annotations

from collections.abc import Collection

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic import word_classes
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.scopes import Atom, Complex, Operator, Reading, Scope

_COMPLEMENTS = frozenset("Theme Topic Stimulus Goal Result Co-Theme".split())


def restore_connectives(reading: Reading) -> None:
    """Later releases write "every", "if" and "or" with negations alone."""
    for scope in list(reading.top.walk()):
        scope.complexes = list(map(_connective, scope.complexes))


def lower_modals(reading: Reading) -> None:
    """ "Everyone may come" lets each one come. The PMB at times puts the modal on top."""
    for scope in list(reading.top.walk()):
        for place, modal in enumerate(scope.complexes):
            inner = modal.scopes[0]
            alone = len(inner.complexes) == 1 and not inner.atoms and not inner.referents
            if modal.operator is Operator.POSSIBLY and alone:
                if (universal := inner.complexes[0]).operator is Operator.IMPLIES:
                    restrictor, content = universal.scopes
                    restrictor.parent, content.parent = scope, inner
                    inner.parent, inner.complexes = restrictor, [modal._replace(scopes=[content])]
                    scope.complexes[place] = universal._replace(scopes=[restrictor, inner])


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


def complements(index: Index) -> list[Atom]:
    """The roles from a word to a verb that has no tense of its own, the outermost first."""
    links = [
        Atom(role, (head, verb))
        for verb in index.concepts
        if index.pos(verb) == "v" and not index.targets(verb, "Time") and not is_constant(verb)
        for role, head in index.roles_to(verb)
        if role in _COMPLEMENTS and index.pos(head) in ("v", "a", "n")
    ]
    verbs = {atom.terms[1] for atom in links}
    return sorted(links, key=lambda atom: atom.terms[0] in verbs)


def enclose_complements(index: Index) -> None:
    """The PMB puts "leave" of "wants to leave" beside "wants", as if it happened too."""
    for link in complements(index):
        head, verb = link.terms
        lemma, scope = index.lemma(head), index.reading.homes[verb]
        if lemma not in word_classes.IMPLICATIVE | word_classes.IMPLYING and link in scope.atoms:
            denied = lemma in word_classes.NEGATIVE_IMPLICATIVE | word_classes.DENYING
            scope.atoms.remove(link)
            moved = own_phrase(index, verb, {head})
            enclose(index.reading, scope, moved, Operator.NOT if denied else Operator.CONTENT, head)


def own_phrase(index: Index, head: str, barred: Collection[str] = ()) -> set[str]:
    """A referent, and the indefinites of its scope that the `barred` reach only through it."""
    reading = index.reading

    def reached(starts: Collection[str], closed: Collection[str]) -> set[str]:
        found, waiting = set(starts), list(starts)
        while waiting:
            for other in index.neighbours(waiting.pop()):
                local = (
                    reading.homes[other] is reading.homes[head] and other not in reading.definites
                )
                if local and other not in found and other not in closed:
                    found.add(other)
                    waiting.append(other)
        return found

    return reached([head], reached(barred, [head]))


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
